//! An update that the cloud accepts and disregards.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "never-applied",
    include_str!("never_applied.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let never_applies = &review.subject.traits.never_applies;
    let (name, reason) = review
        .updated()
        .find_map(|delta| Some((delta, never_applies.get(&delta.dotted)?)))?;
    let explanation = message!(
        "The change of {name} has no effect, because {reason}. Every later plan shows it again.",
        name,
        reason
    );
    Some(Risk::new(
        RiskKind::SecondApply,
        Severity::Medium,
        Likely,
        explanation,
    ))
}
