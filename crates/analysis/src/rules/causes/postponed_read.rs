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
