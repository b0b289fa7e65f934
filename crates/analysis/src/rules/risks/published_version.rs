//! A published, immutable version is destroyed when its successor is made.

use whyplan_knowledge::{Lead, LeadKind};

use crate::rules::prelude::*;
use crate::rules::shared::placement::{self, Setting, Suits};
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "published-version",
    include_str!("published_version.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, old) = (review.subject, &review.subject.change.before);
    if !subject.traits.published || !subject.is_lost() {
        return None;
    }
    let mut numbers = subject
        .common
        .links
        .counters
        .iter()
        .map(|name| old.attribute(name));
    let number = numbers
        .find(|number| number.text().is_some())
        .map_or(Message::Withheld, quote);
    let explanation = message!(
        "{version} of this {noun} is destroyed, although others may still use it.",
        version = message!("Version {number}", number).or("The published version"),
        noun = subject.traits.noun
    );
    let mut risk = Risk::new(
        RiskKind::VersionLoss,
        Severity::Medium,
        Certain,
        explanation,
    )
    .by_traits();
    let Some(keeping) = Keeping::of(review) else {
        return Some(risk);
    };
    let setting = keeping.condition.attribute();
    if keeping.condition.holds(&subject.change.after) == Some(true) {
        let too_late = message!(
            "This plan sets {setting}, but too late: a destroy obeys the old state.",
            setting
        );
        risk.explanation = risk.explanation.and(too_late);
    } else if keeping.condition.holds(old).is_none() && keeping.is_too_new != Some(true) {
        let unless = message!(
            "That is unless {setting} is on already, which the input does not show.",
            setting
        );
        (risk.confidence, risk.explanation) = (Likely, risk.explanation.and(unless));
    }
    Some(
        risk.fix(keeping.forget(subject))
            .fix(keeping.upgrade(review.unit, subject))
            .fix(keeping.turn_on(review.unit, subject)),
    )
}

/// The setting that keeps old versions.
struct Keeping<'a> {
    condition: &'a Condition,
    /// The release that added it.
    added: Option<&'a Lead>,
    /// Whether the plan's provider lacks it. `None` if the input does not say.
    is_too_new: Option<bool>,
}

impl<'a> Keeping<'a> {
    fn of(review: &Review<'a>) -> Option<Self> {
        let (subject, change) = (review.subject, review.subject.change);
        let condition = subject.traits.kept_if.as_ref()?;
        let leads = review.unit.knowledge.leads(&change.address.resource_type);
        let added = leads
            .iter()
            .find(|lead| lead.kind == LeadKind::SkipDestroyAdded);
        let has_setting = |object: &Value| {
            object
                .as_map()
                .is_some_and(|map| map.get(&condition.attribute()).is_some())
        };
        let is_too_new = match added {
            Some(lead) if !has_setting(&change.before) && !has_setting(&change.after) => {
                subject.release.is_within(None, Some(&lead.version))
            }
            _ => Some(false),
        };
        Some(Self {
            condition,
            added,
            is_too_new,
        })
    }

    fn forget(&self, subject: &Subject<'_>) -> Option<Fix> {
        if !subject.traits.keeping_replaces {
            return None;
        }
        let cost = message!(
            "The next plan then only creates the new version. Setting {setting} cannot save this \
             one, because that forces a replacement itself.",
            setting = self.condition.attribute()
        );
        let title = "Keep this version by dropping it from the state";
        Some(Fix::command(title, &[&"state", &"rm", subject], cost))
    }

    fn upgrade(&self, unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Fix> {
        let added = self.added?;
        // Input that would show the setting, and does not, comes from a release without it.
        let would_show = !subject
            .change
            .before
            .attribute(&self.condition.attribute())
            .is_hidden();
        let is_needed = self.is_too_new.unwrap_or(would_show);
        is_needed.then(|| fixes::upgrade(unit, &subject.release, &added.version, &added.source))
    }

    fn turn_on(&self, unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Fix> {
        let when = if subject.traits.keeping_replaces {
            "It holds for the versions that are made from now on."
        } else {
            "Apply it by itself first, with the version unchanged: a destroy obeys the old state."
        };
        let mut cost = when
            .mention()
            .and("Versions that are kept are no longer managed, so remove them by hand.");
        if self.is_too_new != Some(false)
            && let Some(added) = self.added
        {
            cost = cost.and(message!(
                "It needs {provider} {version}; {yours}.",
                provider = wording::provider(&subject.release),
                version = added.version,
                yours = wording::your_release(&subject.release)
            ));
        }
        let setting = self.condition.attribute();
        let title = message!("Keep old versions with {setting}", setting);
        let settings = [Setting::new(&setting, self.condition.example())];
        let fix = placement::set(unit, subject, &settings, Suits::Any, title, cost)?;
        Some(fix.source(self.added.map(|lead| lead.source.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn state_has_skip_destroy(is_on: bool) -> Plan {
        let old = json!({"version": "1.0.0", "skip_destroy": is_on});
        let component =
            Resource::new("aws_imagebuilder_component.base", old).replaces("version", "1.0.1");
        json([component])
    }

    #[test]
    fn the_next_version_destroys_the_last() {
        assert_finds(
            &RULE,
            state_has_skip_destroy(false),
            "aws_imagebuilder_component.base",
            r#"Version `"1.0.0"` of this component is destroyed"#,
        )
        .risk(RiskKind::VersionLoss, Severity::Medium, Certain)
        .fix("skip_destroy = true");
    }

    #[test]
    fn skip_destroy_in_the_state_keeps_it() {
        assert_quiet(&RULE, state_has_skip_destroy(true));
    }
}
