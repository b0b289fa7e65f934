//! An unknown value that used to be another changing resource's id.

use crate::rules::prelude::*;
use crate::rules::shared::cascade;

pub const RULE: Rule = Rule::new(
    "shared-identifier",
    include_str!("shared_identifier.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if !attribute.configured.is_opaque() {
        return None;
    }
    let echoes = cascade::plausible_echoes(attribute);
    let echo = echoes.iter().find(|echo| echo.is_strong)?;
    Some(cascade::from_echo(attribute, echo, Likely))
}
