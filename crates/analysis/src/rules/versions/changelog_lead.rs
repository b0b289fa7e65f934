//! A changelog entry about a changed attribute, from a release that the plan's provider may predate.

use whyplan_knowledge::{Lead, LeadKind};

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "changelog-lead",
    include_str!("changelog_lead.md"),
    Check::Version(check),
);

fn check(review: &Review<'_>) -> Option<VersionNote> {
    let mut attributes = review.causes.attributes(review.subject);
    attributes.find_map(|(delta, cause)| {
        let note = cause.version.as_ref();
        let has_defect = note.is_some_and(|note| note.kind == VersionKind::ProviderRelease);
        // What follows another change is better stopped there than by an upgrade.
        let follows = cause.follows.is_some() || review.causes.main.kind == CauseKind::Cascade;
        if has_defect || follows {
            return None;
        }
        newest_lead(review, delta, cause.kind)
    })
}

fn newest_lead(review: &Review<'_>, delta: &Delta, cause: CauseKind) -> Option<VersionNote> {
    let (subject, release) = (review.subject, &review.subject.release);
    let predates = |lead: &Lead| release.is_within(None, Some(&lead.version));
    let leads = review
        .unit
        .knowledge
        .leads(&subject.address().resource_type);
    let (lead, what) = leads
        .iter()
        .filter(|lead| lead.is_about(&delta.dotted))
        .filter_map(|lead| Some((lead, bearing(lead, delta, cause, predates(lead))?)))
        .max_by_key(|(lead, _)| &lead.version)?;
    let explanation = message!(
        "A lead: {provider} {version} {what} {delta}, perhaps only in some cases; {yours}.",
        provider = wording::provider(release),
        version = lead.version,
        what,
        delta,
        yours = wording::your_release(release)
    );
    let is_ahead = predates(lead) != Some(false);
    let mut note = VersionNote::new(VersionKind::ProviderRelease, delta, explanation)
        .between(&release.exact, is_ahead.then_some(&lead.version));
    if predates(lead) == Some(true) {
        note.fix = Some(fixes::upgrade(
            review.unit,
            release,
            &lead.version,
            &lead.source,
        ));
    }
    Some(note)
}

/// What the release did, if that bears on this diff. A change of behaviour concerns those who have
/// the release, and a fix those who may lack it.
fn bearing(
    lead: &Lead,
    delta: &Delta,
    cause: CauseKind,
    predates: Option<bool>,
) -> Option<&'static str> {
    let looks_spurious = matches!(
        cause,
        CauseKind::Equivalent | CauseKind::ProviderDefault | CauseKind::Drift | CauseKind::Unknown
    );
    let has_release = predates == Some(false);
    match lead.kind {
        LeadKind::DefaultChanged if has_release && cause == CauseKind::ProviderDefault => {
            Some("changed the default of")
        }
        LeadKind::NowForcesReplacement if has_release && delta.forces && looks_spurious => {
            Some("began to force a replacement for")
        }
        _ if has_release => None,
        LeadKind::NowUpdatable if delta.forces => Some("made it possible to update in place"),
        LeadKind::SpuriousReplacement if delta.forces && (looks_spurious || predates.is_some()) => {
            Some("fixed a needless replacement over")
        }
        LeadKind::PerpetualDiff if looks_spurious => Some("fixed a diff that kept coming back in"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_lb_target_group.api must be replaced
        -/+ resource "aws_lb_target_group" "api" {
              ~ health_check {
                  ~ interval = 30 -> 10 # forces replacement
                }
            }"#;

    #[test]
    fn a_later_release_that_updates_in_place_is_a_lead() {
        let plan = text(PLAN).provider("aws", "4.45.0");
        assert_finds(
            &RULE,
            plan,
            "aws_lb_target_group.api",
            "4.46.0 made it possible to update in place",
        )
        .version(VersionKind::ProviderRelease)
        .fix(r#"version = ">= 4.46.0""#);
    }

    #[test]
    fn a_release_that_you_have_is_no_lead() {
        let plan = text(PLAN).provider("aws", "4.46.0");
        assert_quiet(&RULE, plan);
    }
}
