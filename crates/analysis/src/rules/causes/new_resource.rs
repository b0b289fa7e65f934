//! An object that is new in the configuration.

use crate::rules::prelude::*;
use crate::rules::shared::configured;

pub const RULE: Rule = Rule::new(
    "new-resource",
    include_str!("new_resource.md"),
    Check::Object(check),
);

fn check<'a>(unit: &Unit<'a>, subject: &Subject<'a>) -> Option<Cause> {
    if subject.change.action != Action::Create {
        return None;
    }
    let cause = Cause::new(CauseKind::Edit, Likely, "It is new in the configuration.");
    let cause = cause.because("The state has no object at this address.");
    let otherwise = message!(
        "No edited line adds it. Either an earlier edit was merged and never applied, or the \
         object has left the state, or this is another workspace than you think."
    );
    Some(configured::comes_or_goes(unit, subject, cause, otherwise))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_sqs_queue.jobs will be created
        + resource "aws_sqs_queue" "jobs" {
            + name = "jobs"
          }"#;

    #[test]
    fn a_create_is_an_edit() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "new in the configuration",
        )
        .cause(CauseKind::Edit, Likely);
    }

    #[test]
    fn an_object_that_the_state_had_is_not_new() {
        let refresh = "aws_sqs_queue.jobs: Refreshing state... [id=jobs]";
        assert_quiet(&RULE, text(refresh).and(PLAN));
    }
}
