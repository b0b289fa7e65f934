//! The `plan -json` stream: one message a line, with addresses and actions but no attributes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::content::Content;
use crate::model::{
    Action, Address, Diagnostic, Form, Gap, Hidden, Import, Invocation, Location, Mode, Object,
    Order, OutputChange, Plan, Reason, ResourceChange, Tool, Value,
};

pub(crate) fn is_stream(text: &str) -> bool {
    let is_document = |line: &str| line.starts_with("{\"format_version\"");
    // A document is one long line, so the usual one is told before the end of any line is sought.
    !is_document(text)
        && text.lines().take(1000).any(|line| line.starts_with("{\"@"))
        && !text.lines().any(is_document)
}

/// One plan for each `version` message.
pub(crate) fn read(text: &str) -> Content {
    let mut runs: Vec<Run> = Vec::new();
    for line in text.lines().map(str::trim) {
        if !line.starts_with('{') {
            continue;
        }
        let message = Value::from_json(line).unwrap_or_default();
        if runs.is_empty() || message.attribute("type").as_str() == Some("version") {
            runs.push(Run::default());
        }
        if let Some(run) = runs.last_mut() {
            run.read(&message);
        }
    }
    let mut content = Content::default();
    for mut run in runs {
        content.apply_errors.append(&mut run.apply_errors);
        content.plans.push(run.finish());
    }
    content
}

#[derive(Default)]
struct Run {
    plan: Plan,
    /// The summary's counts of add, change and destroy.
    stated: Option<[usize; 3]>,
    is_applying: bool,
    apply_errors: Vec<Diagnostic>,
}

impl Run {
    fn read(&mut self, message: &Value) {
        let plan = &mut self.plan;
        let hook = message.attribute("hook");
        match message.attribute("type").as_str().unwrap_or_default() {
            "version" => {
                for (field, tool) in [("terraform", Tool::Terraform), ("tofu", Tool::OpenTofu)] {
                    if let Some(version) = text(message.attribute(field)) {
                        plan.tool_version.get_or_insert(version);
                        plan.learn_tool(Some(tool));
                    }
                }
            }
            "planned_change" => {
                let change = change(message.attribute("change"), plan);
                plan.changes
                    .extend(change.filter(|change| !change.is_untouched()));
            }
            "resource_drift" => {
                let drift = change(message.attribute("change"), plan);
                plan.drift.extend(drift);
            }
            // `apply -json` ends with a second summary, of what was done.
            "change_summary" if self.stated.is_none() => {
                self.stated = counts(message.attribute("changes"))
            }
            "outputs" => {
                let outputs = message.attribute("outputs").entries();
                plan.outputs
                    .extend(outputs.filter_map(|(name, output)| output_change(name, output)));
            }
            "diagnostic" => {
                let diagnostic = diagnostic(message.attribute("diagnostic"));
                if diagnostic.is_error {
                    plan.add_gap(Gap::Errored);
                    if self.is_applying {
                        self.apply_errors.push(diagnostic.clone());
                    }
                }
                plan.add_diagnostic(diagnostic);
            }
            // A plan reports data sources and ephemeral resources in the same way.
            "apply_start" => {
                self.is_applying |= !matches!(
                    hook.attribute("action").as_str(),
                    Some("read" | "open" | "renew" | "close")
                )
            }
            "apply_complete" | "refresh_start" if self.stated.is_none() => {
                if let Some(address) = address(hook.attribute("resource")) {
                    let id = hook.attribute("id_value").as_str();
                    plan.untouched.push(Object::with_id(address, id));
                }
            }
            "planned_action_invocation" => plan
                .invocations
                .push(invocation(message.attribute("invocation"))),
            _ => {}
        }
    }

    fn finish(self) -> Plan {
        let mut plan = self.plan;
        plan.form = Form::Stream;
        let created: FxHashSet<&str> = plan
            .changes
            .iter()
            .filter(|change| change.action == Action::Create)
            .map(|change| change.address.text.as_str())
            .collect();
        plan.untouched.retain(|object| {
            object.address.mode == Mode::Data || created.contains(object.address.text.as_str())
        });
        mark_deposed(&mut plan.changes);
        plan.check_counts(self.stated);
        plan
    }
}

fn counts(json: &Value) -> Option<[usize; 3]> {
    let count = |name| number(json.attribute(name));
    Some([count("add")?, count("change")?, count("remove")?])
}

fn output_change(name: &str, json: &Value) -> Option<OutputChange> {
    let action = action(json.attribute("action").as_str()?);
    let (old, new) = (Value::Hidden(Hidden::Old), Value::Hidden(Hidden::New));
    let (before, after) = match action {
        Action::NoOp => return None,
        Action::Create => (Value::Null, new),
        Action::Delete => (old, Value::Null),
        _ => (old, new),
    };
    Some(OutputChange {
        name: name.to_owned(),
        action,
        before,
        after,
    })
}

fn diagnostic(json: &Value) -> Diagnostic {
    Diagnostic {
        is_error: json.attribute("severity").as_str() == Some("error"),
        address: text(json.attribute("address")),
        location: location(json.attribute("range")),
        summary: text(json.attribute("summary")).unwrap_or_default(),
        detail: text(json.attribute("detail")).unwrap_or_default(),
    }
}

fn location(range: &Value) -> Option<Location> {
    Some(Location {
        file: text(range.attribute("filename"))?,
        line: number(range.attribute("start").attribute("line"))?,
    })
}

fn invocation(json: &Value) -> Invocation {
    let trigger = json.attribute("lifecycle_trigger");
    Invocation {
        address: text(json.attribute("action_addr").attribute("addr")).unwrap_or_default(),
        triggered_by: text(trigger.attribute("triggering_resource").attribute("addr")),
    }
}

fn text(json: &Value) -> Option<String> {
    json.as_str().map(str::to_owned)
}

fn number(json: &Value) -> Option<usize> {
    json.text()?.parse().ok()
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
