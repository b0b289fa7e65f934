//! Why each change is in the plan. Causes are found for each attribute, and a change takes the
//! cause of the attribute that matters most. Each rule has a file.

mod cascade;
mod defect;
mod deferred_read;
mod drift;
mod edit;
mod equivalent;
mod floating_input;
mod late_counter;
mod provider_default;
mod readdress;
mod roots;
mod two_owners;
mod whole_object;

use whyplan_plan::Action;
use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::model::{Fix, VersionNote};

pub use self::roots::{Chain, chains};
use crate::diff::Delta;
use crate::graph::{Configured, Origin};
use crate::unit::{Subject, Unit};

/// Past this many attributes of one change, the others are shown but not explained.
const MAX_EXPLAINED: usize = 100;

/// The first rule that has an answer gives the cause.
const FOR_KNOWN_VALUES: &[Rule] = &[
    equivalent::explain,
    two_owners::explain,
    drift::recorded,
    cascade::known_value,
    late_counter::explain,
    floating_input::from_plan_time,
    floating_input::from_lookup,
    drift::by_sign,
    floating_input::by_sign,
    provider_default::explain,
    edit::explain,
];
const FOR_UNKNOWN_VALUES: &[Rule] = &[
    cascade::by_reference,
    floating_input::from_function,
    cascade::by_identifier,
    deferred_read::by_name,
    cascade::by_weak_sign,
    floating_input::by_old_shape,
    edit::untraced,
];

type Rule = fn(&Attribute<'_, '_>) -> Option<Finding>;

/// One changed attribute, as a rule sees it.
pub struct Attribute<'r, 'a> {
    pub unit: &'r Unit<'a>,
    pub subject: &'r Subject<'r>,
    pub delta: &'r Delta,
    pub configured: Configured,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub kind: CauseKind,
    pub confidence: Confidence,
    pub explanation: String,
    pub evidence: Vec<String>,
    pub follows: Option<Follows>,
    pub fixes: Vec<Fix>,
    pub version: Option<VersionNote>,
    /// Why the next plan will show it again.
    pub recurs: Option<(Confidence, String)>,
    /// The change takes something live back to an earlier state; by whom it had been moved.
    pub undoes: Option<String>,
    /// Changes with the same group belong to one story although neither follows the other.
    pub group: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Follows {
    Change(usize),
    /// Something that is no change in this plan, such as a data source.
    Source(String),
}

/// What became of one delta.
#[derive(Debug)]
pub enum Role {
    Explained(Box<Finding>),
    Unexplained,
    /// The provider computes it afresh, or it repeats another attribute.
    Minor,
}

#[derive(Debug)]
pub struct Causes {
    pub main: Finding,
    /// The delta that `main` is about.
    pub delta: Option<usize>,
    /// One for each of the subject's deltas.
    pub roles: Vec<Role>,
}

pub fn find(unit: &Unit<'_>) -> Vec<Causes> {
    let mut all: Vec<Causes> = unit
        .subjects
        .iter()
        .map(|subject| explain(unit, subject))
        .collect();
    readdress::revise(unit, &mut all);
    all
}

fn explain(unit: &Unit<'_>, subject: &Subject<'_>) -> Causes {
    let has_two_sides = !subject.change.before.is_null()
        && !subject.change.after.is_null()
        && subject.change.action != Action::Read;
    let mut explained = 0;
    let role = |delta: &Delta| {
        if !has_two_sides {
            return if delta.after.is_unknown() || (delta.before.is_zero() && delta.after.is_zero())
            {
                Role::Minor
            } else {
                Role::Unexplained
            };
        }
        if explained >= MAX_EXPLAINED {
            return Role::Unexplained;
        }
        let role = Attribute {
            unit,
            subject,
            delta,
            configured: unit.graph.configured(subject, delta),
        }
        .role();
        explained += usize::from(matches!(role, Role::Explained(_)));
        role
    };
    let roles: Vec<Role> = subject.deltas.iter().map(role).collect();
    if let Some(main) = whole_object::explain(unit, subject) {
        return Causes {
            main,
            delta: None,
            roles,
        };
    }
    let findings = roles
        .iter()
        .enumerate()
        .filter_map(|(index, role)| Some((index, role.finding()?)));
    match findings
        .rev()
        .max_by_key(|(index, finding)| weight(unit, subject, &subject.deltas[*index], finding))
    {
        Some((index, finding)) => Causes {
            main: finding.clone(),
            delta: Some(index),
            roles,
        },
        None => Causes {
            main: whole_object::unexplained(unit, subject),
            delta: None,
            roles,
        },
    }
}

/// How much an attribute matters: what forces, then what disturbs, then what surprises.
fn weight(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    delta: &Delta,
    finding: &Finding,
) -> impl Ord + use<> {
    let surprise = match finding.kind {
        CauseKind::ProviderBug => 7,
        CauseKind::DeferredRead
        | CauseKind::FloatingInput
        | CauseKind::Drift
        | CauseKind::Cascade => {
            if finding.confidence == Confidence::Possible {
                3
            } else {
                6
            }
        }
        CauseKind::Edit | CauseKind::Readdress | CauseKind::Forced => 4,
        CauseKind::Unknown | CauseKind::Unfamiliar(_) => 2,
        CauseKind::ProviderDefault => 1,
        CauseKind::Equivalent => 0,
    };
    let disturbs = subject.traits.restarts.matches(&delta.dotted)
        || subject.traits.one_way.matches(&delta.dotted);
    (
        delta.forces,
        finding.kind != CauseKind::Equivalent,
        !delta.is_between_zeros(),
        disturbs,
        !unit.is_label(delta),
        surprise,
        finding.confidence,
    )
}

impl Attribute<'_, '_> {
    fn role(&self) -> Role {
        if !self.delta.forces && self.is_minor() {
            return Role::Minor;
        }
        let is_unknown = self.delta.after.has_unknown();
        // A new object does not inherit what the old one had picked up, and a plan shows that as removals.
        let is_left_behind = self.subject.change.action.is_replace()
            && !self.delta.forces
            && self.delta.after.is_empty();
        if is_left_behind && self.subject.change.replace_paths.is_some() {
            return Role::Unexplained;
        }
        let rules = if is_unknown {
            FOR_UNKNOWN_VALUES
        } else {
            FOR_KNOWN_VALUES
        };
        match rules.iter().find_map(|rule| rule(self)) {
            Some(finding) => Role::Explained(Box::new(defect::revise(self, finding))),
            None => Role::Minor,
        }
    }

    fn is_minor(&self) -> bool {
        let (subject, delta) = (self.subject, self.delta);
        let change = subject.change;
        if let Some(original) = self.unit.common.mirrors.get(delta.path.top()) {
            let is_changed_too =
                |other: &Delta| other.path.top() == original && other.path[1..] == delta.path[1..];
            return delta.after.is_unknown()
                || delta.is_between_zeros()
                || subject.deltas.iter().take(1000).any(is_changed_too);
        }
        if subject
            .counter_delta()
            .is_some_and(|counter| std::ptr::eq(counter, delta))
            && (delta.after.is_unknown() || delta.after.is_zero())
        {
            return true;
        }
        if delta.after.is_unknown() {
            return match self.configured {
                Configured::NotSet => true,
                Configured::NotShown => {
                    change.action.is_replace() && change.replace_paths.is_some()
                }
                Configured::Set(_) => false,
            };
        }
        let is_substantial = |other: &Delta| {
            !other.is_between_zeros() && (other.forces || !other.after.is_unknown())
        };
        delta.is_between_zeros()
            && (change.action.is_replace() || subject.deltas.iter().any(is_substantial))
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.configured.origin()
    }

    /// The attribute, for a sentence.
    pub fn name(&self) -> String {
        self.unit.name(self.delta)
    }

    /// What happens to it, and whether that forces the replacement.
    pub fn what(&self) -> String {
        let forces = if self.delta.forces {
            ", which forces the replacement"
        } else {
            ""
        };
        format!("{}{forces}", self.unit.describe(self.delta))
    }

    pub fn ignore_fix(&self, cost: &str) -> Fix {
        crate::fixes::ignore_changes(self.unit, self.subject, self.delta, cost)
    }

    pub fn keep_fix(&self, title: String, cost: &str) -> Option<Fix> {
        crate::fixes::keep_value(self.unit, self.subject, self.delta, title, cost)
    }

    pub fn version_note(
        &self,
        kind: whyplan_report::kinds::VersionKind,
        recurs: bool,
        explanation: String,
    ) -> VersionNote {
        let (from, to) = (
            self.unit.bare(&self.delta.before),
            self.unit.bare(&self.delta.after),
        );
        VersionNote {
            rule: None,
            attribute: self.unit.secrets.mask(&self.delta.label).into_owned(),
            kind,
            from,
            to,
            recurs,
            explanation,
        }
    }

    /// Where the argument is set, if the input has the source.
    pub fn location(&self) -> Option<String> {
        let location = self.origin()?.location.as_ref()?;
        Some(format!(
            "It is set in {}, line {}.",
            whyplan_report::prose::code(&location.file),
            location.line
        ))
    }
}

impl Finding {
    pub fn new(kind: CauseKind, confidence: Confidence, explanation: String) -> Self {
        let (evidence, fixes) = (Vec::new(), Vec::new());
        Self {
            kind,
            confidence,
            explanation,
            evidence,
            follows: None,
            fixes,
            version: None,
            recurs: None,
            undoes: None,
            group: None,
        }
    }

    pub fn because(mut self, evidence: impl Into<Option<String>>) -> Self {
        self.evidence.extend(evidence.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }

    pub fn following(mut self, follows: Follows) -> Self {
        self.follows = Some(follows);
        self
    }
}

impl Role {
    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Self::Explained(finding) => Some(finding),
            Self::Unexplained | Self::Minor => None,
        }
    }
}

impl Causes {
    /// Each explained attribute of `subject` with its finding.
    pub fn attributes<'a>(
        &'a self,
        subject: &'a Subject<'_>,
    ) -> impl Iterator<Item = (&'a Delta, &'a Finding)> {
        subject
            .deltas
            .iter()
            .zip(&self.roles)
            .filter_map(|(delta, role)| Some((delta, role.finding()?)))
    }

    /// The attributes whose meaning changes.
    pub fn substantial<'a>(&'a self, subject: &'a Subject<'_>) -> impl Iterator<Item = &'a Delta> {
        let shown = subject
            .deltas
            .iter()
            .zip(&self.roles)
            .filter(|(_, role)| !matches!(role, Role::Minor));
        shown
            .map(|(delta, _)| delta)
            .filter(|delta| delta.sameness.is_none())
    }
}
