//! The input itself holds an error about the change.

use crate::message::excerpt;
use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "stated-error",
    include_str!("stated_error.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let error = destroy::error_about(review)?;
    if destroy::is_prevented(review) {
        return None;
    }
    let summary = excerpt(&error.summary);
    let explanation = message!("The input holds an error about it: {summary}.", summary);
    Some(Risk::failure(Likely, explanation))
}
