//! The plan changes in place what the cloud refuses to.

use crate::rules::prelude::*;
use crate::rules::shared::wording;

pub const RULE: Rule = Rule::new(
    "refused-update",
    include_str!("refused_update.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let subject = review.subject;
    let refusal = |delta: &Delta| {
        let reason = subject.traits.refuses.get(&delta.dotted)?;
        let change = wording::describe(delta, subject.common);
        let explanation = message!("{change}, which is refused: {reason}.", change, reason);
        Some(Risk::failure(Likely, explanation))
    };
    let set_before = review.updated().filter(|delta| !delta.before.is_zero());
    set_before.filter_map(refusal).collect()
}
