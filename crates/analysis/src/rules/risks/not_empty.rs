//! A store that can be destroyed only while it is empty.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "not-empty",
    include_str!("not_empty.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let subject = review.subject;
    let force = subject.traits.empty_unless.as_ref()?;
    if !subject.is_lost() || !subject.change.before.attribute(force).is_zero() {
        return None;
    }
    let explanation = message!(
        "Unless this {noun} is empty, its destroy is refused, because {force} is off in the state.",
        noun = subject.traits.noun,
        force
    );
    Some(Risk::failure(Possible, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_s3_bucket.logs will be destroyed
        - resource "aws_s3_bucket" "logs" {
            - force_destroy = false -> null
          }"#;

    #[test]
    fn a_bucket_without_force_destroy_must_be_empty() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_s3_bucket.logs",
            "because `force_destroy` is off",
        )
        .risk(RiskKind::ApplyFailure, Severity::Medium, Possible);
    }

    #[test]
    fn a_bucket_with_force_destroy_need_not_be() {
        assert_quiet(&RULE, text(PLAN).with("false", "true"));
    }
}
