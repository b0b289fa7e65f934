//! Something changed outside Terraform, and the plan takes it back.

use whyplan_plan::{Step, Value, hcl_string};
use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};
use whyplan_report::model::Fix;
use whyplan_report::prose::code;

use super::{Attribute, Finding, Follows, cascade};
use crate::graph::Source;
use crate::knowledge::Version;
use crate::{fixes, shapes};

/// The plan's own record of drift covers this attribute, and the plan restores the saved value.
pub fn recorded(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (drift, delta) = (it.subject.drift?, it.delta);
    let is_reverted = match &delta.old_path[..] {
        // Positions in a list shift, so ask whether the element was there.
        [list @ .., Step::Index(_)] => {
            let was_saved = |element: &Value| {
                drift
                    .before
                    .at(list)
                    .items()
                    .iter()
                    .any(|saved| saved.same_as(element))
            };
            let is_listed = !drift.before.at(list).is_hidden()
                && !drift.before.at(list).same_as(drift.after.at(list));
            is_listed
                && (delta.before.is_null() || !was_saved(&delta.before))
                && (delta.after.is_null() || was_saved(&delta.after))
        }
        path => {
            let (saved, found) = (drift.before.at(&delta.path), drift.after.at(path));
            let has_drifted = !(saved.same_as(found) || (saved.is_zero() && found.is_zero()));
            has_drifted
                && (saved.same_as(&delta.after)
                    || (saved.is_empty() && delta.after.is_empty())
                    || is_same_document(saved, &delta.after))
        }
    };
    if !is_reverted {
        return None;
    }
    let mover = mover(it)
        .map(|who| format!(", probably by {who}"))
        .unwrap_or_default();
    let explanation = format!(
        "{}. It was changed outside Terraform{mover}, and the plan takes that back.",
        it.what()
    );
    let evidence = format!(
        "The refresh found {} different from the last saved state, and the plan restores the saved value.",
        it.name()
    );
    Some(
        reverting(it, Confidence::Certain, explanation)
            .because(evidence)
            .because(it.location()),
    )
}

fn is_same_document(saved: &Value, planned: &Value) -> bool {
    crate::content::document(saved)
        .zip(crate::content::document(planned))
        .is_some_and(|(a, b)| a.value.same_as(&b.value))
}

fn mover<'r>(it: &Attribute<'r, '_>) -> Option<&'r str> {
    let (traits, dotted) = (&it.subject.traits, &it.delta.dotted);
    traits
        .moved_by
        .get(dotted)
        .or_else(|| traits.filled_in_by.get(dotted))
        .or_else(|| it.unit.common.written_by.get(dotted))
}

/// With no record, as when an earlier run has saved the drift: a value that only a cloud or a tool writes, or one that goes back.
pub fn by_sign(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (traits, delta) = (&it.subject.traits, it.delta);
    let writer = traits
        .filled_in_by
        .get(&delta.dotted)
        .or_else(|| it.unit.common.written_by.get(&delta.dotted));
    if let Some(who) = writer.filter(|_| delta.after.is_zero() && !delta.before.is_zero()) {
        let explanation = format!(
            "{}. The value was probably written by {who}, and the configuration does not have it.",
            it.what()
        );
        let mut finding = reverting(it, Confidence::Likely, explanation).because(format!(
            "{} is a value that {who} is known to write.",
            it.name()
        ));
        finding.undoes = None;
        if traits.filled_in_by.get(&delta.dotted).is_some() {
            finding.recurs = Some((
                Confidence::Likely,
                format!(
                    "{} is filled in again after the apply, so the next plan shows this change again.",
                    it.name()
                ),
            ));
        }
        return Some(finding);
    }
    let who = traits
        .moved_by
        .get(&delta.dotted)
        .filter(|_| goes_back(it) || only_loses_entries(it))?;
    // Where all drift is listed and this is not, a value that may go down was simply lowered.
    let is_one_way = traits.one_way.matches(&delta.dotted);
    if it.unit.plan.lists_all_drift && !is_one_way {
        return None;
    }
    let explanation = format!(
        "{}. It was probably moved by {who}, while the configuration kept the earlier value.",
        it.what()
    );
    let evidence = format!(
        "The plan takes {} back, and it is known to move outside Terraform. The input has no record of who moved it.",
        it.name()
    );
    Some(
        reverting(
            it,
            if is_one_way {
                Confidence::Likely
            } else {
                Confidence::Possible
            },
            explanation,
        )
        .because(evidence),
    )
}

/// Whether a document loses entries and is otherwise the same.
fn only_loses_entries(it: &Attribute<'_, '_>) -> bool {
    let documents =
        crate::content::document(&it.delta.before).zip(crate::content::document(&it.delta.after));
    documents.is_some_and(|(old, new)| {
        crate::diff::pairs(&old.value, &new.value)
            .iter()
            .all(|part| part.after.is_null())
    })
}

fn goes_back(it: &Attribute<'_, '_>) -> bool {
    it.delta.texts().is_some_and(|(old, new)| {
        let last = |text: &'_ str| text.rsplit('/').next().unwrap_or_default().to_owned();
        match shapes::differing_numbers(&last(old), &last(new)) {
            Some((old, new)) => new < old,
            None => {
                it.unit.common.versions.matches(&it.delta.dotted)
                    && Version::parse(new)
                        .zip(Version::parse(old))
                        .is_some_and(|(new, old)| new.is_older_than(&old))
            }
        }
    })
}

fn reverting(it: &Attribute<'_, '_>, confidence: Confidence, explanation: String) -> Finding {
    let name = it.name();
    let adopt = it.keep_fix(
        format!("Write the live value of {name} into the configuration"),
        "The diff comes back if the value moves again.",
    );
    let ignore = it.ignore_fix(
        "Terraform no longer manages it after the object is created, so edits to it do nothing.",
    );
    let mut finding = Finding::new(CauseKind::Drift, confidence, explanation);
    // What keeps moving is better left alone than chased, unless it can never go back.
    let keeps_moving = it.subject.traits.moved_by.get(&it.delta.dotted).is_some()
        && !it.subject.traits.one_way.matches(&it.delta.dotted);
    finding = if keeps_moving {
        finding.fix(ignore)
    } else {
        finding.fix(ignore_tags(it)).fix(adopt).fix(ignore)
    };
    if goes_back(it) {
        let who = mover(it).unwrap_or("something outside Terraform");
        finding.undoes = Some(who.to_owned());
        if it.unit.common.versions.matches(&it.delta.dotted) {
            let explanation = format!(
                "The live {name} was raised by {who}, and the configuration still names the older one. Each further upgrade brings the diff back."
            );
            finding.version = Some(it.version_note(VersionKind::SelfUpgrade, true, explanation));
        }
    }
    finding
}

fn ignore_tags(it: &Attribute<'_, '_>) -> Option<Fix> {
    let [Step::Key(top), Step::Key(key)] = &it.delta.path[..] else {
        return None;
    };
    let template = it
        .unit
        .knowledge
        .provider(&it.subject.address().resource_type)?
        .ignore_tags
        .as_ref();
    let setting = template
        .filter(|_| top.starts_with("tags") && it.delta.after.is_null())?
        .replace("{keys}", &format!("[{}]", hcl_string(key)));
    let text = fixes::block(
        &format!("provider {}", hcl_string(&it.subject.release.name)),
        &format!("# ...\n{setting}"),
    );
    Some(fixes::hcl(
        format!("Have the provider leave the tag {} alone", code(key)),
        text,
        "It applies to every resource of this provider configuration.",
    ))
}

/// The value comes from a resource that the plan leaves alone, but which changed outside Terraform.
pub(super) fn of_source(it: &Attribute<'_, '_>, source: &Source) -> Option<Finding> {
    let drift = it
        .unit
        .graph
        .drift_at(&source.address)
        .into_iter()
        .find(|drift| {
            let (saved, found) = (
                drift.before.at(&source.attribute),
                drift.after.at(&source.attribute),
            );
            !saved.same_as(found)
                && cascade::holds(&it.delta.after, found)
                && cascade::holds(&it.delta.before, saved)
        })?;
    let theirs = format!("{} of {}", code(&source.attribute), code(&drift.address));
    let explanation = format!(
        "{}. It takes its value from {theirs}, which changed outside Terraform.",
        it.what()
    );
    let finding = Finding::new(CauseKind::Drift, Confidence::Likely, explanation)
        .following(Follows::Source(drift.address.text.clone()));
    Some(finding.because(format!(
        "The refresh found {theirs} different from the last saved state."
    )))
}
