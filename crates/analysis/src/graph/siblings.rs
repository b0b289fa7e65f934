//! The instances that come from the same lines of source: by `count`, `for_each`, or a second call
//! of a module.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use whyplan_plan::{Address, Module, ModuleStep, Text};

use super::instance::Instance;
use super::objects::Objects;

/// Places in the tree of modules, with no keys.
type Calls = Vec<Vec<ModuleStep>>;

#[derive(Default)]
pub(super) struct Siblings(OnceCell<FxHashMap<Vec<Text>, Calls>>);

impl Siblings {
    /// The calls that have the same source files as `modules`, itself included.
    pub fn calls_like(&self, objects: &Objects<'_>, modules: &[ModuleStep]) -> &[Vec<ModuleStep>] {
        let Some(root) = objects.root() else {
            return &[];
        };
        let by_folder = self.0.get_or_init(|| {
            let mut by_folder = FxHashMap::default();
            add_calls(root, root, &mut Vec::new(), &mut by_folder);
            by_folder
        });
        let calls = by_folder.get(&folder(root, modules));
        calls.map_or(&[], Vec::as_slice)
    }

    /// Whether the plan shows that the module's source makes only this instance.
    pub fn is_used_once(&self, objects: &Objects<'_>, modules: &[ModuleStep]) -> bool {
        let has_keys = modules.iter().any(|step| step.key.is_some());
        modules.is_empty() || (!has_keys && self.calls_like(objects, modules).len() == 1)
    }

    /// The instances of the block of `address`, itself included, in one group for each call.
    pub fn by_call<'s, 'a>(
        &'s self,
        objects: &'s Objects<'a>,
        address: &'s Address,
    ) -> impl Iterator<Item = impl Iterator<Item = Instance<'a>>> {
        let calls = self.calls_like(objects, &address.modules);
        let own = calls.is_empty().then(|| without_keys(&address.modules));
        calls.iter().cloned().chain(own).map(move |modules| {
            let (kind, name) = (&address.resource_type, &address.name);
            objects.instances(&Address::new(modules, address.mode, kind, name, None))
        })
    }
}

pub(super) fn without_keys(modules: &[ModuleStep]) -> Vec<ModuleStep> {
    let without_key = |step: &ModuleStep| ModuleStep {
        name: step.name.clone(),
        key: None,
    };
    modules.iter().map(without_key).collect()
}

fn add_calls(
    root: &Module,
    module: &Module,
    modules: &mut Vec<ModuleStep>,
    by_folder: &mut FxHashMap<Vec<Text>, Calls>,
) {
    let calls = by_folder.entry(folder(root, modules)).or_default();
    calls.push(modules.clone());
    for (name, call) in &module.calls {
        modules.push(ModuleStep {
            name: name.as_str().into(),
            key: None,
        });
        add_calls(root, &call.module, modules, by_folder);
        modules.pop();
    }
}

/// Where a module's files are. A package is a folder for each call, which a fork replaces alone.
fn folder(root: &Module, modules: &[ModuleStep]) -> Vec<Text> {
    let mut folder: Vec<Text> = Vec::new();
    for depth in 1..=modules.len() {
        let Some(call) = root.call(&modules[..depth]).filter(|call| call.is_local()) else {
            folder.push(format!("/{}", modules[depth - 1].name).into());
            continue;
        };
        for part in call.source.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if folder.last().is_some_and(|last| last != "..") => _ = folder.pop(),
                name => folder.push(name.into()),
            }
        }
    }
    folder
}
