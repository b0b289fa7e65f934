//! `prior_state`: data sources that were read, taint, recorded dependencies and more secrets.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::LazyValue;
use super::changes::Listed;
use super::value::{has_mark, marked};
use crate::error::Problem;
use crate::model::{Address, Key, Mode, Object, Plan, Reason, Text, Value};

#[derive(Deserialize)]
pub(super) struct State<'a> {
    #[serde(borrow)]
    values: Option<Values<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Values<'a> {
    #[serde(borrow, default)]
    outputs: BTreeMap<Text, Output<'a>>,
    #[serde(borrow)]
    root_module: Option<Module<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(default)]
    sensitive: bool,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Module<'a> {
    address: Option<String>,
    #[serde(borrow, default)]
    resources: Vec<Resource<'a>>,
    #[serde(borrow, default)]
    child_modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    address: String,
    #[serde(default)]
    mode: Text,
    index: Option<Value>,
    deposed_key: Option<Text>,
    #[serde(default)]
    tainted: bool,
    #[serde(borrow)]
    depends_on: Option<&'a RawValue>,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    sensitive_values: Option<&'a RawValue>,
}

impl<'a> Values<'a> {
    pub fn managed_count(&self) -> usize {
        self.resources().iter().filter(|(_, resource)| resource.mode == "managed").count()
    }

    /// Every resource, with the address of its module.
    fn resources(&self) -> Vec<(Option<&str>, &Resource<'a>)> {
        let mut found = Vec::new();
        let mut modules: Vec<&Module<'a>> = self.root_module.iter().collect();
        while let Some(module) = modules.pop() {
            found.extend(module.resources.iter().map(|resource| (module.address.as_deref(), resource)));
            modules.extend(module.child_modules.iter().rev());
        }
        found
    }
}

/// Returns how many managed objects of the state have no entry among the `listed` changes.
pub(super) fn read_prior(
    source: &Rc<String>,
    state: State<'_>,
    listed: &Listed<'_>,
    plan: &mut Plan,
) -> Result<usize, Problem> {
    let Some(values) = state.values else { return Ok(0) };
    for (name, output) in values.outputs.iter().filter(|(_, output)| output.sensitive) {
        let mut value = marked(output.value, None, None)?;
        value.mark();
        plan.other_values.push(Value::Map(vec![(name.clone(), value)].into()).into());
    }

    let current = plan.changes.iter().enumerate().filter(|(_, change)| change.deposed.is_none());
    let changed: FxHashMap<String, usize> =
        current.map(|(index, change)| (change.address.text.clone(), index)).collect();
    let moved: FxHashSet<String> =
        plan.changes.iter().filter_map(|it| Some(it.moved_from.as_ref()?.text.clone())).collect();
    let mut unplanned = 0;
    for (module, resource) in values.resources() {
        let text = full_address(module, resource);
        let is_current = resource.deposed_key.is_none();
        if let Some(&index) = changed.get(&text).filter(|_| is_current) {
            let change = &mut plan.changes[index];
            change.depended_on =
                resource.depends_on.map_or(Ok(Vec::new()), |raw| super::parse("depends_on", raw))?;
            // Before 0.15.2 taint shows only here.
            if resource.tainted && change.action.is_replace() && change.reason.is_none() {
                change.reason = Some(Reason::Tainted);
            }
        }
        let Some(raw) = resource.values else { continue };
        let lazy = || LazyValue::new(source, raw, &[resource.sensitive_values]);
        let is_unlisted = is_current && !listed.contains_key(&text) && !moved.contains(&text);
        match is_unlisted.then(|| Address::parse(&text)).flatten() {
            Some(address) => {
                unplanned += usize::from(address.mode == Mode::Managed);
                plan.untouched.push(Object::new(address, lazy()));
            }
            // With the same marks as in the list of changes, it has no secret that is not found there.
            None if resource.sensitive_values.map(RawValue::get).is_some_and(|marks| {
                has_mark(marks) && !(is_current && listed.get(&text) == Some(&marks))
            }) =>
            {
                plan.other_values.push(lazy());
            }
            None => {}
        }
    }
    Ok(unplanned)
}

/// Terraform 0.12 leaves the module and the key out of a state's addresses.
fn full_address(module: Option<&str>, resource: &Resource<'_>) -> String {
    let mut text = match module {
        Some(module) if !resource.address.starts_with("module.") => format!("{module}.{}", resource.address),
        _ => resource.address.clone(),
    };
    let key = match resource.index.as_ref().filter(|_| !text.ends_with(']')) {
        Some(Value::Number(digits)) => digits.parse().ok().map(Key::Index),
        Some(Value::String(name)) => Some(Key::Name(name.clone())),
        _ => None,
    };
    text.extend(key.map(|key| key.to_string()));
    text
}
