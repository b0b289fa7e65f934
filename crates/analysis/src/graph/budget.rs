//! Keeps the search for what a fix would disturb linear, whatever the plan looks like.

use std::cell::Cell;

const BASE: usize = 200_000;
const PER_CHANGE: usize = 100;

/// The steps that are left for one plan. Without any, the answer is "not known".
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub fn new(changes: usize) -> Self {
        Self(Cell::new(BASE + PER_CHANGE * changes))
    }

    pub fn spend(&self) -> Option<()> {
        self.0.set(self.0.get().checked_sub(1)?);
        Some(())
    }
}
