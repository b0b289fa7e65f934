//! The input itself holds an error about the change.

use crate::message::excerpt;
use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "stated-error",
    include_str!("stated_error.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let error = destroy::error_about(review)?;
    if destroy::is_prevented(review) {
        return None;
    }
    let summary = excerpt(&error.summary);
    let explanation = message!("The input holds an error about it: {summary}.", summary);
    Some(Risk::failure(Likely, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_sqs_queue.jobs will be updated in-place
          ~ resource "aws_sqs_queue" "jobs" {
              ~ visibility_timeout_seconds = 30 -> 120
            }
        ╷
        │ Error: Invalid value for visibility_timeout_seconds
        │
        │   with aws_sqs_queue.jobs,
        │   on main.tf line 3, in resource "aws_sqs_queue" "jobs":
        ╵"#;

    #[test]
    fn an_error_about_a_change_is_quoted() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "Invalid value for visibility_timeout_seconds",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely);
    }

    #[test]
    fn a_warning_does_not_count() {
        let plan = text(PLAN).with("Error:", "Warning:");
        assert_quiet(&RULE, plan);
    }
}
