//! The saved plan (`-out`): a zip of a protobuf, the state before and after the refresh, the source
//! and the lock file. The layout is private, so whatever is not recognised is refused, not guessed.

mod archive;
mod changes;
mod proto;
mod source;
mod state;
mod values;

use std::collections::BTreeMap;

use prost::Message;
use rustc_hash::{FxHashMap, FxHashSet};

use self::changes::{provider_address, read_changes, sides};
use crate::error::Problem;
use crate::lock_file;
use crate::model::{
    Action, FailedCheck, Form, Gap, Invocation, Mode, Object, OutputChange, Plan, Reason, Tool,
    Value, keep_constant,
};
use crate::sorting::inserted;

const FORMAT: u64 = 3;
const NORMAL_MODE: i32 = 0;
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
        || !saved.excludes.is_empty()
        || (unplanned > 0 && saved.mode == NORMAL_MODE && plan.gaps.is_empty())
    {
        plan.add_gap(Gap::Targeted);
    }
    Ok(plan)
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
        let value = values::value(packed)?;
        plan.give_variable(name, &value);
        let declared = plan
            .config
            .as_ref()
            .and_then(|root| root.variables.get(name.as_str()));
        keep_constant(
            name,
            &value,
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
    let outputs: BTreeMap<&str, _> = inserted(
        saved
            .outputs
            .iter()
            .map(|output| (output.name.as_str(), output)),
    );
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
