//! The object itself is the setting: to destroy, create or replace it does the harm.

use whyplan_knowledge::{Harm, Term};

use crate::rules::prelude::*;
use crate::rules::shared::{destroy, harm, hcl};

pub const RULE: Rule = Rule::new(
    "guard-removed",
    include_str!("guard_removed.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, change) = (review.subject, review.subject.change);
    let ways: &[Harm] = match change.action {
        Action::Create if review.causes.main.kind == CauseKind::Edit => &[Harm::Create],
        Action::Replace(_) if subject.leaves_gap() => &[Harm::Replace, Harm::Destroy],
        Action::Delete if subject.is_lost() && !subject.is_deposed() => &[Harm::Destroy],
        _ => return None,
    };
    let object = if change.before.is_null() {
        &change.after
    } else {
        &change.before
    };
    let known = review.unit.compass.known(subject);
    let mut settings = known
        .settings
        .iter()
        .filter(|setting| ways.contains(&setting.harm));
    let setting =
        settings.find(|setting| Condition::given(&setting.condition, object) != Some(false))?;
    let risk = harm::risk(review, setting, Message::Nothing);
    match setting.harm {
        Harm::Create if harm::has_new_owner(review) => None,
        Harm::Create => Some(
            Risk {
                confidence: Possible,
                ..risk
            }
            .fix(import_first(review)),
        ),
        Harm::Replace => Some(risk.fix(destroy::avoid_replacement(review))),
        _ => of_destroy(review, risk),
    }
}

fn of_destroy(review: &Review<'_>, mut risk: Risk) -> Option<Risk> {
    let subject = review.subject;
    if let Some(owner) = review.unit.compass.owner(subject) {
        let is_not_forced = |force: &Term| owner.change.before.attribute(force).is_zero();
        let may_stay = owner.protection().is_some()
            || owner
                .traits
                .empty_unless
                .as_ref()
                .is_some_and(is_not_forced);
        let bare = message!(
            "This goes before {owner}, whose destroy may be refused. That one is then left bare.",
            owner
        );
        risk.explanation = bare.and(risk.explanation);
        (risk.severity, risk.confidence) = (Severity::Medium, Possible);
        return may_stay.then_some(risk);
    }
    if subject.is_replace() || review.causes.main.kind == CauseKind::Readdress {
        risk.explanation = risk
            .explanation
            .and("That lasts until the new one is in place.");
        risk.severity = risk.severity.min(Severity::Medium);
        // What it guards is new too.
        return (review.causes.main.kind != CauseKind::Cascade)
            .then_some(risk.fix(destroy::avoid_replacement(review)));
    }
    Some(risk.fix(destroy::forget_instead(review)))
}

fn import_first(review: &Review<'_>) -> Fix {
    let step = message!(
        "Import what is there into {subject}, and plan again.",
        subject = review.subject
    );
    let cost = "The plan then shows what it takes away. A resource that adds one entry leaves the others alone.";
    Fix::advice("See what it replaces", hcl::comment(step), cost).source(destroy::manual(review))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn block() -> Resource {
        Resource::new(
            "aws_s3_bucket_public_access_block.logs",
            json!({"bucket": "logs", "block_public_policy": true}),
        )
        .destroyed()
    }

    fn bucket(force_destroy: bool) -> Resource {
        Resource::new(
            "aws_s3_bucket.logs",
            json!({"id": "logs", "force_destroy": force_destroy}),
        )
        .destroyed()
    }

    #[test]
    fn to_destroy_the_guard_switches_it_off() {
        assert_finds(
            &RULE,
            json([block()]),
            "aws_s3_bucket_public_access_block.logs",
            "public",
        )
        .risk(RiskKind::Exposure, Severity::High, Likely);
    }

    #[test]
    fn a_bucket_that_may_not_go_is_left_bare() {
        assert_finds(
            &RULE,
            json([block(), bucket(false)]),
            "aws_s3_bucket_public_access_block.logs",
            "left bare",
        );
    }

    #[test]
    fn a_guard_that_goes_with_its_bucket_is_no_risk() {
        assert_quiet(&RULE, json([block(), bucket(true)]));
    }
}
