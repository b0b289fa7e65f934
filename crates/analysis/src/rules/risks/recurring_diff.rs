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

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_instance.web must be replaced
        -/+ resource "aws_instance" "web" {
              ~ user_data = "echo 2025-03-01T09:30:00Z" -> (known after apply) # forces replacement
            }"#;

    #[test]
    fn a_timestamp_replaces_the_instance_in_every_run() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "the next plan shows this change again",
        )
        .risk(RiskKind::SecondApply, Severity::Medium, Likely);
    }

    #[test]
    fn an_edit_settles() {
        let plan = text(PLAN).with("(known after apply)", r#""echo ready""#);
        assert_quiet(&RULE, plan);
    }
}
