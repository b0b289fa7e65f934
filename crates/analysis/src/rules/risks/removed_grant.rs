//! A permission, rule or route goes, for good or for a while.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "removed-grant",
    include_str!("removed_grant.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let subject = review.subject;
    let grants = destroy::lost_grant(subject)?;
    let rules = review.unit.compass.network().of(subject);
    let is_made_elsewhere = !subject.is_replace()
        && review.causes.main.kind != CauseKind::Readdress
        && rules.is_some_and(|shift| !shift.old.is_empty() && shift.lost.is_empty());
    if !subject.leaves_gap() || is_made_elsewhere {
        return None;
    }
    let mut severity = Severity::Medium;
    let mut explanation = message!("Removes {grants}.", grants);
    if subject.is_replace() {
        let noun = &subject.traits.noun;
        explanation = message!(
            "Removes {grants} until the new {noun} is in place.",
            grants,
            noun
        );
        // Where what it attaches to is replaced as well, the gap is that change's, not this one's.
        if review.causes.main.kind == CauseKind::Cascade {
            severity = Severity::Low;
        }
    }
    Some(Risk::new(RiskKind::AccessLoss, severity, Likely, explanation).by_traits())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_iam_role_policy_attachment.logs must be replaced
        -/+ resource "aws_iam_role_policy_attachment" "logs" {
              ~ role = "app" -> "api" # forces replacement
            }"#;

    #[test]
    fn destroying_a_grant_first_leaves_a_gap() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_iam_role_policy_attachment.logs",
            "Removes the policy from the role until",
        )
        .risk(RiskKind::AccessLoss, Severity::Medium, Likely);
    }

    #[test]
    fn creating_the_new_one_first_leaves_none() {
        assert_quiet(&RULE, text(PLAN).with("-/+", "+/-"));
    }
}
