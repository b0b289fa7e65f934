//! A value that is known to move by itself goes back, and the plan has no record of drift, as when
//! an earlier run has saved it.

use crate::rules::prelude::*;
use crate::rules::shared::{drift, wording};
use crate::{content, diff};

pub const RULE: Rule = Rule::new(
    "moved-outside",
    include_str!("moved_outside.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (traits, name) = (&attribute.subject.traits, attribute.delta);
    let who = traits.moved_by.get(&name.dotted)?;
    if !drift::goes_back(attribute) && !only_loses_entries(attribute) {
        return None;
    }
    // Where all drift is listed and this is not, a value that may go down was simply lowered.
    let is_one_way = traits.one_way.matches(&name.dotted);
    if attribute.unit.plan.lists_all_drift && !is_one_way {
        return None;
    }
    let explanation = message!(
        "{what}. It was probably moved by {who}, while the configuration kept the earlier value.",
        what = wording::what(attribute),
        who
    );
    let evidence = message!(
        "The plan takes {name} back, and it is known to move outside Terraform. The input has no \
         record of who moved it.",
        name
    );
    let confidence = if is_one_way { Likely } else { Possible };
    Some(drift::reverting(attribute, confidence, explanation).because(evidence))
}

/// Whether a document loses entries and is otherwise the same.
fn only_loses_entries(attribute: &Attribute<'_>) -> bool {
    let Some((old, new)) = content::documents(&attribute.delta.before, &attribute.delta.after)
    else {
        return false;
    };
    let parts = diff::pairs(&old.value, &new.value, attribute.subject.common);
    parts.iter().all(|part| part.after.is_null())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_ecs_service.api will be updated in-place
        ~ resource "aws_ecs_service" "api" {
            ~ desired_count = 12 -> 2
          }"#;

    #[test]
    fn a_count_that_goes_down_may_undo_an_autoscaler() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_ecs_service.api",
            "moved by service auto scaling",
        )
        .cause(CauseKind::Drift, Possible)
        .fix("ignore_changes = [desired_count]");
    }

    #[test]
    fn a_count_that_goes_up_does_not() {
        let plan = text(PLAN).with("12 -> 2", "12 -> 20");
        assert_quiet(&RULE, plan);
    }
}
