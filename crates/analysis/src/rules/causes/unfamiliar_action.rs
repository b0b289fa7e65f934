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
