//! Version drift that belongs to no one cause: counters that rise, and provider releases that
//! would plan differently. The rules for causes add notes of their own.

use whyplan_plan::Action;
use whyplan_report::kinds::{CauseKind, VersionKind};
use whyplan_report::model::{Fix, VersionNote};
use whyplan_report::prose::code;

use crate::causes::Causes;
use crate::diff::Delta;
use crate::fixes;
use crate::knowledge::{Counter, Defect, Lead, LeadKind};
use crate::unit::{Subject, Unit};

const MAX_NOTES: usize = 10;

pub fn find(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    causes: &Causes,
) -> (Vec<VersionNote>, Vec<Fix>) {
    let mut notes: Vec<VersionNote> = causes
        .attributes(subject)
        .filter_map(|(_, finding)| finding.version.clone())
        .take(MAX_NOTES)
        .collect();
    notes.extend(counter(unit, subject, causes));
    let mut fixes = Vec::new();
    let unexplained = causes.attributes(subject).filter(|(_, it)| {
        it.version
            .as_ref()
            .is_none_or(|note| note.kind != VersionKind::ProviderRelease)
    });
    if let Some((note, fix)) = unexplained
        .into_iter()
        .find_map(|(delta, finding)| lead(unit, subject, delta, finding.kind))
    {
        notes.push(note);
        fixes.extend(fix);
    }
    (notes, fixes)
}

/// The counter, if the apply raises it although the plan does not say so, with the defect behind that.
pub fn unplanned_counter<'a>(
    unit: &Unit<'_>,
    subject: &'a Subject<'_>,
    causes: &Causes,
) -> Option<(&'a Counter, Option<&'a Defect>)> {
    let counter = subject
        .counter()
        .filter(|_| subject.change.action == Action::Update && subject.counter_delta().is_none())?;
    let applies = counter
        .condition
        .as_ref()
        .is_none_or(|condition| condition.holds(&subject.change.after) == Some(true));
    let raising = causes.substantial(subject).find(|it| {
        !unit.is_label(it) && !counter.except.matches(&it.dotted) && !it.is_between_zeros()
    })?;
    // A release that lacks the counter altogether has nothing to leave out.
    let exists = !subject
        .change
        .before
        .attribute(&counter.attribute)
        .is_null();
    let fits = |defect: &&Defect| {
        defect.hides_counter
            && defect.attributes.matches(&raising.dotted)
            && defect.affects(&subject.release) != Some(false)
    };
    (applies && exists).then(|| (counter, subject.defects.iter().copied().find(fits)))
}

fn counter(unit: &Unit<'_>, subject: &Subject<'_>, causes: &Causes) -> Option<VersionNote> {
    let counter = subject
        .counter()
        .filter(|_| matches!(subject.change.action, Action::Update | Action::Replace(_)))?;
    let (name, noun) = (code(&counter.attribute), &subject.traits.noun);
    // Helm keeps its revision inside a larger computed block.
    let whole = subject.change.before.attribute(&counter.attribute);
    let old = if whole.text().is_some() {
        whole
    } else {
        whole.items().first().unwrap_or(whole).attribute("revision")
    };
    let old: Option<u64> = unit.bare(old).and_then(|text| text.parse().ok());
    let next = old.and_then(|old| old.checked_add(1));
    let version = next.map_or_else(|| "a new version".into(), |next| format!("version {next}"));
    let is_new_object = subject.change.action.is_replace() && !subject.traits.published;
    let explanation = match subject.counter_delta() {
        _ if is_new_object => return None,
        Some(delta) if delta.after.is_zero() && unit.plan.legacy => {
            format!(
                "Nothing resets: Terraform 0.11 prints the unknown {name} as 0. The apply makes {version} of this {noun}."
            )
        }
        Some(delta) if delta.after.is_unknown() => {
            let fate = if subject.is_lost() {
                ""
            } else {
                ", and the earlier ones stay"
            };
            format!(
                "The apply makes {version} of this {noun}{fate}. The service picks the number, so the plan shows {name} as unknown."
            )
        }
        Some(_) => return None,
        None => {
            let (_, defect) = unplanned_counter(unit, subject, causes)?;
            let known = defect.map(|it| {
                format!(
                    " A known defect like this affects {}; {}.",
                    it.releases(&subject.release.name),
                    subject.release.describe()
                )
            });
            format!(
                "The apply makes {version} of this {noun}, although the plan shows {name} unchanged. Whatever follows {name} changes only in a second plan.{}",
                known.unwrap_or_default()
            )
        }
    };
    let [from, to] = [old, next].map(|number| number.map(|it| it.to_string()));
    Some(VersionNote {
        rule: None,
        attribute: counter.attribute.clone(),
        kind: VersionKind::Counter,
        from,
        to,
        recurs: false,
        explanation,
    })
}

/// A changelog entry about this attribute, from a release that the plan's provider may predate.
fn lead(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    delta: &Delta,
    cause: CauseKind,
) -> Option<(VersionNote, Option<Fix>)> {
    let release = &subject.release;
    let looks_spurious = matches!(
        cause,
        CauseKind::Equivalent | CauseKind::ProviderDefault | CauseKind::Drift | CauseKind::Unknown
    );
    let describe = |lead: &Lead| {
        let version = lead.version()?;
        let predates = release.is_within(None, Some(&version));
        let what = match lead.kind {
            // A change of behaviour concerns those who have the release, and only while it is recent.
            LeadKind::NowForcesReplacement | LeadKind::DefaultChanged => {
                let is_relevant = if lead.kind == LeadKind::DefaultChanged {
                    cause == CauseKind::ProviderDefault
                } else {
                    delta.forces && looks_spurious
                };
                let what = if lead.kind == LeadKind::DefaultChanged {
                    "changed the default of"
                } else {
                    "began to force a replacement for"
                };
                return (is_relevant && predates == Some(false)).then_some((version, what, false));
            }
            LeadKind::NowUpdatable if delta.forces => "made it possible to update in place",
            LeadKind::SpuriousReplacement
                if delta.forces && (looks_spurious || predates == Some(true)) =>
            {
                "fixed a needless replacement over"
            }
            LeadKind::PerpetualDiff if looks_spurious => "fixed a diff that kept coming back in",
            _ => return None,
        };
        (predates != Some(false)).then_some((version, what, true))
    };
    let leads = unit
        .knowledge
        .leads(&subject.address().resource_type)
        .iter()
        .filter(|lead| lead.is_about(&delta.dotted));
    let (lead, (version, what, is_fix)) = leads
        .filter_map(|lead| Some((lead, describe(lead)?)))
        .max_by(|a, b| a.1.0.cmp(&b.1.0))?;
    let explanation = format!(
        "A lead: {} {version} {what} {}, perhaps only in some cases; {}.",
        release.name,
        unit.name(delta),
        release.describe()
    );
    let is_surely_older = is_fix && release.is_within(None, Some(&version)) == Some(true);
    let note = VersionNote {
        rule: None,
        attribute: unit.secrets.mask(&delta.label).into_owned(),
        kind: VersionKind::ProviderRelease,
        from: release.exact.as_ref().map(ToString::to_string),
        to: Some(version.to_string()).filter(|_| is_fix),
        recurs: false,
        explanation,
    };
    Some((
        note,
        is_surely_older.then(|| fixes::upgrade(release, &version, lead.source)),
    ))
}
