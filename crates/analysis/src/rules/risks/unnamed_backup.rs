//! The destroy must leave a backup, and the state has no name for it.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "unnamed-backup",
    include_str!("unnamed_backup.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, old) = (review.subject, &review.subject.change.before);
    let backup = subject.traits.backup.as_ref()?;
    let name = backup.needs.as_ref()?;
    let is_taken = backup.condition.as_ref()?.holds(old) == Some(true);
    if !subject.is_lost() || !is_taken || !old.attribute(name).is_empty() {
        return None;
    }
    let explanation = message!(
        "The destroy must leave {what}, but the state has no {name} to name it.",
        what = backup.what,
        name
    );
    Some(Risk::failure(Likely, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn snapshot_name(name: Option<&str>) -> Plan {
        let old = json!({"skip_final_snapshot": false, "final_snapshot_identifier": name});
        json([Resource::new("aws_db_instance.orders", old).destroyed()])
    }

    #[test]
    fn a_final_snapshot_with_no_name_fails_the_destroy() {
        assert_finds(
            &RULE,
            snapshot_name(None),
            "aws_db_instance.orders",
            "the state has no `final_snapshot_identifier`",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely);
    }

    #[test]
    fn one_with_a_name_does_not() {
        let plan = snapshot_name(Some("orders-final"));
        assert_quiet(&RULE, plan);
    }
}
