//! The plan destroys a resource that has `prevent_destroy`.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "prevent-destroy",
    include_str!("prevent_destroy.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    if !destroy::is_prevented(review) {
        return None;
    }
    let explanation = "It has `prevent_destroy`, so Terraform refuses the whole plan.";
    Some(Risk::failure(Certain, explanation).fix(destroy::avoid_replacement(review)))
}
