//! Something that serves is absent, for a while or for good.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "service-gap",
    include_str!("service_gap.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, noun) = (review.subject, &review.subject.traits.noun);
    // A deposed object has its successor already.
    if !subject.traits.serves || !subject.leaves_gap() || subject.is_deposed() {
        return None;
    }
    let (confidence, explanation) = match subject.change.action {
        Action::Replace(Order::NotStated) => (
            Possible,
            message!(
                "The input does not say whether the new {noun} is created first. If not, nothing \
                 serves in between.",
                noun
            ),
        ),
        Action::Replace(_) => (
            Likely,
            message!(
                "The old {noun} is destroyed before the new one is created, so nothing serves in \
                 between.",
                noun
            ),
        ),
        _ => (
            Likely,
            message!(
                "This {noun} stops serving. Whatever still uses it fails.",
                noun
            ),
        ),
    };
    let risk = Risk::new(RiskKind::Downtime, Severity::High, confidence, explanation).by_traits();
    if !subject.is_replace() {
        return Some(risk.fix(destroy::forget_instead(review)));
    }
    let risk = risk.fix(destroy::avoid_replacement(review));
    // A new, empty store is no stand-in for the old one.
    if subject.traits.holds.is_some() {
        return Some(risk);
    }
    Some(risk.fix(destroy::create_first(review)))
}
