//! An unknown value that matters and that nothing explains.

use crate::rules::prelude::*;
use crate::rules::shared::wording;

pub const RULE: Rule = Rule::new(
    "untraced-unknown",
    include_str!("untraced_unknown.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let is_computed = matches!(attribute.configured, Configured::NotSet) && !attribute.delta.forces;
    if is_computed || !attribute.needs_a_cause() {
        return None;
    }
    let why = match &attribute.configured {
        Configured::Set(origin) if !origin.dead_ends.is_empty() => message!(
            "It comes from {locals}, which plan JSON leaves out; the saved plan (`-out`) would \
             show it.",
            locals = list(&origin.dead_ends, 3)
        ),
        Configured::Set(_) | Configured::NotSet => {
            message!("It refers to nothing that changes, so the provider itself makes it unknown.")
        }
        Configured::NotShown => {
            message!("The input does not show what it refers to; the saved plan (`-out`) would.")
        }
    };
    let explanation = message!("{what}. {why}", what = wording::what(attribute), why);
    let evidence = "No other change in the plan accounts for the old value.";
    Some(Cause::new(CauseKind::Unknown, Possible, explanation).because(evidence))
}
