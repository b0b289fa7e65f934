//! Where the input shows no expression, an old value that an impure function would have made.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "generated-value",
    include_str!("generated_value.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let delta = attribute.delta;
    // A provider's own timestamp looks the same, but is not an entry of a map.
    let is_input = delta.forces || attribute.origin().is_some() || delta.path.len() > 1;
    if !is_input || !attribute.is_untraced() {
        return None;
    }
    let function = floating::function_by_shape(delta)?;
    let evidence = message!(
        "The old value looks like a result of {function}, and no other change supplies it.",
        function
    );
    Some(floating::every_run(attribute, function, Likely).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_sqs_queue.jobs will be updated in-place
        ~ resource "aws_sqs_queue" "jobs" {
            ~ tags = {
                ~ "Created" = "2025-03-01T09:30:00Z" -> (known after apply)
              }
          }"#;

    #[test]
    fn an_unknown_tag_that_was_a_time_comes_from_timestamp() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "uses `timestamp()`",
        )
        .cause(CauseKind::FloatingInput, Likely)
        .fix(r#"ignore_changes = [tags["Created"]]"#);
    }

    #[test]
    fn an_unknown_tag_that_was_a_word_does_not() {
        let plan = text(PLAN).with("2025-03-01T09:30:00Z", "yesterday");
        assert_quiet(&RULE, plan);
    }
}
