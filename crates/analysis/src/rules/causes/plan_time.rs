//! A known value that differs in every plan.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "plan-time",
    include_str!("plan_time.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let mut calls = attribute.origin()?.impure_calls.iter();
    if !calls.any(|call| call.as_str() == "plantimestamp()") {
        return None;
    }
    floating::by_call(attribute)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn described_by(expression: &str) -> Plan {
        let source = format!(r#"resource "aws_iam_role" "app" {{ description = {expression} }}"#);
        let times = ["2025-03-01T09:30:00Z", "2025-03-02T11:00:00Z"];
        saved(&source, "aws_iam_role.app", "description", times)
    }

    #[test]
    fn a_call_of_plantimestamp_changes_in_every_run() {
        assert_finds(
            &RULE,
            described_by("plantimestamp()"),
            "aws_iam_role.app",
            "uses `plantimestamp()`",
        )
        .cause(CauseKind::FloatingInput, Certain)
        .fix("ignore_changes = [description]");
    }

    #[test]
    fn the_same_time_from_a_file_does_not() {
        let plan = described_by(r#"file("released.txt")"#);
        assert_quiet(&RULE, plan);
    }
}
