//! The plan changes in place what the cloud refuses to.

use crate::rules::prelude::*;
use crate::rules::shared::wording;

pub const RULE: Rule = Rule::new(
    "refused-update",
    include_str!("refused_update.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let subject = review.subject;
    let refusal = |delta: &Delta| {
        let reason = subject.traits.refuses.get(&delta.dotted)?;
        let change = wording::describe(delta, subject.common);
        let explanation = message!("{change}, which is refused: {reason}.", change, reason);
        Some(Risk::failure(Likely, explanation))
    };
    let set_before = review.updated().filter(|delta| !delta.before.is_zero());
    set_before.filter_map(refusal).collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # azurerm_postgresql_flexible_server.db will be updated in-place
        ~ resource "azurerm_postgresql_flexible_server" "db" {
            ~ zone = "2" -> "1"
          }"#;

    #[test]
    fn a_move_to_another_zone_is_refused() {
        assert_finds(
            &RULE,
            text(PLAN),
            "azurerm_postgresql_flexible_server.db",
            "can only be exchanged with the standby's",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely);
    }

    #[test]
    fn a_first_zone_is_not() {
        let plan = text(PLAN).with(r#"~ zone = "2" -> "1""#, r#"+ zone = "1""#);
        assert_quiet(&RULE, plan);
    }
}
