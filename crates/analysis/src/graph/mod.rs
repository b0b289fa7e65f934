//! How the objects of a plan depend on each other: by reference where the configuration shows
//! one, and by equal values where it does not.

mod echoes;
mod references;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use whyplan_plan::{Action, Address, Mode, Module, Object, Plan, ResourceChange};

pub use self::echoes::Echo;
use self::echoes::Echoes;
pub use self::references::{Configured, Origin, Source, Usage};
use crate::knowledge::Knowledge;
use crate::unit::Subject;

/// The most instances of one block that are looked at for one reference.
const MAX_INSTANCES: usize = 32;

/// The most resources of one type that are searched for one attribute.
const MAX_OF_TYPE: usize = 2000;

pub struct Graph<'a> {
    plan: &'a Plan,
    subjects: &'a [Subject<'a>],
    knowledge: &'a Knowledge,
    only_deletes: bool,
    changes: Index,
    /// The data sources that are read during the apply, by module instance.
    reads: BTreeMap<String, Vec<usize>>,
    /// One for each mode: most plans are asked only about their few data sources.
    untouched: [OnceCell<Index>; 3],
    refreshed: OnceCell<FxHashSet<&'a str>>,
    drift: OnceCell<Index>,
    by_type: OnceCell<FxHashMap<&'a str, Vec<&'a Object>>>,
    lookups: OnceCell<FxHashMap<&'a str, Vec<&'a Object>>>,
    echoes: OnceCell<Echoes<'a>>,
    usages: OnceCell<FxHashMap<String, Vec<Usage>>>,
}

/// Positions by address, by address less the instance key, and by block.
#[derive(Default)]
struct Index(FxHashMap<String, Vec<usize>>);

impl Index {
    fn new<'a>(addresses: impl Iterator<Item = (usize, &'a Address)>) -> Self {
        let mut index = Self::default();
        for (position, address) in addresses {
            let mut names = vec![address.canonical()];
            if address.has_any_key() {
                names.extend([address.resource(), address.block()]);
                names.dedup();
            }
            names
                .into_iter()
                .for_each(|name| index.0.entry(name).or_default().push(position));
        }
        index
    }

    /// The instances that `wanted` may mean. A key that it lacks stands for any.
    fn find<'a>(&self, wanted: &Address, address_at: impl Fn(usize) -> &'a Address) -> Vec<usize> {
        let fits = |position: &usize| {
            let found = address_at(*position);
            let modules = wanted
                .modules
                .iter()
                .map(|it| &it.key)
                .zip(found.modules.iter().map(|it| &it.key));
            modules
                .chain([(&wanted.key, &found.key)])
                .all(|(wanted, found)| wanted.is_none() || wanted == found)
        };
        let all = self
            .0
            .get(&wanted.canonical())
            .or_else(|| self.0.get(&wanted.block()));
        all.into_iter()
            .flatten()
            .copied()
            .take(8 * MAX_INSTANCES)
            .filter(fits)
            .take(MAX_INSTANCES)
            .collect()
    }
}

impl<'a> Graph<'a> {
    pub fn new(plan: &'a Plan, subjects: &'a [Subject<'a>], knowledge: &'a Knowledge) -> Self {
        let current = subjects
            .iter()
            .filter(|subject| subject.change.deposed.is_none());
        let mut reads: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for subject in subjects
            .iter()
            .filter(|subject| subject.change.action == Action::Read)
        {
            reads
                .entry(subject.address().module())
                .or_default()
                .push(subject.index);
        }
        Self {
            plan,
            subjects,
            knowledge,
            changes: Index::new(current.map(|subject| (subject.index, subject.address()))),
            only_deletes: subjects
                .iter()
                .all(|subject| subject.change.action == Action::Delete),
            reads,
            untouched: Default::default(),
            refreshed: OnceCell::new(),
            drift: OnceCell::new(),
            by_type: OnceCell::new(),
            lookups: OnceCell::new(),
            echoes: OnceCell::new(),
            usages: OnceCell::new(),
        }
    }

    fn root(&self) -> Option<&'a Module> {
        self.plan.config.as_ref()
    }

    /// Whether the plan does nothing but delete, as with `-destroy`.
    pub fn only_deletes(&self) -> bool {
        self.only_deletes
    }

    pub fn changes_at(&self, wanted: &Address) -> Vec<&'a Subject<'a>> {
        let found = self
            .changes
            .find(wanted, |position| self.subjects[position].address());
        found
            .into_iter()
            .map(|position| &self.subjects[position])
            .collect()
    }

    pub fn untouched_at(&self, wanted: &Address) -> Vec<&'a Object> {
        let objects = &self.plan.untouched;
        let of_mode = objects
            .iter()
            .map(|it| &it.address)
            .enumerate()
            .filter(|(_, it)| it.mode == wanted.mode);
        let index = self.untouched[wanted.mode as usize].get_or_init(|| Index::new(of_mode));
        index
            .find(wanted, |position| &objects[position].address)
            .into_iter()
            .map(|position| &objects[position])
            .collect()
    }

    /// Whether the input shows an existing object at just this address.
    pub fn was_refreshed(&self, address: &Address) -> bool {
        let all = || {
            self.plan
                .untouched
                .iter()
                .map(|object| object.address.text.as_str())
                .collect()
        };
        self.refreshed
            .get_or_init(all)
            .contains(address.text.as_str())
    }

    pub fn untouched_of_type(&self, resource_type: &str) -> &[&'a Object] {
        let index = self.by_type.get_or_init(|| {
            let mut index: FxHashMap<&'a str, Vec<&'a Object>> = FxHashMap::default();
            for object in self
                .plan
                .untouched
                .iter()
                .filter(|object| object.address.mode == Mode::Managed)
            {
                index
                    .entry(&object.address.resource_type)
                    .or_default()
                    .push(object);
            }
            index
        });
        index
            .get(resource_type)
            .map_or(&[], |objects| &objects[..objects.len().min(MAX_OF_TYPE)])
    }

    pub fn drift_at(&self, wanted: &Address) -> Vec<&'a ResourceChange> {
        let drift = &self.plan.drift;
        let index = self
            .drift
            .get_or_init(|| Index::new(drift.iter().map(|it| &it.address).enumerate()));
        index
            .find(wanted, |position| &drift[position].address)
            .into_iter()
            .map(|position| &drift[position])
            .collect()
    }

    /// The deferred reads that `address` may use, nearest module first.
    pub fn reads_near(&self, address: &Address) -> Vec<&'a Subject<'a>> {
        let enclosing = (0..=address.modules.len()).rev().filter_map(|depth| {
            let module = Address::new(
                address.modules[..depth].to_vec(),
                Mode::Data,
                "_",
                "_",
                None,
            )
            .module();
            self.reads.get(&module)
        });
        let near = enclosing
            .chain(self.reads.values().take(MAX_INSTANCES))
            .flatten();
        near.take(MAX_INSTANCES)
            .map(|position| &self.subjects[*position])
            .collect()
    }

    pub fn data_sources(&self) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.plan
            .untouched
            .iter()
            .filter(|object| object.address.mode == Mode::Data)
    }

    /// The data sources that returned `value`, as an attribute or inside a JSON one.
    pub fn lookups_returning(&self, value: &str) -> &[&'a Object] {
        let index = self.lookups.get_or_init(|| {
            let mut index: FxHashMap<&'a str, Vec<&'a Object>> = FxHashMap::default();
            for object in self.data_sources() {
                object.value.get().for_each_leaf(&mut |_, leaf| {
                    let Some(text) = leaf.as_str() else { return };
                    let quoted = text
                        .split('"')
                        .skip(1)
                        .step_by(2)
                        .filter(|_| text.starts_with('{'))
                        .take(100);
                    for text in quoted.chain([text]).filter(|text| text.len() >= 4) {
                        let objects = index.entry(text).or_default();
                        if objects.len() < MAX_INSTANCES
                            && !objects
                                .last()
                                .is_some_and(|last| std::ptr::eq(*last, object))
                        {
                            objects.push(object);
                        }
                    }
                });
            }
            index
        });
        index.get(value).map_or(&[], Vec::as_slice)
    }
}
