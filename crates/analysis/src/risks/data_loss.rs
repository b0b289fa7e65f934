//! A delete or replacement that takes stored data with it.

use whyplan_report::kinds::{Confidence, RiskKind, Severity};
use whyplan_report::prose::code;

use super::{Findings, Review};
use crate::fixes;

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    // The destroy obeys the settings that are in the state already, so the new ones cannot save the data.
    let (traits, old) = (&subject.traits, &subject.change.before);
    let Some(contents) = traits.holds.as_ref().filter(|_| subject.is_lost()) else {
        return;
    };
    let holds = traits
        .holds_if
        .as_ref()
        .map_or(Some(true), |condition| condition.holds(old));
    if holds == Some(false) {
        return;
    }
    let mut explanation = format!("Destroys this {noun} and {contents}.");
    if review.is_replace() {
        explanation += " Nothing carries over to the new one.";
    }
    let (mut severity, mut confidence) = match &traits.holds_if {
        // Where the input hides the deciding setting, its default is the best guess.
        Some(condition)
            if holds.is_none() && condition.holds(&whyplan_plan::Value::Null) != Some(true) =>
        {
            let explanation = format!(
                "{explanation} That depends on {}, which the input does not show.",
                code(condition.attribute())
            );
            return findings.add_for_destroy(
                review,
                RiskKind::DataLoss,
                Severity::Medium,
                Confidence::Possible,
                explanation,
            );
        }
        _ => (
            Severity::Critical,
            if holds.is_some() {
                Confidence::Certain
            } else {
                Confidence::Likely
            },
        ),
    };

    if let Some(backup) = &traits.backup {
        let setting = backup
            .condition
            .as_ref()
            .map(|condition| code(condition.attribute()))
            .unwrap_or_default();
        explanation += &match backup
            .condition
            .as_ref()
            .map_or(Some(true), |condition| condition.holds(old))
        {
            Some(true) => {
                severity = Severity::High;
                format!(" All that remains is {}.", backup.what)
            }
            Some(false) => format!(
                " With {setting} as it is in the state, there will be no {}.",
                backup
                    .what
                    .trim_start_matches("a ")
                    .trim_start_matches("an ")
            ),
            None => format!(
                " The input does not show {setting}, which decides whether there will be {}.",
                backup.what
            ),
        };
    }
    if let Some(force) = &traits.empty_unless {
        let setting = old.attribute(force);
        if setting.is_zero() {
            (severity, confidence) = (Severity::High, Confidence::Possible);
            explanation = format!(
                "Destroys this {noun}. {} is off in the state, so that works only if it is empty; emptying it to get past that loses {contents}.",
                code(force)
            );
        } else if !setting.is_hidden() {
            explanation += &format!(
                " {} is on in the state, so nothing stops that.",
                code(force)
            );
        }
    }
    if subject.protection().is_some() {
        (severity, confidence) = (Severity::High, Confidence::Possible);
        explanation = format!("Only its protection stands in the way. {explanation}");
    } else if traits
        .kept_if
        .as_ref()
        .is_some_and(|kept| kept.holds(old).is_none())
    {
        confidence = confidence.min(Confidence::Likely);
    }
    findings.add_for_destroy(
        review,
        RiskKind::DataLoss,
        severity,
        confidence,
        explanation,
    );

    findings.fix(review.avoid_replacement());
    findings.fix(review.forget_instead());
    findings.fix(take_backup(review));
    if review.is_replace() {
        let cost = "A plan like this one then fails, until someone removes the line on purpose.";
        findings.fix(review.edit(
            format!("Guard the {noun} against any replacement"),
            &fixes::block("lifecycle", "prevent_destroy = true"),
            cost,
        ));
    }
}

fn take_backup(review: &Review<'_, '_>) -> Option<whyplan_report::model::Fix> {
    let backup = review.subject.traits.backup.as_ref()?;
    let condition = backup.condition.as_ref().filter(|it| {
        it.holds(&review.subject.change.before) == Some(false) && !it.attribute().contains('.')
    })?;
    let mut body = format!("{} = {}", condition.attribute(), condition.example());
    if let Some(name) = &backup.needs {
        body += &format!(
            "\n{name} = {}",
            whyplan_plan::hcl_string(&format!(
                "{}-final",
                review.subject.address().name.replace('_', "-")
            ))
        );
    }
    let cost = "Apply it by itself first, with the other edits held back: a destroy obeys the state, not the new configuration.";
    let cost = backup
        .note
        .as_ref()
        .map_or_else(|| cost.to_owned(), |note| format!("{cost} {note}"));
    Some(review.edit(
        format!("Have the destroy leave {}", backup.what),
        &body,
        &cost,
    ))
}
