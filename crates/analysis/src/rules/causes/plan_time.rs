//! A known value that differs in every plan.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "plan-time",
    include_str!("plan_time.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let mut calls = attribute.origin()?.impure_calls.iter();
    if !calls.any(|call| call.as_str() == "plantimestamp()") {
        return None;
    }
    floating::by_call(attribute)
}
