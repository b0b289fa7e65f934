//! The edits between two sequences. Items are numbered first, so that the algorithm is compiled once.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// What happens to a stretch of the old items, and the stretch of the new ones that it becomes.
pub type Operation = (DiffTag, Range<usize>, Range<usize>);

/// Equal items get equal numbers.
pub fn number<T: Hash + Eq>(old: &[T], new: &[T]) -> [Vec<usize>; 2] {
    let mut numbering: FxHashMap<&T, usize> = FxHashMap::default();
    [old, new].map(|side| {
        let number = |item| {
            let next = numbering.len();
            *numbering.entry(item).or_insert(next)
        };
        side.iter().map(number).collect()
    })
}

pub fn operations([old, new]: &[Vec<usize>; 2]) -> Vec<Operation> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner()
        .into_inner()
        .ops()
        .iter()
        .map(|operation| operation.as_tag_tuple())
        .collect()
}
