//! What each change puts at risk, judged from its values. Each kind has a file.

mod access_loss;
mod apply_failure;
mod data_loss;
mod downtime;
mod identity_change;
mod rollback;
mod second_apply;
mod version_loss;

use whyplan_plan::{Action, Mode};
use whyplan_report::kinds::{Confidence, RiskKind, Severity};
use whyplan_report::model::{Fix, Risk};

use crate::causes::Causes;
use crate::fixes;
use crate::unit::{Subject, Unit};

const RULES: &[fn(&Review<'_, '_>, &mut Findings)] = &[
    data_loss::check,
    downtime::check,
    apply_failure::check,
    access_loss::check,
    identity_change::check,
    version_loss::check,
    rollback::check,
    second_apply::check,
];

/// One change and its causes, as a rule sees them.
pub struct Review<'r, 'a> {
    pub unit: &'r Unit<'a>,
    pub subject: &'r Subject<'r>,
    pub causes: &'r Causes,
    /// The changes that have an attribute which follows this one.
    pub followers: &'r [usize],
}

#[derive(Default)]
pub struct Findings {
    pub risks: Vec<Risk>,
    pub fixes: Vec<Fix>,
}

pub fn find(review: &Review<'_, '_>) -> Findings {
    let mut findings = Findings::default();
    if review.subject.address().mode == Mode::Managed {
        RULES.iter().for_each(|rule| rule(review, &mut findings));
    }
    findings
        .risks
        .sort_by_key(|risk| (std::cmp::Reverse(risk.severity), risk.kind));
    findings
}

impl Findings {
    fn add(
        &mut self,
        kind: RiskKind,
        severity: Severity,
        confidence: Confidence,
        explanation: String,
    ) {
        self.risks.push(Risk {
            rule: None,
            kind,
            confidence,
            severity,
            explanation,
            accepted: None,
        });
    }

    /// A risk that the type's traits give a destroy: capped where they say so, and marked where they are guessed.
    fn add_for_destroy(
        &mut self,
        review: &Review<'_, '_>,
        kind: RiskKind,
        severity: Severity,
        confidence: Confidence,
        mut explanation: String,
    ) {
        let traits = &review.subject.traits;
        if traits.guessed {
            explanation += " This is a guess from the type's name and attributes: whyplan has no facts about it.";
            return self.add(
                kind,
                severity.min(if kind == RiskKind::DataLoss {
                    Severity::High
                } else {
                    Severity::Medium
                }),
                Confidence::Possible,
                explanation,
            );
        }
        if let Some(note) = traits
            .destroy_note
            .as_ref()
            .filter(|_| self.risks.is_empty())
        {
            explanation = format!("{explanation} {note}");
        }
        self.add(
            kind,
            traits.at_most.map_or(severity, |most| most.min(severity)),
            confidence,
            explanation,
        );
    }

    fn fix(&mut self, fix: impl Into<Option<Fix>>) {
        self.fixes.extend(
            fix.into()
                .filter(|fix| !self.fixes.iter().any(|earlier| earlier.code == fix.code)),
        );
    }
}

impl Review<'_, '_> {
    fn noun(&self) -> &str {
        &self.subject.traits.noun
    }

    fn is_replace(&self) -> bool {
        self.subject.change.action.is_replace()
    }

    fn edit(&self, title: impl Into<String>, body: &str, cost: &str) -> Fix {
        let source = self
            .unit
            .knowledge
            .docs(&self.subject.address().resource_type);
        Fix {
            source,
            ..fixes::in_resource(self.unit, self.subject, title, body, cost)
        }
    }

    /// Takes back the edit that forces a replacement. Other causes bring fixes of their own.
    fn avoid_replacement(&self) -> Option<Fix> {
        let mut forcing = self.subject.deltas.iter().filter(|delta| delta.forces);
        let delta = forcing.next().filter(|_| {
            self.causes.main.kind == whyplan_report::kinds::CauseKind::Edit
                && forcing.next().is_none()
        })?;
        let (name, noun) = (self.unit.name(delta), self.noun());
        let cost = format!(
            "The {noun} stays as it is. To change {name} safely, add a second one, move over to it, and remove this one last."
        );
        fixes::keep_value(
            self.unit,
            self.subject,
            delta,
            format!("Keep the {noun}: leave {name} as it was"),
            &cost,
        )
    }

    /// Drops the object from the state and leaves it in the cloud.
    fn forget_instead(&self) -> Option<Fix> {
        let (subject, noun) = (self.subject, self.noun());
        let is_plain_delete = subject.change.action == Action::Delete
            && subject.change.deposed.is_none()
            && self.causes.main.fixes.is_empty();
        if !is_plain_delete {
            return None;
        }
        let (title, cost) = (
            format!("Keep the {noun} and stop managing it"),
            "It stays, and is still billed, with nothing to manage it.",
        );
        let is_block_gone = subject.change.reason == Some(whyplan_plan::Reason::NoResourceConfig);
        Some(if is_block_gone {
            let body = format!(
                "from = {}\n{}",
                subject.address().block(),
                fixes::block("lifecycle", "destroy = false")
            );
            fixes::hcl(
                title,
                fixes::block("removed", &body),
                format!("{cost} It needs Terraform 1.7; before that, use `terraform state rm`."),
            )
        } else {
            fixes::command(
                title,
                &["terraform", "state", "rm", &subject.address().canonical()],
                cost,
            )
        })
    }

    fn create_first(&self) -> Fix {
        let traits = &self.subject.traits;
        let cost = match traits.name_attribute().filter(|name| apply_failure::keeps(self.subject, name)) {
            Some(name) => format!("Both exist for a while, so the new one needs another `{name}`."),
            None => {
                "Both exist for a while. The setting spreads to everything that this resource depends on."
                    .into()
            }
        };
        self.edit(
            format!("Create the new {} before the old one goes", self.noun()),
            &fixes::block("lifecycle", "create_before_destroy = true"),
            &cost,
        )
    }
}
