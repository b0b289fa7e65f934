//! An object is moved, imported or forgotten, and stays as it is.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "state-only",
    include_str!("state_only.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    let explanation = match (&subject.change.action, &subject.change.moved_from) {
        (Action::Forget, _) => message!(
            "Terraform stops managing it, as the configuration asks. The object itself stays."
        ),
        (Action::NoOp, Some(old)) => {
            message!(
                "It moves from {old} in the state. The object itself stays as it is.",
                old
            )
        }
        (Action::NoOp, None) => {
            message!("An `import` block adopts an existing object, which stays as it is.")
        }
        _ => return None,
    };
    Some(Cause::stated(CauseKind::Edit, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_sqs_queue.jobs has moved to aws_sqs_queue.tasks
          resource "aws_sqs_queue" "tasks" {
              name = "jobs"
          }"#;

    #[test]
    fn a_move_leaves_the_object_as_it_is() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.tasks",
            "moves from `aws_sqs_queue.jobs`",
        )
        .cause(CauseKind::Edit, Certain);
    }

    #[test]
    fn a_move_with_an_update_does_not() {
        let moved = r#"
            # aws_sqs_queue.tasks will be updated in-place
            # (moved from aws_sqs_queue.jobs)
            ~ resource "aws_sqs_queue" "tasks" {
                ~ delay_seconds = 30 -> 120
                  name          = "jobs"
              }"#;
        assert_quiet(&RULE, text(moved));
    }
}
