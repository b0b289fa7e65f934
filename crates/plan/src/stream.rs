//! The `plan -json` stream: one message a line, with addresses and actions but no attributes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Action, Address, Diagnostic, Form, Gap, Hidden, Import, Invocation, Mode, Object, Order,
    OutputChange, Plan, Reason, ResourceChange, Value,
};

pub(crate) fn is_stream(text: &str) -> bool {
    let is_document = |line: &str| line.starts_with("{\"format_version\"");
    // A document is one long line, so the usual one is told before the end of any line is sought.
    !is_document(text)
        && text.lines().take(1000).any(|line| line.starts_with("{\"@"))
        && !text.lines().any(is_document)
}

/// One plan for each `version` message.
pub(crate) fn read(text: &str) -> Vec<Plan> {
    let mut runs: Vec<(Plan, Option<[usize; 3]>)> = Vec::new();
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('{'))
    {
        let message = Value::from_json(line).unwrap_or_default();
        if runs.is_empty() || message.attribute("type").as_str() == Some("version") {
            runs.push((
                Plan {
                    form: Form::Stream,
                    ..Plan::default()
                },
                None,
            ));
        }
        if let Some((plan, stated)) = runs.last_mut() {
            read_message(&message, plan, stated);
        }
    }
    let finish = |(mut plan, stated): (Plan, Option<[usize; 3]>)| {
        let created: FxHashSet<&str> = plan
            .changes
            .iter()
            .filter(|it| it.action == Action::Create)
            .map(|it| it.address.text.as_str())
            .collect();
        plan.untouched.retain(|object| {
            object.address.mode == Mode::Data || created.contains(object.address.text.as_str())
        });
        mark_deposed(&mut plan.changes);
        plan.check_counts(stated);
        plan
    };
    runs.into_iter().map(finish).collect()
}

fn read_message(message: &Value, plan: &mut Plan, stated: &mut Option<[usize; 3]>) {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    match message.attribute("type").as_str().unwrap_or_default() {
        "version" => {
            plan.tool_version =
                text(message.attribute("terraform")).or(text(message.attribute("tofu")))
        }
        "planned_change" => {
            let change = change(message.attribute("change"), plan);
            plan.changes.extend(change.filter(|it| {
                it.action != Action::NoOp || it.moved_from.is_some() || it.import.is_some()
            }));
        }
        "resource_drift" => {
            let drift = change(message.attribute("change"), plan);
            plan.drift.extend(drift);
        }
        // `apply -json` ends with a second summary, of what was done.
        "change_summary" if stated.is_none() => {
            let count = |name| {
                message
                    .attribute("changes")
                    .attribute(name)
                    .text()
                    .and_then(|digits| digits.parse().ok())
            };
            *stated = count("add")
                .zip(count("change"))
                .zip(count("remove"))
                .map(|((add, change), remove)| [add, change, remove]);
        }
        "outputs" => {
            for (name, output) in message.attribute("outputs").entries() {
                if let Some(action) = output
                    .attribute("action")
                    .as_str()
                    .map(action)
                    .filter(|action| *action != Action::NoOp)
                {
                    let side = |is_absent, state| {
                        if is_absent {
                            Value::Null
                        } else {
                            Value::Hidden(state)
                        }
                    };
                    let (before, after) = (
                        side(action == Action::Create, Hidden::Old),
                        side(action == Action::Delete, Hidden::New),
                    );
                    plan.outputs.push(OutputChange {
                        name: name.to_owned(),
                        action,
                        before,
                        after,
                    });
                }
            }
        }
        "diagnostic" => {
            let diagnostic = message.attribute("diagnostic");
            let is_error = diagnostic.attribute("severity").as_str() == Some("error");
            if is_error {
                plan.add_gap(Gap::Errored);
            }
            let [summary, detail] = ["summary", "detail"]
                .map(|name| text(diagnostic.attribute(name)).unwrap_or_default());
            plan.add_diagnostic(Diagnostic {
                is_error,
                address: text(diagnostic.attribute("address")),
                summary,
                detail,
            });
        }
        "apply_complete" | "refresh_start" if stated.is_none() => {
            let hook = message.attribute("hook");
            plan.untouched.extend(
                address(hook.attribute("resource"))
                    .map(|it| Object::with_id(it, hook.attribute("id_value").as_str())),
            );
        }
        "planned_action_invocation" => {
            let invocation = message.attribute("invocation");
            plan.invocations.push(Invocation {
                address: text(invocation.attribute("action_addr").attribute("addr"))
                    .unwrap_or_default(),
                triggered_by: text(
                    invocation
                        .attribute("lifecycle_trigger")
                        .attribute("triggering_resource")
                        .attribute("addr"),
                ),
            });
        }
        _ => {}
    }
}

fn address(resource: &Value) -> Option<Address> {
    Address::parse(resource.attribute("addr").as_str()?)
}

fn change(json: &Value, plan: &mut Plan) -> Option<ResourceChange> {
    let word = json.attribute("action").as_str()?;
    let mut change = ResourceChange::new(address(json.attribute("resource"))?, action(word));
    if let Action::Unfamiliar(word) = &change.action {
        plan.add_gap(Gap::Unfamiliar("an action", Some(word.clone())));
    }
    change.moved_from = address(json.attribute("previous_resource"));
    let importing = json.attribute("importing");
    change.import = (!importing.is_null() || word == "import").then(|| Import {
        id: importing.attribute("id").as_str().map(str::to_owned),
    });
    change.reason = json
        .attribute("reason")
        .as_str()
        .and_then(|reason| match reason {
            "tainted" => Some(Reason::Tainted),
            "requested" => Some(Reason::Requested),
            "replace_triggered_by" => Some(Reason::Triggered),
            "cannot_update" => Some(Reason::CannotUpdate),
            other => Reason::from_json(other),
        });
    change.hide_values();
    Some(change)
}

fn action(word: &str) -> Action {
    match word {
        "noop" | "move" | "import" | "open" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::Replace(Order::NotStated),
        "delete" => Action::Delete,
        "remove" | "forget" => Action::Forget,
        other => Action::Unfamiliar(other.to_owned()),
    }
}

/// The stream has no deposed key. A deposed object is the delete at an address that has another change too.
fn mark_deposed(changes: &mut [ResourceChange]) {
    let mut first: FxHashMap<String, usize> = FxHashMap::default();
    for deletes in [false, true] {
        for (index, change) in changes.iter_mut().enumerate() {
            if (change.action == Action::Delete) == deletes
                && *first.entry(change.address.text.clone()).or_insert(index) != index
            {
                change.deposed = Some("unknown".into());
            }
        }
    }
}
