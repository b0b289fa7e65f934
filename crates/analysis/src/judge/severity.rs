//! Rates a change: by its worst risk, but never lower than the action deserves by itself.

use whyplan_plan::{Action, Mode};
use whyplan_report::kinds::{CauseKind, Confidence, Severity};

use super::tags::OnlyTags;
use crate::findings::Risk;
use crate::rules::Review;

pub fn of(review: &Review<'_>, risks: &[Risk], only_tags: Option<OnlyTags>) -> Severity {
    let severities = risks.iter().map(|risk| risk.severity);
    let floor = match only_tags {
        Some(OnlyTags::Describing) => Severity::None,
        _ => floor(review, !risks.is_empty()),
    };
    severities.fold(floor, Severity::max)
}

fn floor(review: &Review<'_>, has_risks: bool) -> Severity {
    let (subject, traits, main) = (review.subject, &review.subject.traits, &review.causes.main);
    let is_surely_same = main.kind == CauseKind::Equivalent
        && main.confidence == Confidence::Certain
        && review.updated().next().is_none();
    match &subject.change.action {
        _ if subject.address().mode != Mode::Managed => Severity::None,
        Action::NoOp | Action::Read => Severity::None,
        Action::Unfamiliar(_) => Severity::High,
        Action::Update if is_surely_same => Severity::None,
        Action::Create if main.kind == CauseKind::Drift && traits.holds.is_some() => {
            Severity::Medium
        }
        Action::Create | Action::Update | Action::Forget => Severity::Low,
        // "Not known" is not "safe".
        Action::Replace(_) | Action::Delete if traits.guessed => Severity::Medium,
        Action::Replace(_) | Action::Delete => {
            if traits.harmless || has_risks || !subject.leaves_gap() {
                Severity::Low
            } else {
                Severity::Medium
            }
        }
    }
}
