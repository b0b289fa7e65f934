//! A data source that is read only during the apply.

use crate::rules::prelude::*;
use crate::rules::shared::deferral::Deferral;

pub const RULE: Rule = Rule::new(
    "postponed-read",
    include_str!("postponed_read.md"),
    Check::Object(check),
);

fn check(unit: &Unit<'_>, read: &Subject<'_>) -> Option<Cause> {
    if read.change.action != Action::Read {
        return None;
    }
    let deferral = Deferral::of(unit, read);
    let explanation = message!(
        "It is read only during the apply because {reason}.",
        reason = deferral.reason
    );
    let mut cause = Cause::new(CauseKind::DeferredRead, Certain, explanation).because(message!(
        "The plan lists {read} as read during the apply.",
        read
    ));
    // A read that waits for a value is in that value's story. One with `depends_on` starts its own.
    cause.group = deferral.waits_for;
    Some(cause)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const READ: &str = r#"
         # module.app.data.aws_region.current will be read during apply
         # (depends on a resource or a module with changes pending)
        <= data "aws_region" "current" {
             + name = (known after apply)
           }"#;
    const CREATE: &str = r#"
        # aws_sqs_queue.jobs will be created
        + resource "aws_sqs_queue" "jobs" {
            + name = "jobs"
          }"#;

    #[test]
    fn a_read_during_the_apply_says_what_it_waits_for() {
        assert_finds(
            &RULE,
            text(READ).and(CREATE),
            "module.app.data.aws_region.current",
            "depends on something that has a change pending",
        )
        .cause(CauseKind::DeferredRead, Certain);
    }

    #[test]
    fn a_read_during_the_plan_is_not_postponed() {
        let read = "module.app.data.aws_region.current: Read complete after 0s [id=eu-west-1]";
        assert_quiet(&RULE, text(read).and(CREATE));
    }
}
