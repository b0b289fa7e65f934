//! A tainted object is replaced.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new("tainted", include_str!("tainted.md"), Check::Object(check));

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if !subject.is_replace() || subject.change.reason != Some(Reason::Tainted) {
        return None;
    }
    let explanation = message!(
        "It is tainted: its creation failed part of the way, or someone ran {taint}.",
        taint = Command("taint")
    );
    Some(
        Cause::stated(CauseKind::Forced, explanation).fix(Fix::command(
            "Clear the taint, if the object works",
            &[&"untaint", subject],
            "Whatever failed when it was created, such as a provisioner, is not run again.",
        )),
    )
}
