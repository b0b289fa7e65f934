//! An action from a later release of Terraform.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "unfamiliar-action",
    include_str!("unfamiliar_action.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    let explanation = message!(
        "The plan's action is {action}, which this release of whyplan does not know. Read \
         Terraform's own output for it.",
        action = Name::of_action(&subject.change.action)?
    );
    let evidence = "The action is not one of format 1.2.";
    Some(Cause::new(CauseKind::Unknown, Possible, explanation).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn action(name: &'static str) -> Plan {
        let queue = Resource::new("aws_sqs_queue.jobs", json!({"delay_seconds": 30}));
        json([queue.updates("delay_seconds", 120).actions(&[name])])
    }

    #[test]
    fn an_unfamiliar_action_is_named() {
        assert_finds(
            &RULE,
            action("archive"),
            "aws_sqs_queue.jobs",
            "The plan's action is `archive`",
        )
        .cause(CauseKind::Unknown, Possible);
    }

    #[test]
    fn an_update_is_familiar() {
        assert_quiet(&RULE, action("update"));
    }
}
