//! The saved plan (`-out`): a zip of a protobuf, the state before and after the refresh, the source
//! and the lock file. The layout is private, so whatever is not recognised is refused, not guessed.

mod archive;
mod proto;
mod source;
mod state;
mod values;

use std::collections::BTreeMap;

use prost::Message;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Problem;
use crate::lock_file;
use crate::model::{
    Action, Address, FailedCheck, Form, Gap, Import, Invocation, Key, Mode, Object, Order,
    OutputChange, Plan, Provider, Reason, ResourceChange, Tool, Value, keep_constant,
};

const FORMAT: u64 = 3;
const REFRESH_ONLY: i32 = 2;

pub(crate) fn is_saved_plan(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || matches!(bytes.strip_prefix(b"tfplan"), Some([0..=8, ..]))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Plan, Problem> {
    if bytes.starts_with(b"tfplan") {
        return Err(Problem::OldSavedPlan);
    }
    let files = archive::unzip(bytes)?;
    let message = files.get("tfplan").ok_or(Problem::OtherZip)?;
    let saved = proto::Plan::decode(message.as_slice())
        .map_err(|_| Problem::BadSavedPlan("its layout is not one that whyplan knows"))?;
    if saved.format != FORMAT {
        return Err(Problem::BadSavedPlan(
            "its format version is not one that whyplan knows",
        ));
    }
    let release: Vec<u32> = saved
        .release
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect();
    let mut plan = Plan {
        form: Form::Saved,
        tool_version: Some(saved.release.clone()),
        lists_all_drift: release >= vec![1, 1],
        refresh_only: saved.mode == REFRESH_ONLY,
        // Seen absent in 1.5.7, and present in Terraform 1.15 and OpenTofu 1.9.
        lacks_marks: release < vec![1, 15],
        ..Plan::default()
    };
    if let Some(bytes) = files.get(".terraform.lock.hcl") {
        let lock = lock_file::read(&String::from_utf8_lossy(bytes)).unwrap_or_default();
        plan.providers = lock.versions;
        plan.learn_tool(lock.tool);
    }
    plan.learn_tool(
        saved
            .changes
            .iter()
            .find_map(|resource| Tool::of_provider(provider_address(resource)?)),
    );
    source::read(&files, &mut plan);
    let listed = read_changes(&saved, &mut plan)?;
    let unplanned = read_states(&files, &listed, &mut plan)?;
    read_rest(&saved, &mut plan)?;
    if saved.errored {
        plan.add_gap(Gap::Errored);
    } else if !saved.targets.is_empty()
        || (unplanned > 0 && saved.mode == 0 && plan.gaps.is_empty())
    {
        plan.add_gap(Gap::Targeted);
    }
    Ok(plan)
}

/// Returns every address that the plan has an entry for.
fn read_changes(saved: &proto::Plan, plan: &mut Plan) -> Result<FxHashSet<String>, Problem> {
    let mut listed = FxHashSet::default();
    for resource in &saved.changes {
        let Some(change) = resource_change(resource)? else {
            continue;
        };
        listed.insert(change.address.text.clone());
        if !change.is_untouched() {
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
        changes.sort_by_cached_key(|change| {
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
    let reasons = [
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
    ];
    Ok(Some(ResourceChange {
        moved_from: Address::parse(&resource.previous_address).filter(|old| *old != address),
        deposed: Some(resource.deposed.clone()).filter(|key| !key.is_empty()),
        provider: provider_address(resource).map(Provider::source_of),
        reason: usize::try_from(resource.reason)
            .ok()
            .and_then(|number| reasons.get(number.checked_sub(1)?).copied()),
        import: saved.import.as_ref().map(|import| Import {
            id: Some(import.name.clone()).filter(|id| !id.is_empty()),
        }),
        before,
        after,
        // Releases before 0.13 have the field and leave it empty.
        replace_paths: Some(
            resource
                .replace_paths
                .iter()
                .map(values::path)
                .collect::<Vec<_>>(),
        )
        .filter(|paths| !paths.is_empty() || resource.reason != 0),
        ..ResourceChange::new(address, action)
    }))
}

/// From `provider["HOST/NAMESPACE/TYPE"]`, or from `provider.TYPE` in 0.12.
fn provider_address(resource: &proto::Resource) -> Option<&str> {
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

fn sides(change: &proto::Change) -> Result<(Action, Value, Value), Problem> {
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
        // OpenTofu uses 9 only to open an ephemeral resource, which has no values.
        (9, Some(old), Some(new)) => (Action::Replace(Order::KeepOld), old, new),
        _ => {
            return Err(Problem::BadSavedPlan(
                "it has an action that whyplan does not know",
            ));
        }
    };
    change
        .before_sensitive
        .iter()
        .for_each(|path| before.mark_at(&values::path(path)));
    change
        .after_sensitive
        .iter()
        .for_each(|path| after.mark_at(&values::path(path)));
    Ok((action, before, after))
}

/// Returns how many managed objects of the state have no entry among the `listed` changes.
fn read_states(
    files: &BTreeMap<String, Vec<u8>>,
    listed: &FxHashSet<String>,
    plan: &mut Plan,
) -> Result<usize, Problem> {
    let read = |name: &str| files.get(name).map(|bytes| state::read(bytes)).transpose();
    let earlier = read("tfstate-prev")?;
    let previous: Option<FxHashMap<&str, &Value>> = earlier.as_ref().map(|all| {
        all.iter()
            .map(|stored| (stored.address.text.as_str(), &stored.value))
            .collect()
    });
    let changed: FxHashMap<String, usize> = plan
        .changes
        .iter()
        .enumerate()
        .filter(|(_, change)| change.deposed.is_none())
        .map(|(index, change)| (change.address.text.clone(), index))
        .collect();
    let mut unplanned = 0;
    for stored in read("tfstate")?.unwrap_or_default() {
        let text = stored.address.text.as_str();
        if !stored.is_deposed
            && let Some(&index) = changed.get(text)
        {
            let change = &mut plan.changes[index];
            change.depended_on = stored.dependencies;
            if stored.is_tainted && change.action.is_replace() {
                change.reason.get_or_insert(Reason::Tainted);
            }
        }
        if stored.is_deposed || listed.contains(text) {
            plan.other_values.push(stored.value.into());
        } else {
            unplanned += usize::from(stored.address.mode == Mode::Managed);
            let previous = previous
                .as_ref()
                .map(|all| all.get(text).map_or(Value::Null, |value| (*value).clone()));
            plan.untouched.push(Object {
                previous,
                ..Object::new(stored.address, stored.value.into())
            });
        }
    }
    plan.other_values.extend(
        earlier
            .into_iter()
            .flatten()
            .map(|stored| stored.value.into()),
    );
    Ok(unplanned)
}

fn read_rest(saved: &proto::Plan, plan: &mut Plan) -> Result<(), Problem> {
    let mut kept = Vec::new();
    for (name, packed) in &saved.variables {
        let declared = plan
            .config
            .as_ref()
            .and_then(|root| root.variables.get(name.as_str()));
        keep_constant(
            name,
            &values::value(packed)?,
            declared.is_none_or(|variable| variable.sensitive),
            &mut kept,
        );
    }
    // Only so that a credential's copies are masked: no view shows these values.
    kept.extend(
        saved
            .backend
            .as_ref()
            .and_then(|backend| values::value(backend.config.as_ref()?).ok()),
    );
    let outputs: BTreeMap<&str, _> = saved
        .outputs
        .iter()
        .map(|output| (output.name.as_str(), output))
        .collect();
    for output in outputs.values() {
        let Some(change) = &output.change else {
            continue;
        };
        let (action, mut before, mut after) = sides(change)?;
        if output.sensitive {
            before.mark();
            after.mark();
        }
        if action == Action::NoOp {
            kept.push(after);
        } else {
            plan.outputs.push(OutputChange {
                name: output.name.clone(),
                action,
                before,
                after,
            });
        }
    }
    plan.other_values.push(Value::List(kept).into());

    fn decoded<M: Message + Default>(messages: &[Vec<u8>]) -> impl Iterator<Item = M> {
        messages
            .iter()
            .filter_map(|bytes| M::decode(bytes.as_slice()).ok())
    }
    let failed = decoded::<proto::Check>(&saved.checks)
        .flat_map(|check| check.objects)
        .filter(|object| matches!(object.status, 2 | 3));
    plan.failed_checks.extend(failed.map(|object| FailedCheck {
        address: object.address,
        messages: object.messages,
    }));
    plan.invocations.extend(
        decoded::<proto::Invocation>(&saved.invocations).map(|invocation| Invocation {
            address: invocation.address,
            triggered_by: invocation.trigger.map(|trigger| trigger.name),
        }),
    );
    let deferred: Vec<_> = decoded::<proto::Deferred>(&saved.deferred)
        .filter_map(|deferred| Some((deferred.resource?.address, "deferred".to_owned())))
        .collect();
    if !deferred.is_empty() {
        plan.add_gap(Gap::Deferred(deferred));
    }
    Ok(())
}
