//! Follows each change's cause back to where its chain starts.

use whyplan_plan::{Action, Address};

use crate::findings::{Causes, Follows};
use crate::unit::Unit;

#[derive(Debug, Clone, Copy)]
pub struct Chain<'a> {
    /// The data source that floats or is deferred, or else the first resource that changes.
    pub root: &'a Address,
    /// The change with which the story starts. Unlike `root`, it lies beyond a deferred read.
    pub head: usize,
    /// Steps from `head`.
    pub depth: usize,
}

/// Takes linear time and no recursion, however long a chain is. Guessed links can form a cycle,
/// which is cut.
pub fn chains<'a>(unit: &Unit<'a>, causes: &'a [Causes]) -> Vec<Chain<'a>> {
    let parent = |index: usize| match &causes[index].main.follows {
        Some(Follows::Change(earlier)) => Some(*earlier),
        _ => causes[index].main.group.filter(|lead| *lead != index),
    };
    let mut chains: Vec<Option<Chain<'a>>> = vec![None; causes.len()];
    let mut is_visited = vec![false; causes.len()];
    for start in 0..causes.len() {
        let mut trail = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|index| !is_visited[*index]) {
            is_visited[index] = true;
            trail.push(index);
            next = parent(index);
        }
        for index in trail.into_iter().rev() {
            let change = unit.subjects[index].change;
            let earlier = parent(index).and_then(|earlier| chains[earlier]);
            let root = match (&causes[index].main.follows, earlier) {
                (Some(Follows::Source(address)), _) => address,
                (Some(Follows::Change(_)), Some(earlier)) if change.action != Action::Read => {
                    earlier.root
                }
                _ => &change.address,
            };
            let (head, depth) =
                earlier.map_or((index, 0), |earlier| (earlier.head, earlier.depth + 1));
            chains[index] = Some(Chain { root, head, depth });
        }
    }
    chains.into_iter().flatten().collect()
}
