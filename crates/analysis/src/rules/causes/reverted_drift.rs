//! The plan's own record of drift covers an attribute, and the plan restores the saved value.

use std::collections::BTreeSet;

use whyplan_plan::{ResourceChange, Step, inserted};

use crate::content;
use crate::rules::prelude::*;
use crate::rules::shared::drift::{self, settled};
use crate::rules::shared::wording;

pub const RULE: Rule = Rule::new(
    "reverted-drift",
    include_str!("reverted_drift.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (record, delta) = (attribute.subject.drift?, attribute.delta);
    let is_reverted = match &delta.old_path[..] {
        [list @ .., Step::Index(_)] => restores_element(attribute, record, list),
        _ => restores_value(record, delta),
    };
    if !is_reverted {
        return None;
    }
    let explanation = message!(
        "{what}. It was changed outside Terraform{by}, and the plan takes that back.",
        what = wording::what(attribute),
        by = drift::mover(attribute).map(|who| message!(", probably by {who}", who))
    );
    let evidence = message!(
        "The refresh found {delta} different from the last saved state, and the plan restores the \
         saved value.",
        delta
    );
    let cause = drift::reverting(attribute, Certain, explanation);
    Some(cause.because(evidence).because(wording::set_at(attribute)))
}

/// Positions in a list shift, so ask whether the element was there.
fn restores_element(attribute: &Attribute<'_>, record: &ResourceChange, list: &[Step]) -> bool {
    let delta = attribute.delta;
    if record.before.at(list).is_hidden() {
        return false;
    }
    let elements = |object: &Value| -> BTreeSet<Value> {
        inserted(object.at(list).items().iter().map(settled))
    };
    let (saved, live) = (elements(&record.before), elements(&record.after));
    let (old, new) = (settled(&delta.before), settled(&delta.after));
    let takes_intruder_out = delta.before.is_null() || !saved.contains(&old);
    let puts_saved_back = delta.after.is_null() || (saved.contains(&new) && !live.contains(&new));
    if saved == live || !takes_intruder_out || !puts_saved_back {
        return false;
    }
    // An element that was only altered outside, and that the plan removes for good, is edited out.
    let planned = elements(&attribute.subject.change.after);
    !delta.after.is_null()
        || live.len() > saved.len()
        || saved.difference(&live).any(|lost| planned.contains(lost))
}

fn restores_value(record: &ResourceChange, delta: &Delta) -> bool {
    let (saved, live) = (
        record.before.at(&delta.path),
        record.after.at(&delta.old_path),
    );
    if settled(saved) == settled(live) {
        return false;
    }
    let planned = &delta.after;
    saved.same_as(planned)
        || (saved.is_empty() && planned.is_empty())
        || content::documents(saved, planned)
            .is_some_and(|(old, new)| old.value.same_as(&new.value))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn state_had(timeout: u32) -> Plan {
        let function = Resource::new("aws_lambda_function.api", json!({"timeout": 120}))
            .drifted_from("timeout", timeout)
            .updates("timeout", 30)
            .sets("timeout");
        json([function])
    }

    #[test]
    fn restoring_the_saved_value_reverts_drift() {
        assert_finds(
            &RULE,
            state_had(30),
            "aws_lambda_function.api",
            "changed outside Terraform, and the plan takes that back",
        )
        .cause(CauseKind::Drift, Certain)
        .fix("timeout = 120")
        .fix("ignore_changes = [timeout]");
    }

    #[test]
    fn a_value_that_the_state_never_had_is_no_revert() {
        assert_quiet(&RULE, state_had(60));
    }
}
