//! Hands a report from the worker to the page in parts, because parsing a large one at once would
//! freeze the page. Each part is the JSON of a report that holds a stretch of the long lists.

use std::vec::IntoIter;

use crate::Report;

const ITEMS: usize = 100;

impl Report {
    /// Where there are several, the first has the verdict and none of the lists.
    #[doc(hidden)]
    pub fn into_parts(mut self) -> impl Iterator<Item = String> {
        fn stretch<T>(items: &mut IntoIter<T>) -> Vec<T> {
            items.take(ITEMS).collect()
        }
        let longest =
            self.changes.len().max(self.stories.len()).max(self.drift.len()).max(self.outputs.len());
        let count = if longest > ITEMS { longest.div_ceil(ITEMS) } else { 0 };
        let mut lists = Self::empty();
        if count > 0 {
            lists.take_lists(&mut self);
        }
        let (mut stories, mut changes) = (lists.stories.into_iter(), lists.changes.into_iter());
        let (mut drift, mut outputs) = (lists.drift.into_iter(), lists.outputs.into_iter());
        let next = move || Self {
            stories: stretch(&mut stories),
            changes: stretch(&mut changes),
            drift: stretch(&mut drift),
            outputs: stretch(&mut outputs),
            ..Self::empty()
        };
        std::iter::once(self).chain(std::iter::repeat_with(next).take(count)).map(|part| part.to_json())
    }

    /// Continues the report `so_far`, or starts one.
    #[doc(hidden)]
    pub fn with_part(so_far: Option<Self>, json: &str) -> Option<Self> {
        let mut part: Self = serde_json::from_str(json).ok()?;
        let Some(mut report) = so_far else { return Some(part) };
        report.take_lists(&mut part);
        Some(report)
    }

    fn take_lists(&mut self, other: &mut Self) {
        self.stories.append(&mut other.stories);
        self.changes.append(&mut other.changes);
        self.drift.append(&mut other.drift);
        self.outputs.append(&mut other.outputs);
    }
}
