//! The name of a destroyed object stays taken, so its replacement cannot have it.

use crate::rules::prelude::*;
use crate::rules::shared::exclusive;

pub const RULE: Rule = Rule::new(
    "reserved-name",
    include_str!("reserved_name.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    let confidence = match traits
        .name_reserved_if
        .as_ref()?
        .holds(&subject.change.before)
    {
        Some(true) => Likely,
        Some(false) => return None,
        None => Possible,
    };
    let keeps_name = traits.unique.is_empty() || exclusive::kept_name(subject).is_some();
    if subject.change.action != Action::Replace(Order::DestroyFirst) || !keeps_name {
        return None;
    }
    let explanation = message!(
        "The name of a destroyed {noun} stays taken, so the new one cannot be created under it.",
        noun = traits.noun
    );
    Some(Risk::failure(confidence, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn recovery_window(days: u32) -> Plan {
        let old = json!({"name": "db", "recovery_window_in_days": days});
        let secret = Resource::new("aws_secretsmanager_secret.db", old);
        json([secret.actions(&["delete", "create"])])
    }

    #[test]
    fn a_recovery_window_keeps_the_name_taken() {
        assert_finds(
            &RULE,
            recovery_window(30),
            "aws_secretsmanager_secret.db",
            "name of a destroyed secret stays taken",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely);
    }

    #[test]
    fn with_no_window_the_name_is_free() {
        assert_quiet(&RULE, recovery_window(0));
    }
}
