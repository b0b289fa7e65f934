//! An address, endpoint or credential that others hold changes or goes.

use whyplan_report::kinds::{Confidence, RiskKind, Severity};

use super::{Findings, Review};

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    let traits = &subject.traits;
    if !subject.is_lost() || subject.change.deposed.is_some() {
        return;
    }
    let applies = traits.identity_if.as_ref().map_or(Some(true), |condition| {
        condition.holds(&subject.change.before)
    });
    if let Some(identity) = traits.identity.as_ref().filter(|_| applies != Some(false)) {
        let explanation = if review.is_replace() {
            format!(
                "The new {noun} does not keep {identity}. Whatever holds the old one outside this configuration must be updated."
            )
        } else {
            format!(
                "With this {noun} goes {identity}, and a new one would get another. Whatever holds it outside this configuration stops working."
            )
        };
        let confidence = if applies.is_some() {
            Confidence::Likely
        } else {
            Confidence::Possible
        };
        findings.add_for_destroy(
            review,
            RiskKind::IdentityChange,
            Severity::Medium,
            confidence,
            explanation,
        );
        findings.fix(review.avoid_replacement());
        findings.fix(review.forget_instead());
        return;
    }
    // Clients reach a store by its name.
    let renamed = subject.deltas.iter().find(|delta| {
        Some(delta.dotted.as_str()) == traits.name_attribute() && delta.sameness.is_none()
    });
    if let Some(old) = renamed
        .filter(|it| traits.holds.is_some() && it.texts().is_some())
        .and_then(|it| review.unit.brief(&it.before))
        && review.causes.main.kind != whyplan_report::kinds::CauseKind::Readdress
    {
        let explanation = format!(
            "Whatever reaches this {noun} by its old name, {old}, from outside this configuration stops working."
        );
        findings.add_for_destroy(
            review,
            RiskKind::IdentityChange,
            Severity::Medium,
            Confidence::Likely,
            explanation,
        );
    }
}
