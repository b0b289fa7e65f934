//! A published, immutable version is destroyed when its successor is made.

use whyplan_report::kinds::{Confidence, RiskKind, Severity};
use whyplan_report::prose::code;

use super::{Findings, Review};
use crate::fixes;
use crate::knowledge::LeadKind;

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    if !subject.traits.published || !subject.is_lost() {
        return;
    }
    let (old, new) = (&subject.change.before, &subject.change.after);
    let number = ["version", "revision"]
        .iter()
        .find_map(|name| review.unit.brief(old.attribute(name)));
    let version = number.map_or_else(
        || "The published version".into(),
        |number| format!("Version {number}"),
    );
    let mut explanation =
        format!("{version} of this {noun} is destroyed, although others may still use it.");
    let mut confidence = Confidence::Certain;
    let Some(kept) = &subject.traits.kept_if else {
        return findings.add_for_destroy(
            review,
            RiskKind::VersionLoss,
            Severity::Medium,
            confidence,
            explanation,
        );
    };

    let setting = code(kept.attribute());
    let leads = review
        .unit
        .knowledge
        .leads(&subject.address().resource_type);
    let added = leads
        .iter()
        .find(|lead| lead.kind == LeadKind::SkipDestroyAdded)
        .and_then(|lead| Some((lead.version()?, lead.source)));
    let is_in_schema = [old, new].iter().any(|side| {
        side.as_map()
            .is_some_and(|map| map.get(kept.attribute()).is_some())
    });
    let is_too_old = added.as_ref().map_or(Some(false), |(version, _)| {
        if is_in_schema {
            Some(false)
        } else {
            subject.release.is_within(None, Some(version))
        }
    });
    if kept.holds(new) == Some(true) {
        explanation +=
            &format!(" This plan sets {setting}, but too late: a destroy obeys the old state.");
    } else if kept.holds(old).is_none() && is_too_old != Some(true) {
        confidence = Confidence::Likely;
        explanation +=
            &format!(" That is unless {setting} is on already, which the input does not show.");
    }
    let mut cost = if subject.traits.keeping_replaces {
        let cost = format!(
            "The next plan then only creates the new version. Setting {setting} cannot save this one, because that forces a replacement itself."
        );
        let command = ["terraform", "state", "rm", &subject.address().canonical()];
        findings.fix(fixes::command(
            "Keep this version by dropping it from the state",
            &command,
            cost,
        ));
        "It holds for the versions that are made from now on.".to_owned()
    } else {
        "Apply it by itself first, with the version unchanged: a destroy obeys the old state."
            .to_owned()
    };
    cost += " Versions that are kept are no longer managed, so remove them by hand.";
    if let Some((version, source)) = added.as_ref().filter(|_| is_too_old != Some(false)) {
        let release = &subject.release;
        cost += &format!(
            " It needs {} {version}; {}.",
            release.name,
            release.describe()
        );
        if is_too_old == Some(true) || !old.attribute(kept.attribute()).is_hidden() {
            findings.fix(fixes::upgrade(release, version, source));
        }
    }
    findings.add_for_destroy(
        review,
        RiskKind::VersionLoss,
        Severity::Medium,
        confidence,
        explanation,
    );
    let mut fix = review.edit(
        format!("Keep old versions with {setting}"),
        &format!("{} = {}", kept.attribute(), kept.example()),
        &cost,
    );
    fix.source = added.map(|(_, source)| source.to_owned());
    findings.fix(fix);
}
