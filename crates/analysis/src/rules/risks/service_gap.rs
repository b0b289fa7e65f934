//! Something that serves is absent, for a while or for good.

use crate::rules::prelude::*;
use crate::rules::shared::{create_first, destroy};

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
    Some(create_first::offer(review, risk))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_instance.web must be replaced
        -/+ resource "aws_instance" "web" {
              ~ ami = "ami-0a1b2c3d" -> "ami-0e4f5a6b" # forces replacement
            }"#;

    #[test]
    fn destroying_an_instance_first_leaves_a_gap() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "nothing serves in between",
        )
        .risk(RiskKind::Downtime, Severity::High, Likely)
        .fix("create_before_destroy = true");
    }

    #[test]
    fn creating_the_new_one_first_leaves_none() {
        assert_quiet(&RULE, text(PLAN).with("-/+", "+/-"));
    }
}
