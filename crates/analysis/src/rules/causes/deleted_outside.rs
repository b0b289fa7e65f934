//! An object that was deleted outside Terraform is made again.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "deleted-outside",
    include_str!("deleted_outside.md"),
    Check::Object(check),
);

fn check(unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if subject.change.action != Action::Create {
        return None;
    }
    if subject
        .drift
        .is_some_and(|drift| drift.action == Action::Delete)
    {
        let explanation = "It was deleted outside Terraform, and the plan makes it again, without \
                           whatever it held.";
        let evidence = "The refresh did not find the object that the state records.";
        return Some(Cause::new(CauseKind::Drift, Certain, explanation).because(evidence));
    }
    if !unit.graph.was_refreshed(subject.address()) {
        return None;
    }
    let explanation = "It was probably deleted outside Terraform, and the plan makes it again.";
    let evidence = "The run refreshed an object at this address, so the state had one.";
    Some(Cause::new(CauseKind::Drift, Likely, explanation).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        aws_sqs_queue.jobs: Refreshing state... [id=jobs]

          # aws_sqs_queue.jobs will be created
          + resource "aws_sqs_queue" "jobs" {
              + name = "jobs"
            }"#;

    #[test]
    fn a_create_of_what_was_refreshed_is_drift() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "probably deleted outside Terraform",
        )
        .cause(CauseKind::Drift, Likely);
    }

    #[test]
    fn the_refresh_of_another_object_says_nothing() {
        let plan = text(PLAN).with("jobs: Refreshing", "mail: Refreshing");
        assert_quiet(&RULE, plan);
    }
}
