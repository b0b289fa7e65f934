//! An argument that is not set, and that then follows something which moves.

use crate::rules::prelude::*;
use crate::rules::shared::{floating, wording};

pub const RULE: Rule = Rule::new(
    "floating-default",
    include_str!("floating_default.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let name = attribute.delta;
    if name.texts().is_none() || !matches!(attribute.configured, Configured::NotSet) {
        return None;
    }
    let mover = attribute.subject.traits.floats.get(&name.dotted)?;
    let explanation = message!(
        "{what}. The configuration does not set it, so it follows {mover}.",
        what = wording::what(attribute),
        mover
    );
    let cause = floating::moving(attribute, Likely, explanation, mover);
    Some(cause.because(message!("The configuration has no {name}.", name)))
}
