//! An update or replacement in which no attribute has a cause.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "no-visible-reason",
    include_str!("no_visible_reason.md"),
    Check::LastResort(check),
);

fn check(unit: &Unit<'_>, subject: &Subject<'_>) -> Cause {
    let shows_nothing =
        subject.deltas.is_empty() && (unit.plan.config.is_none() || unit.plan.has_sources);
    let explanation = if shows_nothing || subject.change.before.is_hidden() {
        message!(
            "The input shows no attribute that changes; {show} of the saved plan would.",
            show = Command("show -json")
        )
    } else if subject.deltas.is_empty() {
        message!(
            "No attribute differs. The provider asks for it, or a write-only argument changes, \
             which no plan shows."
        )
    } else {
        message!(
            "Only attributes that the provider computes differ, so the provider itself asks for it."
        )
    };
    Cause::new(CauseKind::Unknown, Possible, explanation).because(message!(
        "The plan has it {fate} and gives no reason.",
        fate = subject.fate()
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_db_instance.orders will be updated in-place
        ~ resource "aws_db_instance" "orders" {
              id = "orders"
              # (52 unchanged attributes hidden)
          }"#;

    #[test]
    fn an_update_that_shows_no_difference_has_no_known_cause() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_db_instance.orders",
            "shows no attribute that changes",
        )
        .cause(CauseKind::Unknown, Possible);
    }

    #[test]
    fn one_changed_attribute_is_reason_enough() {
        let plan = text(PLAN).with(r#"id = "orders""#, "~ port = 5432 -> 5433");
        assert_quiet(&RULE, plan);
    }
}
