//! One plan under analysis: its changes with their deltas and traits, and the indexes that rules share.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Address, Mode, Plan, ResourceChange, ResourceConfig, Value};
use whyplan_report::prose::code;

use crate::diff::{self, Delta};
use crate::graph::Graph;
use crate::knowledge::{Common, Condition, Counter, Defect, Knowledge, Release, Traits};
use crate::secrets::Secrets;

pub struct Unit<'a> {
    pub plan: &'a Plan,
    pub knowledge: &'a Knowledge,
    pub common: &'a Common,
    pub secrets: &'a Secrets,
    /// In the order of `plan.changes`.
    pub subjects: &'a [Subject<'a>],
    pub graph: Graph<'a>,
}

/// A change, with what is known about it before any rule has run.
pub struct Subject<'a> {
    pub index: usize,
    pub change: &'a ResourceChange,
    pub deltas: Vec<Delta>,
    pub traits: Cow<'a, Traits>,
    pub release: Release,
    pub defects: Vec<&'a Defect>,
    pub config: Option<&'a ResourceConfig>,
    /// What happened to the object outside Terraform.
    pub drift: Option<&'a ResourceChange>,
}

pub fn subjects<'a>(plan: &'a Plan, knowledge: &'a Knowledge) -> Vec<Subject<'a>> {
    let drift: FxHashMap<&str, &ResourceChange> = plan
        .drift
        .iter()
        .map(|it| (it.address.text.as_str(), it))
        .collect();
    let subject = |(index, change): (usize, &'a ResourceChange)| {
        let resource_type = &change.address.resource_type;
        let traits = match change.address.mode {
            Mode::Managed => knowledge.traits(
                resource_type,
                if change.before.is_null() {
                    &change.after
                } else {
                    &change.before
                },
            ),
            Mode::Data | Mode::Ephemeral => Cow::Owned(Traits {
                noun: "data source".into(),
                ..Traits::default()
            }),
        };
        let mut defects = if change.address.mode == Mode::Managed {
            knowledge.defects(resource_type)
        } else {
            Vec::new()
        };
        defects.retain(|defect| plan.legacy || !defect.legacy_only);
        Subject {
            index,
            change,
            deltas: diff::deltas(change, &traits, knowledge.common()),
            traits,
            release: Release::of(plan.provider_of(change), resource_type),
            defects,
            config: plan
                .config
                .as_ref()
                .and_then(|root| root.resource(&change.address)),
            drift: drift
                .get(change.address.text.as_str())
                .copied()
                .filter(|_| change.deposed.is_none()),
        }
    };
    plan.changes.iter().enumerate().map(subject).collect()
}

impl<'a> Unit<'a> {
    pub fn new(
        plan: &'a Plan,
        subjects: &'a [Subject<'a>],
        knowledge: &'a Knowledge,
        secrets: &'a Secrets,
    ) -> Self {
        Self {
            plan,
            knowledge,
            common: knowledge.common(),
            secrets,
            subjects,
            graph: Graph::new(plan, subjects, knowledge),
        }
    }

    /// The attribute of a delta, for a sentence.
    pub fn name(&self, delta: &Delta) -> String {
        code(self.secrets.mask(&delta.label))
    }

    pub fn brief(&self, value: &Value) -> Option<String> {
        diff::brief(value, self.secrets)
    }

    /// A short value without markup, for a field of the report.
    pub fn bare(&self, value: &Value) -> Option<String> {
        self.brief(value).and(value.text()).map(str::to_owned)
    }

    /// What happens to an attribute, as a clause: "`size` changes from `1` to `2`".
    pub fn describe(&self, delta: &Delta) -> String {
        let name = self.name(delta);
        if let Some(inner) = self.describe_inside(delta) {
            return format!("{name} changes at {inner}");
        }
        match (self.brief(&delta.before), self.brief(&delta.after)) {
            _ if delta.kind == diff::DeltaKind::Order => format!("the order of {name} changes"),
            _ if delta.after.is_unknown() => format!("{name} is not known until the apply"),
            (_, Some(new)) if delta.before.is_null() => format!("{name} is set to {new}"),
            _ if delta.before.is_null() => format!("{name} is added"),
            (Some(old), _) if delta.after.is_null() => format!("{name} ({old}) is removed"),
            _ if delta.after.is_null() => format!("{name} is removed"),
            (Some(old), Some(new)) => format!("{name} changes from {old} to {new}"),
            _ => format!("{name} changes"),
        }
    }

    /// The places at which two documents differ.
    pub fn describe_inside(&self, delta: &Delta) -> Option<String> {
        if delta.before.is_sensitive()
            || delta
                .before
                .as_str()
                .is_some_and(|text| self.secrets.is_whole(text))
        {
            return None;
        }
        let (old, new) =
            crate::content::document(&delta.before).zip(crate::content::document(&delta.after))?;
        let mut parts = diff::pairs(&old.value, &new.value);
        parts.retain(|part| !part.label.is_empty());
        if parts.iter().any(|part| !part.is_between_zeros()) {
            parts.retain(|part| !part.is_between_zeros());
        }
        if let [part] = parts.as_slice()
            && let Some((old, new)) = self.brief(&part.before).zip(self.brief(&part.after))
        {
            return Some(format!("{}, from {old} to {new}", self.name(part)));
        }
        (!parts.is_empty())
            .then(|| whyplan_report::prose::list(parts.iter().map(|part| self.name(part)), 3))
    }

    /// Tags, labels and the attributes that repeat them.
    pub fn is_label(&self, delta: &Delta) -> bool {
        self.common.labels.matches(&delta.dotted)
    }
}

impl Subject<'_> {
    pub fn address(&self) -> &Address {
        &self.change.address
    }

    /// The address, for a sentence.
    pub fn name(&self) -> String {
        code(self.address())
    }

    /// What the plan does to the object, as a participle.
    pub fn fate(&self) -> &'static str {
        match self.change.action {
            Action::Create => "created",
            Action::Read => "read",
            Action::Update | Action::Unfamiliar(_) => "updated",
            Action::Replace(_) => "replaced",
            Action::Delete => "destroyed",
            Action::Forget => "forgotten",
            Action::NoOp if self.change.import.is_some() => "imported",
            Action::NoOp => "moved",
        }
    }

    /// The type's counter, if this object has one.
    pub fn counter(&self) -> Option<&Counter> {
        let applies = |counter: &&Counter| {
            counter
                .condition
                .as_ref()
                .is_none_or(|it| it.holds(&self.change.after) != Some(false))
        };
        self.traits.counter.as_ref().filter(applies)
    }

    pub fn counter_delta(&self) -> Option<&Delta> {
        let counter = self.counter()?;
        self.deltas
            .iter()
            .find(|delta| delta.dotted == counter.attribute)
    }

    /// Whether the old object really goes: a setting such as `skip_destroy` can keep it.
    /// The destroy obeys the old state, so a setting that this plan adds comes too late.
    pub fn is_lost(&self) -> bool {
        self.change.action.destroys()
            && self
                .holding(
                    &self.traits.kept_if,
                    &Knowledge::built_in().common().kept_if,
                )
                .is_none()
    }

    /// The setting in the old state that makes the destroy fail.
    pub fn protection(&self) -> Option<&Condition> {
        self.holding(
            &self.traits.protected_if,
            &Knowledge::built_in().common().protected_if,
        )
    }

    fn holding<'c>(
        &self,
        own: &'c Option<Condition>,
        common: &'c Condition,
    ) -> Option<&'c Condition> {
        own.iter()
            .chain([common])
            .find(|condition| condition.holds(&self.change.before) == Some(true))
    }

    /// Whether there is a time, or for ever, with neither the old object nor a new one.
    pub fn leaves_gap(&self) -> bool {
        self.is_lost() && self.change.action != Action::Replace(whyplan_plan::Order::CreateFirst)
    }
}
