//! Something that serves is absent for a while, or restarts.

use whyplan_plan::{Action, Order};
use whyplan_report::kinds::{Confidence, RiskKind, Severity};
use whyplan_report::prose::list;

use super::{Findings, Review};

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    if subject.change.action == Action::Update {
        let restarting: Vec<_> = review
            .causes
            .substantial(subject)
            .filter(|it| subject.traits.restarts.matches(&it.dotted) && !it.is_between_zeros())
            .collect();
        if !restarting.is_empty() {
            let names = list(restarting.iter().map(|delta| review.unit.name(delta)), 3);
            let is_sure = restarting.iter().any(|delta| !delta.after.has_unknown());
            let explanation = format!(
                "The plan says \"in place\", but a change of {names} restarts this {noun}, and it does not serve meanwhile."
            );
            findings.add(
                RiskKind::Downtime,
                Severity::Medium,
                if is_sure {
                    Confidence::Likely
                } else {
                    Confidence::Possible
                },
                explanation,
            );
        }
        return;
    }
    // A deposed object has its successor already.
    if !subject.traits.serves || !subject.leaves_gap() || subject.change.deposed.is_some() {
        return;
    }
    if review.is_replace() {
        let (confidence, explanation) = if subject.change.action
            == Action::Replace(Order::NotStated)
        {
            (
                Confidence::Possible,
                format!(
                    "The input does not say whether the new {noun} is created first. If not, nothing serves in between."
                ),
            )
        } else {
            (
                Confidence::Likely,
                format!(
                    "The old {noun} is destroyed before the new one is created, so nothing serves in between."
                ),
            )
        };
        findings.add_for_destroy(
            review,
            RiskKind::Downtime,
            Severity::High,
            confidence,
            explanation,
        );
        findings.fix(review.avoid_replacement());
        if subject.traits.holds.is_none() {
            findings.fix(review.create_first());
        }
    } else {
        let explanation = format!("This {noun} stops serving. Whatever still uses it fails.");
        findings.add_for_destroy(
            review,
            RiskKind::Downtime,
            Severity::High,
            Confidence::Likely,
            explanation,
        );
        findings.fix(review.forget_instead());
    }
}
