//! Hands a report from the worker to the page in parts, because parsing a large one at once would
//! freeze the page. Each part is the JSON of a report that holds a stretch of the long lists.

use std::vec::IntoIter;

use crate::Report;

const ITEMS: usize = 100;

impl Report {
    #[doc(hidden)]
    pub fn into_parts(mut self) -> impl Iterator<Item = String> {
        fn stretch<T>(items: &mut IntoIter<T>) -> Vec<T> {
            items.take(ITEMS).collect()
        }
        let mut stories = std::mem::take(&mut self.stories).into_iter();
        let mut changes = std::mem::take(&mut self.changes).into_iter();
        let mut drift = std::mem::take(&mut self.drift).into_iter();
        let count = stories.len().max(changes.len()).max(drift.len()).div_ceil(ITEMS).max(1);
        let heads = std::iter::once(self).chain(std::iter::repeat_with(Self::empty));
        heads.take(count).map(move |head| {
            let (stories, changes) = (stretch(&mut stories), stretch(&mut changes));
            Self { stories, changes, drift: stretch(&mut drift), ..head }.to_json()
        })
    }

    /// Continues the report `so_far`, or starts one.
    #[doc(hidden)]
    pub fn with_part(so_far: Option<Self>, json: &str) -> Option<Self> {
        let part: Self = serde_json::from_str(json).ok()?;
        let Some(mut report) = so_far else { return Some(part) };
        report.stories.extend(part.stories);
        report.changes.extend(part.changes);
        report.drift.extend(part.drift);
        Some(report)
    }
}
