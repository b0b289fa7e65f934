//! A permission, rule or route goes, for good or for a while.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "removed-grant",
    include_str!("removed_grant.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let subject = review.subject;
    let grants = destroy::lost_grant(subject)?;
    if !subject.leaves_gap() {
        return None;
    }
    let mut severity = Severity::Medium;
    let mut explanation = message!("Removes {grants}.", grants);
    if subject.is_replace() {
        let noun = &subject.traits.noun;
        explanation = message!(
            "Removes {grants} until the new {noun} is in place.",
            grants,
            noun
        );
        // Where what it attaches to is replaced as well, the gap is that change's, not this one's.
        if review.causes.main.kind == CauseKind::Cascade {
            severity = Severity::Low;
        }
    }
    Some(Risk::new(RiskKind::AccessLoss, severity, Likely, explanation).by_traits())
}
