//! The apply does not remove the cause, so the next plan shows the change again.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "recurring-diff",
    include_str!("recurring_diff.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    let mut attributes = review.causes.attributes(subject);
    let (confidence, explanation) = attributes.find_map(|(_, cause)| cause.recurs.as_ref())?;
    let disturbs = subject.is_replace() && (!traits.harmless || !traits.used_by.is_empty());
    let severity = if disturbs {
        Severity::Medium
    } else {
        Severity::Low
    };
    Some(Risk::new(
        RiskKind::SecondApply,
        severity,
        *confidence,
        explanation,
    ))
}
