//! Hands a report from the worker to the page in parts, because parsing a large one at once would
//! freeze the page. Each part is the JSON of a report that holds a stretch of the long lists.

use std::mem::take;
use std::vec::IntoIter;

use crate::model::Report;

const ITEMS: usize = 100;

impl Report {
    #[doc(hidden)]
    pub fn into_parts(mut self) -> impl Iterator<Item = String> {
        let mut stories = take(&mut self.stories).into_iter();
        let mut changes = take(&mut self.changes).into_iter();
        let mut drift = take(&mut self.drift).into_iter();
        let mut outputs = take(&mut self.outputs).into_iter();
        let lengths = [stories.len(), changes.len(), drift.len(), outputs.len()];
        let count = lengths.into_iter().fold(1, usize::max).div_ceil(ITEMS);
        // The first part also holds all that is not in a long list.
        let frames = std::iter::once(self).chain(std::iter::repeat_with(Self::empty));
        frames.take(count).map(move |frame| {
            let part = Self {
                stories: stretch(&mut stories),
                changes: stretch(&mut changes),
                drift: stretch(&mut drift),
                outputs: stretch(&mut outputs),
                ..frame
            };
            part.to_json()
        })
    }

    /// Continues the report `so_far`, or starts one.
    #[doc(hidden)]
    pub fn with_part(so_far: Option<Self>, json: &str) -> Option<Self> {
        let part: Self = serde_json::from_str(json).ok()?;
        let Some(mut report) = so_far else {
            return Some(part);
        };
        report.stories.extend(part.stories);
        report.changes.extend(part.changes);
        report.drift.extend(part.drift);
        report.outputs.extend(part.outputs);
        Some(report)
    }
}

fn stretch<T>(items: &mut IntoIter<T>) -> Vec<T> {
    items.take(ITEMS).collect()
}
