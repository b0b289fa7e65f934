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
