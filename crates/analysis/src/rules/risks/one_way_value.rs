//! The plan lowers what can only go up.

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "one-way-value",
    include_str!("one_way_value.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    let refusal = |delta: &Delta| {
        let explanation = message!(
            "{change}, but on an existing {noun} it can only go up.",
            change = wording::describe(delta, subject.common),
            noun = traits.noun
        );
        Risk::failure(Likely, explanation).fix(fixes::keep_live_value(subject, delta))
    };
    review
        .updated()
        .filter(|delta| traits.one_way.matches(&delta.dotted) && delta.goes_down())
        .map(refusal)
        .collect()
}
