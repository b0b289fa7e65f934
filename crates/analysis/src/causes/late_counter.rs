//! An attribute that catches up with a version counter which an earlier apply raised without planning it.

use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};
use whyplan_report::prose::code;

use super::{Attribute, Finding, Follows};
use crate::knowledge::Release;
use crate::{fixes, shapes};

pub fn explain(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (old, new) = it.delta.texts()?;
    let (old_number, new_number) =
        shapes::differing_numbers(old, new).filter(|(old, new)| old < new)?;
    let (source, owner) = it.origin()?.sources.iter().find_map(|source| {
        let counter = it
            .unit
            .knowledge
            .listed(&source.address.resource_type)?
            .counter
            .as_ref()?;
        let has_new_number = |owner: &&whyplan_plan::Object| {
            owner.value.get().attribute(&counter.attribute).text() == Some(&new_number.to_string())
        };
        let owner = it
            .unit
            .graph
            .untouched_at(&source.address)
            .into_iter()
            .find(has_new_number)?;
        (source.attribute.top() == counter.attribute).then_some((source, owner))
    })?;
    let owner_type = &owner.address.resource_type;
    let as_change =
        whyplan_plan::ResourceChange::new(owner.address.clone(), whyplan_plan::Action::NoOp);
    let release = Release::of(it.unit.plan.provider_of(&as_change), owner_type);
    let defect = it
        .unit
        .knowledge
        .defects(owner_type)
        .into_iter()
        .find(|defect| defect.hides_counter && defect.affects(&release) == Some(true));

    let counter = format!("{} of {}", code(&source.attribute), code(&owner.address));
    let explanation = format!(
        "{}. It follows {counter}, which an earlier apply raised from {old_number} to {new_number} without planning it, so this change comes one plan late.",
        it.what()
    );
    let kind = if defect.is_some() {
        CauseKind::ProviderBug
    } else {
        CauseKind::Cascade
    };
    let mut finding = Finding::new(kind, Confidence::Likely, explanation)
        .following(Follows::Source(owner.address.text.clone()))
        .because(format!("In the configuration, {} refers to {}, which is {new_number} already and does not change in this plan.", it.name(), code(source.spelled())));
    let mut note = format!("{} catches up with {counter}.", it.name());
    if let Some(defect) = defect {
        note = format!(
            "{note} {} This affects {}; {}.",
            defect.explanation,
            defect.releases(&release.name),
            release.describe()
        );
        finding.fixes.extend(
            defect
                .fixed
                .as_ref()
                .map(|fixed| fixes::upgrade(&release, fixed, &defect.source)),
        );
    }
    finding.version = Some(it.version_note(VersionKind::Counter, false, note));
    Some(finding)
}
