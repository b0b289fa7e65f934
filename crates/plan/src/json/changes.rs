//! `resource_changes`, `resource_drift`, `deferred_changes` and `output_changes`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::lazy::lazy_value;
use super::node::Node;
use super::value::marked;
use crate::error::Problem;
use crate::model::{
    Action, Address, Gap, Import, Key, Mode, Object, Order, OutputChange, Path, Plan, Provider,
    Reason, ResourceChange, Step, Tool, Value,
};

/// Fields that repeat the address.
const ADDRESS_PARTS: &[&str] = &[
    "module_address",
    "mode",
    "type",
    "name",
    "index",
    "index_unknown",
];
/// Fields of a change that add nothing to its values.
const UNUSED: &[&str] = &["before_identity", "after_identity", "generated_config"];

/// Each address that the plan has an entry for, with the sensitive marks of its old value as they are written.
pub(super) type Listed<'a> = FxHashMap<Cow<'a, str>, &'a str>;

pub(super) fn read_resources<'a>(
    document: &mut Fields<'a>,
    plan: &mut Plan,
) -> Result<Listed<'a>, Problem> {
    let mut listed = Listed::default();
    for entry in document.take_each("resource_changes")? {
        let address = entry
            .peek("address")
            .and_then(Node::string)
            .unwrap_or_default();
        let (change, values) = read_header(entry, plan)?;
        let marks = match change.deposed {
            Some(_) => None,
            None => values.peek("before_sensitive"),
        };
        listed.insert(address, marks.map_or("", Node::text));
        if change.address.mode == Mode::Ephemeral {
            // Opening one changes nothing, and its values are never stored.
            continue;
        }
        if change.is_untouched() || change.drops_data_source() {
            let mirrors = [
                values.peek("before_sensitive"),
                values.peek("after_sensitive"),
            ];
            if let Some(node) = values.peek("after").or(values.peek("before")) {
                plan.untouched
                    .push(Object::new(change.address, lazy_value(node, &mirrors)));
            }
        } else {
            let change = read_values(change, values, plan)?;
            plan.changes.push(change);
        }
    }
    Ok(listed)
}

pub(super) fn read_drift(document: &mut Fields<'_>, plan: &mut Plan) -> Result<(), Problem> {
    for entry in document.take_each("resource_drift")? {
        let (change, values) = read_header(entry, plan)?;
        let change = read_values(change, values, plan)?;
        plan.drift.push(change);
    }
    Ok(())
}

/// Returns each deferred address with its reason.
pub(super) fn read_deferred(
    entries: Vec<Fields<'_>>,
    plan: &mut Plan,
) -> Result<Vec<(String, String)>, Problem> {
    let mut deferred = Vec::new();
    for mut entry in entries {
        let reason = entry.take_or_default("reason")?;
        let mut resource: Fields<'_> = entry
            .take("resource_change")?
            .ok_or_else(|| missing("resource_change"))?;
        deferred.push((resource.take_or_default("address")?, reason));
        if let Some(mut values) = resource.take::<Fields<'_>>("change")? {
            keep_for_secrets(&mut values, plan);
        }
    }
    Ok(deferred)
}

pub(super) fn read_outputs(document: &mut Fields<'_>, plan: &mut Plan) -> Result<(), Problem> {
    for (name, mut fields) in document.take_named("output_changes")? {
        let action = read_action(&mut fields, plan)?;
        let declared_sensitive = plan
            .config
            .as_ref()
            .is_some_and(|root| root.sensitive_outputs.iter().any(|known| *known == *name));
        if action == Action::NoOp && !declared_sensitive {
            keep_for_secrets(&mut fields, plan);
            continue;
        }
        let (mut before, mut after) = read_sides(&mut fields);
        // Before 0.15 only the declaration says so.
        if declared_sensitive {
            before.mark();
            after.mark();
        }
        if action == Action::NoOp {
            plan.other_values.push(after.into());
        } else {
            plan.outputs.push(OutputChange {
                name: name.into(),
                action,
                before,
                after,
            });
        }
    }
    Ok(())
}

fn keep_for_secrets(values: &mut Fields<'_>, plan: &mut Plan) {
    for (side, mirror) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
        if let Some(node) = values.node(side) {
            plan.other_values
                .push(lazy_value(node, &[values.node(mirror)]));
        }
    }
}

/// Reads all but the values, and returns the fields that hold those.
fn read_header<'a>(
    mut entry: Fields<'a>,
    plan: &mut Plan,
) -> Result<(ResourceChange, Fields<'a>), Problem> {
    let address = match entry.take::<Cow<'_, str>>("address")? {
        Some(text) => parse_address(&text)?,
        None => address_from_parts(&entry).ok_or_else(|| missing("address"))?,
    };
    let mut values: Fields<'a> = entry.take("change")?.ok_or_else(|| missing("change"))?;
    let action = if address.mode == Mode::Ephemeral {
        Action::NoOp
    } else {
        read_action(&mut values, plan)?
    };
    let mut change = ResourceChange::new(address, action);
    let moved_from = entry
        .take::<String>("previous_address")?
        .filter(|old| *old != change.address.text);
    change.moved_from = moved_from.as_deref().map(parse_address).transpose()?;
    change.deposed = entry.take("deposed")?;
    let provider: Option<Cow<'_, str>> = entry.take("provider_name")?;
    plan.learn_tool(provider.as_deref().and_then(Tool::of_provider));
    if let Some(name) = entry.take::<String>("action_reason")? {
        change.reason = Reason::from_json(&name);
        if change.reason.is_none() {
            plan.add_gap(Gap::Unfamiliar("a reason for an action", Some(name)));
        }
    }
    let import = values.take::<Value>("importing")?;
    change.import = import.map(|import| Import {
        id: import.attribute("id").as_str().map(str::to_owned),
    });
    if !change.is_untouched() {
        change.provider = provider.map(|name| Provider::source_of(&name));
    }
    entry.finish(ADDRESS_PARTS, "a field of a resource", plan);
    Ok((change, values))
}

fn read_values(
    mut change: ResourceChange,
    mut values: Fields<'_>,
    plan: &mut Plan,
) -> Result<ResourceChange, Problem> {
    (change.before, change.after) = read_sides(&mut values);
    let paths: Option<Vec<Value>> = values.take("replace_paths")?;
    // Where a reason is given, the format is new enough that no list means no forcing attribute.
    let stated_none = change
        .reason
        .is_some_and(|reason| reason != Reason::CannotUpdate);
    change.replace_paths = paths
        .map(|paths| paths.iter().map(path).collect())
        .or_else(|| stated_none.then(Vec::new));
    values.finish(UNUSED, "a field of a change", plan);
    Ok(change)
}

fn read_sides(values: &mut Fields<'_>) -> (Value, Value) {
    let before = marked(values.node("before"), None, values.node("before_sensitive"));
    (
        before,
        marked(
            values.node("after"),
            values.node("after_unknown"),
            values.node("after_sensitive"),
        ),
    )
}

fn read_action(values: &mut Fields<'_>, plan: &mut Plan) -> Result<Action, Problem> {
    let words: Vec<Cow<'_, str>> = values.take("actions")?.ok_or_else(|| missing("actions"))?;
    let words: Vec<&str> = words.iter().map(Cow::as_ref).collect();
    Ok(match words.as_slice() {
        ["no-op"] => Action::NoOp,
        ["create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        ["delete", "create"] => Action::Replace(Order::DestroyFirst),
        ["create", "delete"] => Action::Replace(Order::CreateFirst),
        ["create", "forget"] | ["forget", "create"] => Action::Replace(Order::KeepOld),
        _ => {
            let spelled = words.join(", ");
            plan.add_gap(Gap::Unfamiliar("an action", Some(spelled.clone())));
            Action::Unfamiliar(spelled)
        }
    })
}

/// A step into a set is a whole value, which names no position, so the path ends there.
fn path(steps: &Value) -> Path {
    let steps = steps.items().iter().map_while(|step| match step {
        Value::String(name) => Some(Step::Key(name.clone())),
        Value::Number(digits) => digits.parse().ok().map(Step::Index),
        _ => None,
    });
    Path(steps.collect())
}

/// Terraform 0.12 and deferred plans may write a key that HCL would not, so the key is the part to give up.
fn parse_address(text: &str) -> Result<Address, Problem> {
    let without_key = || {
        Address::parse(text.rsplit_once('[')?.0).map(|base| Address {
            text: text.to_owned(),
            ..base
        })
    };
    Address::parse(text)
        .or_else(without_key)
        .ok_or_else(|| Problem::BadShape("one `address` is not a resource address".into()))
}

/// Terraform 0.15.4 to 1.0.0 leave the address out of drift.
fn address_from_parts(entry: &Fields<'_>) -> Option<Address> {
    let part = |name| entry.peek(name).and_then(Node::string);
    let module = part("module_address").map_or(String::new(), |module| format!("{module}."));
    let mode = if part("mode")? == "data" {
        Mode::Data
    } else {
        Mode::Managed
    };
    let key = entry.peek("index").and_then(|index| match index.string() {
        Some(name) => Some(Key::Name(name.as_ref().into())),
        None => index.text().parse().ok().map(Key::Index),
    });
    let key = key.map(|key| key.to_string()).unwrap_or_default();
    let (mode, resource_type, name) = (mode.prefix(), part("type")?, part("name")?);
    Address::parse(&format!("{module}{mode}{resource_type}.{name}{key}"))
}

fn missing(field: &str) -> Problem {
    Problem::BadShape(format!("a change has no `{field}`"))
}
