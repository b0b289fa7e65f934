//! A documented defect makes the provider send what the cloud refuses.

use whyplan_knowledge::Defect;

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "rejected-create",
    include_str!("rejected_create.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let subject = review.subject;
    if !subject.change.action.creates() {
        return Vec::new();
    }
    let defects = subject.defects.iter();
    defects
        .filter_map(|defect| rejection(review, defect))
        .collect()
}

fn rejection(review: &Review<'_>, defect: &Defect) -> Option<Risk> {
    let subject = review.subject;
    let (error, new) = (defect.create_fails.as_ref()?, &subject.change.after);
    let mut values = defect.attributes.0.iter().map(|name| new.attribute(name));
    let is_sent = values.any(|value| !value.is_zero() && !value.is_unknown());
    if !is_sent || Condition::given(&defect.condition, new) != Some(true) {
        return None;
    }
    let confidence = match defect.affects(&subject.release) {
        Some(true) => Likely,
        Some(false) => return None,
        None => Possible,
    };
    let explanation = error
        .mention()
        .and(wording::this_affects(defect, &subject.release));
    Some(
        Risk::failure(confidence, explanation).fix(fixes::upgrade_past(
            review.unit,
            defect,
            &subject.release,
        )),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_codebuild_project.ci will be created
        + resource "aws_codebuild_project" "ci" {
            + queued_timeout = 480
            + environment {
                + type = "LINUX_LAMBDA_CONTAINER"
              }
          }"#;

    #[test]
    fn a_release_with_the_defect_cannot_create_it() {
        let plan = text(PLAN).provider("aws", "5.31.0");
        assert_finds(
            &RULE,
            plan,
            "aws_codebuild_project.ci",
            "AWS refuses that for Lambda compute",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely)
        .fix(r#"version = ">= 5.32.0""#);
    }

    #[test]
    fn an_unknown_release_may_have_the_defect() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_codebuild_project.ci",
            "the lock file would show which release",
        )
        .risk(RiskKind::ApplyFailure, Severity::Medium, Possible);
    }

    #[test]
    fn the_fixed_release_can_create_it() {
        let plan = text(PLAN).provider("aws", "5.32.0");
        assert_quiet(&RULE, plan);
    }
}
