//! A diff that a documented provider defect produces. It revises what the general rules found.

use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};

use super::{Attribute, Finding};
use crate::fixes;
use crate::knowledge::Defect;

pub fn revise(it: &Attribute<'_, '_>, general: Finding) -> Finding {
    // A defect does not explain what the plan itself accounts for.
    let is_open = |defect: &Defect| match defect.looks_like {
        Some(kind) => kind == general.kind,
        None => {
            general.follows.is_none()
                && general.confidence != Confidence::Certain
                && !it.delta.after.has_unknown()
        }
    };
    let mut fitting: Vec<&Defect> = it
        .subject
        .defects
        .iter()
        .copied()
        .filter(|defect| is_open(defect) && fits(it, defect))
        .collect();
    let release = &it.subject.release;
    fitting.sort_by_key(|defect| {
        defect
            .affects(release)
            .map_or(1, |affected| if affected { 0 } else { 2 })
    });
    let Some(defect) = fitting.first() else {
        return general;
    };
    let releases = defect.releases(&release.name);
    match defect.affects(release) {
        Some(true) => {
            let explanation = format!(
                "{}. {} This affects {releases}; {}.",
                it.what(),
                defect.explanation,
                release.describe()
            );
            let finding = Finding::new(CauseKind::ProviderBug, Confidence::Likely, explanation);
            with_remedies(
                it,
                defect,
                Finding {
                    evidence: general.evidence,
                    fixes: general.fixes,
                    ..finding
                },
                Confidence::Likely,
            )
        }
        None => {
            let mut finding = general;
            if let Some(how_to_tell) = &defect.how_to_tell {
                finding.kind = CauseKind::Unknown;
                finding.confidence = Confidence::Possible;
                finding.explanation = format!(
                    "{}. Either it was edited, or this is a defect in {releases}. {} {how_to_tell}",
                    it.what(),
                    defect.explanation
                );
            } else {
                finding.explanation += &format!(
                    " It may be a known defect of {releases}; {}. {}",
                    release.describe(),
                    defect.explanation
                );
            }
            with_remedies(it, defect, finding, Confidence::Possible)
        }
        Some(false) => general.because(format!(
            "A defect with the same diff affects {releases}, but not your release: {}.",
            release.describe()
        )),
    }
}

pub(super) fn fits(it: &Attribute<'_, '_>, defect: &Defect) -> bool {
    !defect.hides_counter
        && it.delta.kind != crate::diff::DeltaKind::Mark
        && defect.attributes.matches(&it.delta.dotted)
        && defect
            .condition
            .as_ref()
            .is_none_or(|condition| condition.holds(&it.subject.change.after) != Some(false))
        && defect
            .from
            .as_ref()
            .is_none_or(|wanted| wanted.accepts(&it.delta.before))
        && defect
            .to
            .as_ref()
            .is_none_or(|wanted| wanted.accepts(&it.delta.after))
}

fn with_remedies(
    it: &Attribute<'_, '_>,
    defect: &Defect,
    mut finding: Finding,
    confidence: Confidence,
) -> Finding {
    let (name, release) = (it.name(), &it.subject.release);
    let mut general_fixes = std::mem::take(&mut finding.fixes);
    // On a release that is not known to have the defect, its remedies come second.
    let first_fixes = if confidence == Confidence::Possible {
        std::mem::take(&mut general_fixes)
    } else {
        Vec::new()
    };
    finding.fixes.extend(
        defect
            .fixed
            .as_ref()
            .map(|fixed| fixes::upgrade(release, fixed, &defect.source)),
    );
    if defect.ignorable {
        let until = if defect.fixed.is_some() {
            " Remove it after the upgrade."
        } else {
            ""
        };
        finding
            .fixes
            .push(it.ignore_fix(&format!("Real edits to {name} are ignored too.{until}")));
    } else {
        finding.fixes.extend(general_fixes);
    }
    finding
        .fixes
        .first_mut()
        .into_iter()
        .for_each(|fix| fix.source = Some(defect.source.clone()));
    let advised = finding
        .fixes
        .first_mut()
        .map_or(&mut finding.explanation, |fix| &mut fix.cost);
    advised.extend(defect.advice.iter().map(|advice| format!(" {advice}")));
    finding.fixes.splice(..0, first_fixes);
    // Where it may as well be an edit, a warning that it recurs would be a false alarm half the time.
    if defect.recurs
        && (confidence > Confidence::Possible
            || (defect.how_to_tell.is_none() && finding.kind != CauseKind::Edit))
    {
        finding.recurs = Some((
            confidence,
            format!("The apply does not settle {name}, so the next plan shows this change again."),
        ));
    }
    let explanation = format!(
        "A defect in {name} affects {}; {}.",
        defect.releases(&release.name),
        release.describe()
    );
    let mut note = it.version_note(VersionKind::ProviderRelease, defect.recurs, explanation);
    (note.from, note.to) = (
        release.exact.as_ref().map(ToString::to_string),
        defect.fixed.as_ref().map(ToString::to_string),
    );
    finding.version = Some(note);
    finding.because(format!(
        "It matches the report at {}.",
        whyplan_report::prose::code(&defect.source)
    ))
}
