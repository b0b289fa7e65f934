//! One plan of a paste, as it is gathered.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Action, Form, Gap, Mode, Plan, Provider, ResourceChange, Tool, Value};

#[derive(Default)]
pub(super) struct Draft {
    pub plan: Plan,
    /// The counts of the `Plan:` line, or zeros where the text says that no resource changes.
    pub stated: Option<[usize; 3]>,
    /// The text has said all that it will about this plan's changes.
    pub is_closed: bool,
    pub has_introduction: bool,
    pub damaged: Vec<String>,
    seen: FxHashSet<(String, Option<String>)>,
}

impl Draft {
    pub fn has(&self, change: &ResourceChange) -> bool {
        self.seen
            .contains(&(change.address.text.clone(), change.deposed.clone()))
    }

    pub fn add(&mut self, change: ResourceChange, is_damaged: bool) {
        self.seen
            .insert((change.address.text.clone(), change.deposed.clone()));
        self.damaged
            .extend(is_damaged.then(|| change.address.text.clone()));
        self.plan.changes.push(change);
    }

    pub fn close(&mut self, stated: [usize; 3]) {
        self.stated = Some(stated);
        // A comment bot may put the summary above the changes.
        self.is_closed = !self.plan.changes.is_empty() || stated == [0; 3];
    }

    pub fn is_plan(&self) -> bool {
        let plan = &self.plan;
        self.stated.is_some()
            || self.has_introduction
            || !(plan.changes.is_empty() && plan.drift.is_empty() && plan.outputs.is_empty())
            || plan.gaps.contains(&Gap::Errored)
    }

    /// Whether this tells of the same changes again, as the output of `apply` or a quoted reply does.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let same = |(a, b): (&ResourceChange, &ResourceChange)| {
            a.address == b.address
                && a.action == b.action
                && a.before == b.before
                && a.after == b.after
        };
        let (ours, theirs) = (&self.plan.changes, &earlier.plan.changes);
        let is_only_summary = ours.is_empty()
            && !self.has_introduction
            && self.plan.outputs.is_empty()
            && self.plan.untouched.is_empty();
        self.stated == earlier.stated
            && self.plan.gaps.is_empty()
            && (is_only_summary
                || (!ours.is_empty()
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(same)))
    }

    /// The arguments are what the whole paste shows. They serve where this plan's own lines do not say.
    pub fn finish(
        mut self,
        versions: &[Provider],
        tool: Option<Tool>,
        tool_version: Option<&str>,
    ) -> Plan {
        let plan = &mut self.plan;
        plan.form = Form::Text;
        plan.learn_tool(tool);
        plan.tool_version = plan.tool_version.take().or(tool_version.map(str::to_owned));
        let is_undisputed = |provider: &&Provider| {
            versions
                .iter()
                .all(|other| !other.matches(&provider.source) || other.version == provider.version)
        };
        for provider in versions.iter().filter(is_undisputed) {
            let known = plan.provider_mut(&provider.source);
            known.version = known.version.take().or(provider.version.clone());
        }
        let ids: FxHashMap<&str, &Value> = plan
            .untouched
            .iter()
            .map(|object| {
                (
                    object.address.text.as_str(),
                    object.value.get().attribute("id"),
                )
            })
            .collect();
        for change in plan
            .changes
            .iter_mut()
            .filter(|change| change.deposed.is_none())
        {
            // Whoever cuts a fragment out also drops the lines that count what is hidden.
            if self.stated.is_none() {
                [&mut change.before, &mut change.after]
                    .into_iter()
                    .for_each(make_partial);
            }
            // A flat diff shows nothing of what it deletes, but the refresh showed the id.
            if let (Action::Delete, Value::Map(old), Some(id)) = (
                &change.action,
                &mut change.before,
                ids.get(change.address.text.as_str()),
            ) && old.get("id").is_none()
            {
                *old.slot("id") = (*id).clone();
            }
        }
        // A refreshed object that is then created was deleted outside, so its line stays as the sign of that.
        let changed: FxHashSet<&str> = plan
            .changes
            .iter()
            .filter(|change| change.action != Action::Create)
            .map(|change| change.address.text.as_str())
            .collect();
        let mut seen = FxHashSet::default();
        plan.untouched.retain(|object| {
            !changed.contains(object.address.text.as_str())
                && seen.insert(object.address.text.clone())
                && object.address.mode != Mode::Ephemeral
        });
        if self.stated.is_none()
            && plan
                .diagnostics
                .iter()
                .any(|diagnostic| diagnostic.is_error)
            && plan.changes.is_empty()
        {
            plan.add_gap(Gap::Errored);
        }
        plan.check_counts(self.stated);
        if !self.damaged.is_empty() {
            self.damaged.dedup();
            plan.add_gap(Gap::Damaged(self.damaged));
        }
        self.plan
    }
}

fn make_partial(value: &mut Value) {
    match value {
        Value::Map(map) => {
            map.partial = true;
            map.iter_mut()
                .filter(|(_, entry)| matches!(entry, Value::List(_)))
                .for_each(|(_, blocks)| make_partial(blocks));
        }
        Value::List(blocks) => blocks.iter_mut().for_each(make_partial),
        _ => {}
    }
}
