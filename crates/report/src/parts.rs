//! Hands a report from the worker to the page in parts, because parsing a large one at once would
//! freeze the page. Each part is the JSON of a report that holds a stretch of the long lists.

use std::mem::take;
use std::vec::IntoIter;

use crate::Report;

const ITEMS: usize = 100;

impl Report {
    #[doc(hidden)]
    pub fn into_parts(mut self) -> impl Iterator<Item = String> {
        fn stretch<T>(items: &mut IntoIter<T>) -> Vec<T> {
            items.take(ITEMS).collect()
        }
        let (mut stories, mut changes) = (
            take(&mut self.stories).into_iter(),
            take(&mut self.changes).into_iter(),
        );
        let (mut drift, mut outputs) = (
            take(&mut self.drift).into_iter(),
            take(&mut self.outputs).into_iter(),
        );
        let longest = stories
            .len()
            .max(changes.len())
            .max(drift.len())
            .max(outputs.len());
        let rests = std::iter::once(self).chain(std::iter::repeat_with(Self::empty));
        rests.take(longest.div_ceil(ITEMS).max(1)).map(move |rest| {
            let (stories, changes) = (stretch(&mut stories), stretch(&mut changes));
            Self {
                stories,
                changes,
                drift: stretch(&mut drift),
                outputs: stretch(&mut outputs),
                ..rest
            }
            .to_json()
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
