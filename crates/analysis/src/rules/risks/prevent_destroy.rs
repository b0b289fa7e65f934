//! The plan destroys a resource that has `prevent_destroy`.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "prevent-destroy",
    include_str!("prevent_destroy.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    if !destroy::is_prevented(review) {
        return None;
    }
    let explanation = "It has `prevent_destroy`, so Terraform refuses the whole plan.";
    Some(Risk::failure(Certain, explanation).fix(destroy::avoid_replacement(review)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_db_instance.orders must be replaced
        -/+ resource "aws_db_instance" "orders" {
              ~ storage_encrypted = false -> true # forces replacement
            }
        ╷
        │ Error: Instance cannot be destroyed
        │
        │ Resource aws_db_instance.orders has lifecycle.prevent_destroy set,
        │ but the plan calls for this resource to be destroyed.
        ╵"#;

    #[test]
    fn the_replacement_of_a_guarded_object_is_refused() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_db_instance.orders",
            "refuses the whole plan",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Certain)
        .fix("storage_encrypted = false");
    }

    #[test]
    fn the_guard_of_another_object_is_not_its_own() {
        let plan = text(PLAN).with(
            "Resource aws_db_instance.orders",
            "Resource aws_db_instance.users",
        );
        assert_quiet(&RULE, plan);
    }
}
