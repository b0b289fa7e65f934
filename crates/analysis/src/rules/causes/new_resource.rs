//! An object that is new in the configuration.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "new-resource",
    include_str!("new_resource.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if subject.change.action != Action::Create {
        return None;
    }
    let cause = Cause::new(CauseKind::Edit, Likely, "It is new in the configuration.");
    Some(cause.because("The state has no object at this address."))
}
