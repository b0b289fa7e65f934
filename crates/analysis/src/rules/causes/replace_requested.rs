//! The plan was made with `-replace`.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "replace-requested",
    include_str!("replace_requested.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if !subject.is_replace() || subject.change.reason != Some(Reason::Requested) {
        return None;
    }
    let explanation = "The plan was made with `-replace` for this address.";
    Some(
        Cause::stated(CauseKind::Forced, explanation).fix(Fix::command(
            "Plan again without `-replace`, if it was not meant",
            &[&"plan", &"-out=tfplan"],
            "The object stays as it is.",
        )),
    )
}
