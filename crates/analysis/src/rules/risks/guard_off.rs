//! A guard is switched off or taken out, or a setting goes down a step.

use whyplan_knowledge::Harm;

use crate::rules::prelude::*;
use crate::rules::shared::harm;

pub const RULE: Rule = Rule::new(
    "guard-off",
    include_str!("guard_off.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let harmed = harm::harmed(review, &[Harm::Off, Harm::On, Harm::Unset, Harm::Down]).into_iter();
    harmed
        .map(|(setting, moves)| harm::of_moves(review, setting, &moves))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn database(old: bool, new: bool) -> Plan {
        json([
            Resource::new("aws_db_instance.main", json!({"deletion_protection": old}))
                .updates("deletion_protection", new),
        ])
    }

    #[test]
    fn a_guard_that_goes_off_is_a_risk_and_the_old_value_is_the_fix() {
        assert_finds(
            &RULE,
            database(true, false),
            "aws_db_instance.main",
            "`deletion_protection`",
        )
        .risk(RiskKind::ProtectionLoss, Severity::Medium, Likely)
        .fix("deletion_protection = true");
    }

    #[test]
    fn one_that_goes_on_is_not() {
        assert_quiet(&RULE, database(false, true));
    }

    #[test]
    fn another_type_is_judged_by_the_name_also_inside_a_document() {
        let thing = Resource::new(
            "acme_thing.a",
            json!({"body": r#"{"publicNetworkAccess":"Disabled"}"#}),
        );
        let plan = json([thing.updates("body", r#"{"publicNetworkAccess":"Enabled"}"#)]);
        assert_finds(&RULE, plan, "acme_thing.a", "name alone").risk(
            RiskKind::Exposure,
            Severity::Medium,
            Possible,
        );
    }

    #[test]
    fn a_tag_with_such_a_name_is_only_a_tag() {
        let bucket = Resource::new("aws_s3_bucket.a", json!({"tags": {"public": "false"}}));
        assert_quiet(
            &RULE,
            json([bucket.updates("tags", json!({"public": "true"}))]),
        );
    }
}
