//! An edit is harmless now, but brings about the condition under which a defect shows.

use whyplan_knowledge::Defect;

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "defect-ahead",
    include_str!("defect_ahead.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let (subject, release) = (review.subject, &review.subject.release);
    let risk = |defect: &&Defect| {
        let names = list(&defect.attributes.0, 2);
        let explanation = message!(
            "After this apply every plan shows a change of {names}.",
            names
        )
        .and(&defect.explanation)
        .and(wording::this_affects(defect, release));
        Risk::new(RiskKind::SecondApply, Severity::Low, Likely, explanation)
            .fix(fixes::upgrade_past(review.unit, defect, release))
    };
    let defects = subject.defects.iter();
    defects
        .filter(|defect| begins(subject, defect))
        .map(risk)
        .collect()
}

fn begins(subject: &Subject<'_>, defect: &Defect) -> bool {
    let shows = |object| Condition::given(&defect.condition, object);
    subject.is_update()
        && defect.recurs
        && defect.how_to_tell.is_none()
        && defect.affects(&subject.release) == Some(true)
        && shows(&subject.change.before) == Some(false)
        && shows(&subject.change.after) == Some(true)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_codebuild_project.ci will be updated in-place
        ~ resource "aws_codebuild_project" "ci" {
            ~ environment {
                ~ type = "LINUX_CONTAINER" -> "LINUX_LAMBDA_CONTAINER"
              }
          }"#;

    #[test]
    fn a_switch_to_lambda_compute_starts_a_lasting_diff() {
        let plan = text(PLAN).provider("aws", "5.31.0");
        assert_finds(
            &RULE,
            plan,
            "aws_codebuild_project.ci",
            "every plan shows a change of `queued_timeout`",
        )
        .risk(RiskKind::SecondApply, Severity::Low, Likely)
        .fix(r#"version = ">= 5.32.0""#);
    }

    #[test]
    fn a_switch_to_other_compute_does_not() {
        let plan = text(PLAN)
            .with("LINUX_LAMBDA_CONTAINER", "ARM_CONTAINER")
            .provider("aws", "5.31.0");
        assert_quiet(&RULE, plan);
    }

    #[test]
    fn the_fixed_release_has_no_such_diff() {
        let plan = text(PLAN).provider("aws", "5.32.0");
        assert_quiet(&RULE, plan);
    }
}
