//! Terraform updates an object's user only after the replacement, so the old object is still in use
//! at its destroy.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "still-in-use",
    include_str!("still_in_use.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    if !subject.is_lost() || subject.change.action != Action::Replace(Order::DestroyFirst) {
        return None;
    }
    let user = review.followers.iter().find(|user| {
        let user_type = &user.address().resource_type;
        user.is_update() && traits.used_by.iter().any(|listed| listed == user_type)
    })?;
    let explanation = message!(
        "The old {noun} is destroyed first, while {user} still uses it, and that is refused.",
        noun = traits.noun,
        user
    );
    Some(Risk::failure(Likely, explanation).fix(destroy::create_first(review)))
}
