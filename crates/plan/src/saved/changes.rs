//! The changes and the drift in a saved plan's protobuf.

use rustc_hash::FxHashSet;

use super::{proto, values};
use crate::error::Problem;
use crate::model::{
    Action, Address, Import, Key, Mode, Object, Order, Path, Plan, Provider, Reason,
    ResourceChange, Value,
};
use crate::sorting::sorted_by_key;

/// In the order of their numbers, which start at 1.
const REASONS: &[Reason] = &[
    Reason::Tainted,
    Reason::Requested,
    Reason::CannotUpdate,
    Reason::NoResourceConfig,
    Reason::WrongRepetition,
    Reason::CountIndex,
    Reason::EachKey,
    Reason::NoModule,
    Reason::Triggered,
    Reason::ConfigUnknown,
    Reason::DependencyPending,
    Reason::NoMoveTarget,
    Reason::CheckNested,
    Reason::Disabled,
    Reason::DestroyTurnedOff,
    Reason::DestroyTurnedOff,
];

/// Returns every address that the plan has an entry for.
pub(super) fn read_changes(
    saved: &proto::Plan,
    plan: &mut Plan,
) -> Result<FxHashSet<String>, Problem> {
    let mut listed = FxHashSet::default();
    for resource in &saved.changes {
        let Some(change) = resource_change(resource)? else {
            continue;
        };
        listed.insert(change.address.text.clone());
        if change.drops_data_source() {
            plan.other_values.push(change.before.into());
        } else if !change.is_untouched() {
            plan.changes.push(change);
        } else if change.address.mode == Mode::Managed {
            if change.before != change.after {
                plan.other_values.push(change.before.into());
            }
            plan.untouched
                .push(Object::new(change.address, change.after.into()));
        } else {
            listed.remove(&change.address.text);
        }
    }
    for resource in &saved.drift {
        plan.drift.extend(resource_change(resource)?);
    }
    // The protobuf has no order, and `show -json` sorts.
    for changes in [&mut plan.changes, &mut plan.drift] {
        *changes = sorted_by_key(std::mem::take(changes), |change| {
            (
                change.address.modules.len(),
                change.address.module(),
                change.address.mode == Mode::Managed,
                change.address.resource(),
                change.address.key.clone(),
                change.deposed.clone(),
            )
        });
    }
    Ok(listed)
}

/// `None` for an ephemeral resource, which changes nothing.
fn resource_change(resource: &proto::Resource) -> Result<Option<ResourceChange>, Problem> {
    let address = address(resource).ok_or(Problem::BadSavedPlan("a change has no address"))?;
    if address.mode == Mode::Ephemeral {
        return Ok(None);
    }
    let saved = resource
        .change
        .as_ref()
        .ok_or(Problem::BadSavedPlan("a change has no action"))?;
    let (action, before, after) = sides(saved)?;
    let paths: Vec<Path> = resource.replace_paths.iter().map(values::path).collect();
    // Releases before 0.13 have the field and leave it empty.
    let knows_paths = !paths.is_empty() || resource.reason != 0;
    Ok(Some(ResourceChange {
        moved_from: Address::parse(&resource.previous_address).filter(|old| *old != address),
        deposed: Some(resource.deposed.clone()).filter(|key| !key.is_empty()),
        provider: provider_address(resource).map(Provider::source_of),
        reason: usize::try_from(resource.reason)
            .ok()
            .and_then(|number| REASONS.get(number.checked_sub(1)?).copied()),
        import: saved.import.as_ref().map(|import| Import {
            id: Some(import.name.clone()).filter(|id| !id.is_empty()),
        }),
        before,
        after,
        replace_paths: knows_paths.then_some(paths),
        ..ResourceChange::new(address, action)
    }))
}

/// From `provider["HOST/NAMESPACE/TYPE"]`, or from `provider.TYPE` in 0.12.
pub(super) fn provider_address(resource: &proto::Resource) -> Option<&str> {
    let quoted = resource.provider.split('"').nth(1);
    quoted.or_else(|| Some(resource.provider.rsplit_once("provider.")?.1))
}

fn address(resource: &proto::Resource) -> Option<Address> {
    if !resource.address.is_empty() {
        return Address::parse(&resource.address);
    }
    let key = resource
        .key
        .as_deref()
        .map(|key| Key::Name(key.into()))
        .or(resource
            .index
            .and_then(|index| index.try_into().ok())
            .map(Key::Index));
    let parts = [
        resource.module.as_str(),
        if resource.is_data { "data" } else { "" },
        &resource.resource_type,
        &resource.name,
    ];
    let base = parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(".");
    Address::parse(&format!(
        "{base}{}",
        key.map(|key| key.to_string()).unwrap_or_default()
    ))
}

pub(super) fn sides(change: &proto::Change) -> Result<(Action, Value, Value), Problem> {
    let mut values = change
        .values
        .iter()
        .map(values::value)
        .collect::<Result<Vec<_>, _>>()?
        .into_iter();
    let (action, mut before, mut after) = match (change.action, values.next(), values.next()) {
        (0, Some(only), None) => (Action::NoOp, only.clone(), only),
        (1, Some(new), None) => (Action::Create, Value::Null, new),
        (5, Some(old), None) => (Action::Delete, old, Value::Null),
        (8, Some(old), None) => (Action::Forget, old, Value::Null),
        (2, Some(old), Some(new)) => (Action::Read, old, new),
        (3, Some(old), Some(new)) => (Action::Update, old, new),
        (6, Some(old), Some(new)) => (Action::Replace(Order::DestroyFirst), old, new),
        (7, Some(old), Some(new)) => (Action::Replace(Order::CreateFirst), old, new),
        // Terraform's is 9. OpenTofu's is 10; its 9 opens an ephemeral resource, which has no values.
        (9 | 10, Some(old), Some(new)) => (Action::Replace(Order::KeepOld), old, new),
        _ => {
            return Err(Problem::BadSavedPlan(
                "it has an action that whyplan does not know",
            ));
        }
    };
    for path in &change.before_sensitive {
        before.mark_at(&values::path(path));
    }
    for path in &change.after_sensitive {
        after.mark_at(&values::path(path));
    }
    Ok((action, before, after))
}
