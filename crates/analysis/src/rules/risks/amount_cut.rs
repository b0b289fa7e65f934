//! A time for which something is kept becomes shorter, or a capacity goes to zero.

use whyplan_knowledge::Harm;

use crate::direction::{Move, days};
use crate::message::figure;
use crate::rules::prelude::*;
use crate::rules::shared::harm;

pub const RULE: Rule = Rule::new(
    "amount-cut",
    include_str!("amount_cut.md"),
    Check::Risks(check),
);

const DAYS_A_YEAR: f64 = 365.0;

fn check(review: &Review<'_>) -> Vec<Risk> {
    let mut risks = Vec::new();
    for (setting, moves) in harm::harmed(review, &[Harm::Lower, Harm::Higher, Harm::Zero]) {
        let mut risk = harm::of_moves(review, setting, &moves);
        if let Some(deleted) = setting
            .deletes
            .as_ref()
            .filter(|_what| !review.subject.is_replace())
        {
            let span = span(moves[0])
                .map(|span| message!("Up to {span} of {deleted} are deleted.", span, deleted));
            let older = message!("Older {deleted} are deleted.", deleted);
            risk.explanation = span
                .map_or(older.clone(), |span| span.or(older))
                .and(risk.explanation);
        }
        risks.push(risk);
    }
    risks
}

/// How much shorter it becomes.
fn span(one: &Move<'_>) -> Option<Message> {
    let [old, new] = [&one.before, &one.after].map(|side| days(side.text()?, &one.dotted));
    let less = Some(old? - new?).filter(|less| *less >= 2.0 && !one.after.is_sensitive())?;
    Some(match less >= 2.0 * DAYS_A_YEAR {
        true => message!(
            "{years} years",
            years = figure(&one.before, (less / DAYS_A_YEAR).round() as u128)
        ),
        false => message!("{days} days", days = figure(&one.before, less as u128)),
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn logs(old: u32, new: u32) -> Plan {
        json([Resource::new(
            "aws_cloudwatch_log_group.audit",
            json!({"retention_in_days": old}),
        )
        .updates("retention_in_days", new)])
    }

    #[test]
    fn a_shorter_retention_says_how_much_is_deleted() {
        assert_finds(
            &RULE,
            logs(2557, 365),
            "aws_cloudwatch_log_group.audit",
            "Up to `6` years of log events",
        )
        .risk(RiskKind::ProtectionLoss, Severity::High, Likely)
        .fix("retention_in_days = 2557");
    }

    #[test]
    fn zero_may_mean_for_ever() {
        assert_finds(
            &RULE,
            logs(0, 5),
            "aws_cloudwatch_log_group.audit",
            "Older log events",
        );
        assert_quiet(&RULE, logs(5, 0));
    }

    #[test]
    fn a_longer_one_is_no_risk() {
        assert_quiet(&RULE, logs(365, 2557));
    }
}
