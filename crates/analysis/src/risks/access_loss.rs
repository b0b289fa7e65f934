//! A permission, rule or route goes, for good or for a while.

use whyplan_plan::{Action, Order, Step, Value};
use whyplan_report::kinds::{CauseKind, Confidence, RiskKind, Severity};
use whyplan_report::prose::list;

use super::{Findings, Review};
use crate::diff::{self, Delta};

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    if subject.change.action == Action::Update {
        let narrowing = review
            .causes
            .substantial(subject)
            .filter(|it| subject.traits.grant_lists.matches(&it.dotted) && removes_something(it));
        let names = list(narrowing.map(|delta| review.unit.name(delta)), 3);
        if !names.is_empty() {
            let explanation = format!(
                "This {noun} loses an entry of {names}. Whatever relies on that entry is refused afterwards."
            );
            findings.add(
                RiskKind::AccessLoss,
                Severity::Medium,
                Confidence::Possible,
                explanation,
            );
        }
        return;
    }
    let Some(grants) = subject
        .traits
        .grants
        .as_ref()
        .filter(|_| subject.is_lost() && subject.change.deposed.is_none())
    else {
        return;
    };
    // A rule that denies takes no access with it.
    if subject
        .traits
        .grants_if
        .as_ref()
        .is_some_and(|condition| condition.holds(&subject.change.before) == Some(false))
    {
        return;
    }
    if undoes_itself(review) {
        let explanation = format!(
            "If the unknown value turns out the same, the new {noun} is the old one, and destroying the old one last removes {grants}."
        );
        findings.add_for_destroy(
            review,
            RiskKind::AccessLoss,
            Severity::High,
            Confidence::Likely,
            explanation,
        );
    } else if !review.is_replace() {
        findings.add_for_destroy(
            review,
            RiskKind::AccessLoss,
            Severity::Medium,
            Confidence::Likely,
            format!("Removes {grants}."),
        );
    } else if subject.leaves_gap() {
        // Where what it attaches to is replaced as well, the gap is that change's, not this one's.
        let severity = if review.causes.main.kind == CauseKind::Cascade {
            Severity::Low
        } else {
            Severity::Medium
        };
        let explanation = format!("Removes {grants} until the new {noun} is in place.");
        findings.add_for_destroy(
            review,
            RiskKind::AccessLoss,
            severity,
            Confidence::Likely,
            explanation,
        );
    }
}

/// An attachment has no identity of its own, so creating it again and then destroying the old one detaches.
pub(super) fn undoes_itself(review: &Review<'_, '_>) -> bool {
    let subject = review.subject;
    subject.traits.attachment
        && subject.change.action == Action::Replace(Order::CreateFirst)
        && matches!(
            review.causes.main.kind,
            CauseKind::DeferredRead | CauseKind::Forced | CauseKind::Equivalent
        )
}

fn removes_something(delta: &Delta) -> bool {
    let is_removal =
        |delta: &Delta| delta.after.is_null() && matches!(delta.path.last(), Some(Step::Index(_)));
    let Some((old, new)) =
        crate::content::document(&delta.before).zip(crate::content::document(&delta.after))
    else {
        return is_removal(delta);
    };
    // A policy may write one element as a string, and a removed denial takes nothing away.
    let is_gone = |part: &Delta| {
        let is_denial = old
            .value
            .at(&part.old_path[..part.old_path.len().min(2)])
            .attribute("Effect")
            .as_str()
            == Some("Deny");
        let is_kept = |item: &Value| part.after.same_as(item) || part.after.items().contains(item);
        let shrinks = part.after.as_str().is_some() && !part.before.items().iter().all(is_kept);
        !is_denial && !part.dotted.contains("Condition") && (is_removal(part) || shrinks)
    };
    diff::pairs(&old.value, &new.value).iter().any(is_gone)
}
