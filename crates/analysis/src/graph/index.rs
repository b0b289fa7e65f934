//! Finds the instances that an address may mean.

use rustc_hash::FxHashMap;
use whyplan_plan::Address;

/// The most instances of one block that are looked at for one reference.
pub const MAX_INSTANCES: usize = 32;

/// Items by address, by address less the instance key, and by block.
pub struct Index<'a, T>(FxHashMap<String, Vec<(&'a Address, &'a T)>>);

impl<'a, T> Index<'a, T> {
    pub fn new(items: impl Iterator<Item = (&'a Address, &'a T)>) -> Self {
        let mut index: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (address, item) in items {
            let mut names = vec![address.canonical()];
            if address.has_any_key() {
                names.extend([address.resource(), address.block()]);
                names.dedup();
            }
            for name in names {
                index.entry(name).or_default().push((address, item));
            }
        }
        Self(index)
    }

    /// A key that `wanted` lacks stands for any.
    pub fn find(&self, wanted: &Address) -> Vec<&'a T> {
        let candidates = self.candidates(wanted).iter().take(8 * MAX_INSTANCES);
        candidates
            .filter(|(address, _)| fits(wanted, address))
            .take(MAX_INSTANCES)
            .map(|(_, item)| *item)
            .collect()
    }

    /// What is at just this address, or else all the instances of its block.
    pub fn candidates(&self, wanted: &Address) -> &[(&'a Address, &'a T)] {
        let all = self.0.get(&wanted.canonical());
        all.or_else(|| self.0.get(&wanted.block()))
            .map_or(&[], Vec::as_slice)
    }
}

/// Whether `found`, an instance of the same block, has the keys that `wanted` gives.
pub(super) fn fits(wanted: &Address, found: &Address) -> bool {
    let modules = wanted.modules.iter().zip(&found.modules);
    modules
        .map(|(wanted, found)| (&wanted.key, &found.key))
        .chain([(&wanted.key, &found.key)])
        .all(|(wanted, found)| wanted.is_none() || wanted == found)
}
