//! A store that can be destroyed only while it is empty.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "not-empty",
    include_str!("not_empty.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let subject = review.subject;
    let force = subject.traits.empty_unless.as_ref()?;
    if !subject.is_lost() || !subject.change.before.attribute(force).is_zero() {
        return None;
    }
    let explanation = message!(
        "Unless this {noun} is empty, its destroy is refused, because {force} is off in the state.",
        noun = subject.traits.noun,
        force
    );
    Some(Risk::failure(Possible, explanation))
}
