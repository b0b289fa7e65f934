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
        Risk::failure(Likely, explanation).fix(fixes::keep_live_value(review.unit, subject, delta))
    };
    review
        .updated()
        .filter(|delta| traits.one_way.matches(&delta.dotted) && delta.goes_down())
        .map(refusal)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_db_instance.orders will be updated in-place
        ~ resource "aws_db_instance" "orders" {
            ~ engine_version = "15.7" -> "15.4"
          }"#;

    #[test]
    fn a_lower_engine_version_is_refused() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_db_instance.orders",
            "it can only go up",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely)
        .fix(r#"engine_version = "15.7""#);
    }

    #[test]
    fn a_higher_one_is_not_although_it_sorts_lower_as_text() {
        assert_quiet(&RULE, text(PLAN).with("15.4", "15.10"));
    }
}
