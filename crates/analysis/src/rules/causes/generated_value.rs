//! Where the input shows no expression, an old value that an impure function would have made.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "generated-value",
    include_str!("generated_value.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let delta = attribute.delta;
    // A provider's own timestamp looks the same, but is not an entry of a map.
    let is_input = delta.forces || attribute.origin().is_some() || delta.path.len() > 1;
    if !is_input || !attribute.is_untraced() {
        return None;
    }
    let function = floating::function_by_shape(delta)?;
    let evidence = message!(
        "The old value looks like a result of {function}, and no other change supplies it.",
        function
    );
    Some(floating::every_run(attribute, function, Likely).because(evidence))
}
