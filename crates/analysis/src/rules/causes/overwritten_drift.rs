//! An edit to an attribute that was also changed outside Terraform.

use crate::rules::prelude::*;
use crate::rules::shared::{drift, wording};

pub const RULE: Rule = Rule::new(
    "overwritten-drift",
    include_str!("overwritten_drift.md"),
    Check::Revision(check),
);

fn check(attribute: &Attribute<'_>, found: &Cause) -> Option<Cause> {
    let (subject, name) = (attribute.subject, attribute.delta);
    let record = subject.drift?;
    if found.kind != CauseKind::Edit || name.is_element() || subject.is_default_read_back(name) {
        return None;
    }
    let (saved, live) = (
        record.before.at(&name.old_path),
        record.after.at(&name.old_path),
    );
    if saved.is_hidden() || live.is_zero() || drift::settled(saved) == drift::settled(live) {
        return None;
    }
    let left = message!(
        "The last apply left it at {saved}, and",
        saved = quote(saved)
    )
    .or("Since the last apply,");
    let explanation = message!(
        "{what}. {left} it was changed outside Terraform. The plan asks for a third value, so an \
         edit overwrites that change.",
        what = wording::what(attribute),
        left
    );
    let mut cause = found.clone().because(message!(
        "The refresh found {name} different from the last saved state, and the plan does not \
         restore the saved value.",
        name
    ));
    (cause.rule, cause.explanation, cause.overwrites_drift) = (None, explanation, true);
    if drift::goes_back(attribute) {
        cause.undoes = Some(drift::mover_or_anyone(attribute));
    }
    Some(cause)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn raised_outside_and_planned_at(seconds: u32) -> Plan {
        let queue = Resource::new("aws_sqs_queue.orders", json!({"delay_seconds": 900}))
            .drifted_from("delay_seconds", 120)
            .updates("delay_seconds", seconds)
            .sets("delay_seconds");
        json([queue])
    }

    #[test]
    fn a_third_value_overwrites_the_outside_change() {
        assert_finds(
            &RULE,
            raised_outside_and_planned_at(180),
            "aws_sqs_queue.orders",
            "an edit overwrites that change",
        )
        .cause(CauseKind::Edit, Likely);
    }

    #[test]
    fn a_return_to_the_saved_value_is_no_edit() {
        assert_quiet(&RULE, raised_outside_and_planned_at(120));
    }
}
