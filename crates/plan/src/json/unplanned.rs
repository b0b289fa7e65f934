//! The blocks of the configuration that a plan says nothing about. Where JSON does not state that a
//! plan is partial, these show it.

use rustc_hash::FxHashSet;

use super::changes::Listed;
use crate::model::{Action, Address, Body, Mode, Module, Plan, Setting};

pub(super) fn blocks(plan: &Plan, listed: &Listed<'_>) -> Vec<String> {
    let is_managed = |mode| mode == Mode::Managed;
    // A plan to destroy passes over what was never created.
    let may_destroy_all = plan.changes.iter().all(|change| {
        matches!(change.action, Action::Delete | Action::Forget) && change.reason.is_none()
    }) && !(plan.untouched.iter())
        .any(|object| is_managed(object.address.mode));
    let Some(root) = &plan.config else {
        return Vec::new();
    };
    if may_destroy_all {
        return Vec::new();
    }
    let mut blocks = Vec::new();
    gather(root, "", listed, &mut blocks);
    if !blocks.is_empty() {
        let addresses = listed.keys().filter(|address| address.contains('['));
        let repeated: FxHashSet<String> = addresses
            .filter_map(|address| Some(Address::parse(address)?.block()))
            .collect();
        blocks.retain(|block| !repeated.contains(block));
    }
    blocks
}

/// Passes over what has `count` or `for_each`, which may have no instance.
fn gather(module: &Module, prefix: &str, listed: &Listed<'_>, blocks: &mut Vec<String>) {
    for (key, resource) in &module.resources {
        if resource.repetition.is_some()
            || key.starts_with(Mode::Data.prefix())
            || key.starts_with(Mode::Ephemeral.prefix())
        {
            continue;
        }
        let address = [prefix, key].concat();
        if !listed.contains_key(address.as_str()) && !uses_instance_key(&resource.body) {
            blocks.push(address);
        }
    }
    for (name, call) in &module.calls {
        if call.repetition.is_none() && !uses_instance_key(&call.arguments) {
            let prefix = format!("{prefix}module.{name}.");
            gather(&call.module, &prefix, listed, blocks);
        }
    }
}

/// JSON omits a `count` or `for_each` that only calls functions, but its use shows it.
fn uses_instance_key(body: &Body) -> bool {
    body.values().any(|setting| match setting {
        Setting::Argument(expression) => expression
            .references
            .iter()
            .any(|reference| reference.starts_with("each.") || reference.starts_with("count.")),
        Setting::Blocks(blocks) => blocks.iter().any(uses_instance_key),
    })
}
