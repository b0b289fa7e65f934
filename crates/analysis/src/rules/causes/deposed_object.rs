//! The old object of a replacement that did not finish is cleared away.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "deposed-object",
    include_str!("deposed_object.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if subject.change.action != Action::Delete || !subject.is_deposed() {
        return None;
    }
    Some(Cause::stated(
        CauseKind::Forced,
        "It is the old object of an earlier replacement that did not finish, and this plan clears \
         it away.",
    ))
}
