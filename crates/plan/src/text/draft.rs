//! One plan of a paste, as it is gathered.

use rustc_hash::FxHashSet;

use crate::model::{Action, Form, Gap, Mode, Plan, Provider, ResourceChange};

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
        self.seen.contains(&(change.address.text.clone(), change.deposed.clone()))
    }

    pub fn add(&mut self, change: ResourceChange, is_damaged: bool) {
        self.seen.insert((change.address.text.clone(), change.deposed.clone()));
        self.damaged.extend(is_damaged.then(|| change.address.text.clone()));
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
            a.address == b.address && a.action == b.action && a.before == b.before && a.after == b.after
        };
        let (ours, theirs) = (&self.plan.changes, &earlier.plan.changes);
        let is_only_summary = ours.is_empty()
            && !self.has_introduction
            && self.plan.outputs.is_empty()
            && self.plan.untouched.is_empty();
        self.stated == earlier.stated
            && self.plan.gaps.is_empty()
            && (is_only_summary
                || (!ours.is_empty() && ours.len() == theirs.len() && ours.iter().zip(theirs).all(same)))
    }

    /// `versions` are all that the paste names; they serve where this plan's own lines name none.
    pub fn finish(mut self, versions: &[Provider], tool_version: Option<&str>) -> Plan {
        let plan = &mut self.plan;
        plan.form = Form::Text;
        plan.tool_version = plan.tool_version.take().or(tool_version.map(str::to_owned));
        for provider in versions.iter().filter(|it| {
            versions.iter().all(|other| !other.matches(&it.source) || other.version == it.version)
        }) {
            let known = plan.provider_mut(&provider.source);
            known.version = known.version.take().or(provider.version.clone());
        }
        // A refreshed object that is then created was deleted outside, so its line stays as the sign of that.
        let changed: FxHashSet<&str> = plan
            .changes
            .iter()
            .filter(|it| it.action != Action::Create)
            .map(|it| it.address.text.as_str())
            .collect();
        let mut seen = FxHashSet::default();
        plan.untouched.retain(|it| {
            !changed.contains(it.address.text.as_str())
                && seen.insert(it.address.text.clone())
                && it.address.mode != Mode::Ephemeral
        });
        if self.stated.is_none() && plan.diagnostics.iter().any(|it| it.is_error) && plan.changes.is_empty() {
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
