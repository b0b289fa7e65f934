//! An unknown value whose argument refers to nothing unknown can only come from a function such as
//! `timestamp()`.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "impure-function",
    include_str!("impure_function.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if let Some(cause) = floating::by_call(attribute) {
        return Some(cause);
    }
    let origin = attribute.origin()?;
    if origin.is_literal || !origin.dead_ends.is_empty() {
        return None;
    }
    // A provider may also turn a configured value unknown, so ask for one more sign.
    let refers_to_nothing =
        origin.sources.is_empty() && origin.variables.is_empty() && !origin.by_key;
    let function = match floating::function_by_shape(attribute.delta) {
        Some(function) => function,
        None if refers_to_nothing => "a function such as `timestamp()` or `uuid()`",
        None => return None,
    };
    let evidence = "The value is unknown although its expression refers to nothing that changes.";
    Some(floating::every_run(attribute, function, Likely).because(evidence))
}
