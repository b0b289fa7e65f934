//! A delete or replacement that takes stored data with it.

use whyplan_knowledge::{Backup, Phrase};

use crate::rules::prelude::*;
use crate::rules::shared::placement::{self, Setting, Suits};
use crate::rules::shared::{blocks, destroy};

pub const RULE: Rule = Rule::new(
    "stored-data",
    include_str!("stored_data.md"),
    Check::Risk(check),
);

/// The destroy obeys the settings that are in the state already, so new ones cannot save the data.
fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits, old) = (
        review.subject,
        &review.subject.traits,
        &review.subject.change.before,
    );
    let contents = traits.holds.as_ref()?;
    let holds = Condition::given(&traits.holds_if, old);
    if !subject.is_lost() || holds == Some(false) {
        return None;
    }
    let loss = message!(
        "Destroys this {noun} and {contents}.",
        noun = traits.noun,
        contents
    )
    .and(
        subject
            .is_replace()
            .then_some("Nothing carries over to the new one."),
    );
    // Where the input hides the deciding setting, its default is the best guess.
    if holds.is_none()
        && let Some(condition) = &traits.holds_if
        && condition.holds(&Value::Null) != Some(true)
    {
        let setting = condition.attribute();
        let doubt = message!(
            "That depends on {setting}, which the input does not show.",
            setting
        );
        let risk = Risk::new(
            RiskKind::DataLoss,
            Severity::Medium,
            Possible,
            loss.and(doubt),
        );
        return Some(risk.by_traits());
    }
    let (severity, confidence) = rate(subject, holds.is_some());
    let explanation = explain(subject, contents, loss);
    Some(
        Risk::new(RiskKind::DataLoss, severity, confidence, explanation)
            .by_traits()
            .fix(destroy::avoid_replacement(review))
            .fix(destroy::forget_instead(review))
            .fix(take_backup(review))
            .fix(guard(review)),
    )
}

fn rate(subject: &Subject<'_>, surely_holds: bool) -> (Severity, Confidence) {
    let (traits, old) = (&subject.traits, &subject.change.before);
    let must_be_empty = traits
        .empty_unless
        .as_ref()
        .is_some_and(|force| old.attribute(force).is_zero());
    if must_be_empty || subject.protection().is_some() {
        return (Severity::High, Possible);
    }
    let is_backed_up = |backup: &Backup| Condition::given(&backup.condition, old) == Some(true);
    let severity = if traits.backup.as_ref().is_some_and(is_backed_up) {
        Severity::High
    } else {
        Severity::Critical
    };
    let may_be_kept = traits
        .kept_if
        .as_ref()
        .is_some_and(|kept| kept.holds(old).is_none());
    (
        severity,
        if surely_holds && !may_be_kept {
            Certain
        } else {
            Likely
        },
    )
}

fn explain(subject: &Subject<'_>, contents: &Phrase, loss: Message) -> Message {
    let (traits, old) = (&subject.traits, &subject.change.before);
    let mut explanation = loss.and(
        traits
            .backup
            .as_ref()
            .map(|backup| what_remains(backup, old)),
    );
    if let Some(force) = &traits.empty_unless {
        if old.attribute(force).is_zero() {
            explanation = message!(
                "Destroys this {noun}. {force} is off in the state, so that works only if it is \
                 empty; emptying it to get past that loses {contents}.",
                noun = traits.noun,
                force,
                contents
            );
        } else if !old.attribute(force).is_hidden() {
            explanation = explanation.and(message!(
                "{force} is on in the state, so nothing stops that.",
                force
            ));
        }
    }
    if subject.protection().is_some() {
        return message!("Only its protection stands in the way.").and(explanation);
    }
    explanation
}

fn what_remains(backup: &Backup, old: &Value) -> Message {
    let (what, setting) = (
        &backup.what,
        backup.condition.as_ref().map(Condition::attribute),
    );
    match Condition::given(&backup.condition, old) {
        Some(true) => message!("All that remains is {what}.", what),
        Some(false) => message!(
            "With {setting} as it is in the state, there will be no {what}.",
            setting,
            what = what.without_article()
        ),
        None => message!(
            "The input does not show {setting}, which decides whether there will be {what}.",
            setting,
            what
        ),
    }
}

fn take_backup(review: &Review<'_>) -> Option<Fix> {
    let subject = review.subject;
    let backup = subject.traits.backup.as_ref()?;
    let condition = backup.condition.as_ref()?;
    if condition.holds(&subject.change.before) != Some(false) || condition.attribute().contains('.')
    {
        return None;
    }
    let mut settings = vec![Setting::new(&condition.attribute(), condition.example())];
    let mut suits = Suits::Any;
    if let Some(argument) = &backup.needs {
        let name = Name::after_block(subject.address(), "-final");
        settings.push(Setting::new(argument, Value::string(name.as_str())));
        suits = Suits::OnlyThis;
    }
    let title = message!("Have the destroy leave {what}", what = backup.what);
    let cost = message!(
        "Apply it by itself first, with the other edits held back: a destroy obeys the state, not \
         the new configuration."
    );
    let fix = placement::set(
        review.unit,
        subject,
        &settings,
        suits,
        title,
        cost.and(&backup.note),
    )?;
    Some(fix.source(destroy::manual(review)))
}

fn guard(review: &Review<'_>) -> Option<Fix> {
    let subject = review.subject;
    if !subject.is_replace() {
        return None;
    }
    let fix = blocks::in_lifecycle(
        review.unit,
        subject,
        message!(
            "Guard the {noun} against any replacement",
            noun = subject.traits.noun
        ),
        "prevent_destroy = true",
        "A plan like this one then fails, until someone removes the line on purpose.",
    );
    Some(fix.source(destroy::manual(review)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn database(replica_of: &str) -> Plan {
        let old = json!({"replicate_source_db": replica_of, "skip_final_snapshot": true, "storage_encrypted": false});
        let database = Resource::new("aws_db_instance.orders", old)
            .replaces("storage_encrypted", true)
            .sets("storage_encrypted");
        json([database])
    }

    #[test]
    fn a_replaced_database_with_no_snapshot_loses_everything() {
        assert_finds(
            &RULE,
            database(""),
            "aws_db_instance.orders",
            "there will be no final snapshot",
        )
        .risk(RiskKind::DataLoss, Severity::Critical, Certain)
        .fix("storage_encrypted = false")
        .fix("skip_final_snapshot = false")
        .fix("prevent_destroy = true");
    }

    #[test]
    fn a_replica_holds_no_data_of_its_own() {
        assert_quiet(&RULE, database("orders-primary"));
    }
}
