//! Fixes that several rules offer.

use whyplan_knowledge::{Defect, Feature, Release, Term, Version};
use whyplan_plan::{Step, is_identifier};

use super::placement::{self, Setting, Suits};
use super::{blocks, hcl, state, wording};
use crate::diff::LabelStep;
use crate::rules::prelude::*;

/// The most other blocks that get a value back along with the attribute.
const MAX_TWINS: usize = 8;
/// The most deltas that are compared with each of the others.
const MAX_SEARCHED: usize = 200;

/// Sets the attribute to the value that it has now. A list is set whole.
pub fn keep_value(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    delta: &Delta,
    title: Message,
    cost: impl Mention,
) -> Option<Fix> {
    // The state holds a hash of what the configuration would have to say.
    if subject.traits.hashed.matches(&delta.dotted) {
        return None;
    }
    let (path, old) = match &delta.old_path[..] {
        [list @ .., Step::Index(_)] => (list, subject.change.before.at(list)),
        _ => (&delta.path[..], &delta.before),
    };
    let planned = subject.change.after.at(path);
    if hcl::is_too_long(old) || hcl::is_too_long(planned) {
        return None;
    }
    // Nested blocks cannot be set to a value, not even to none.
    let is_blocks = planned.items().iter().any(|item| item.as_map().is_some());
    if is_blocks || (old.is_null() && unit.plan.legacy) {
        return None;
    }
    let setting = |path: &[Step]| Setting {
        path: path.to_vec(),
        value: old.clone(),
    };
    let mut settings = vec![setting(path)];
    // A name that another block repeats, as a table does its key, must go back there too. One
    // variable feeds both.
    let is_twin = |other: &&Delta| {
        matches!(&other.path[..], [_, Step::Index(_), .., Step::Key(_)])
            && other.path.first() != path.first()
            && delta.before.as_str().is_some()
            && other.texts() == delta.texts()
    };
    let mut twins = subject
        .deltas
        .iter()
        .take(MAX_SEARCHED)
        .filter(is_twin)
        .take(MAX_TWINS)
        .peekable();
    if twins.peek().is_some() && !placement::has_input(unit, subject, &settings[0]) {
        settings.extend(twins.map(|twin| setting(&twin.path)));
    }
    let is_among_blocks = settings
        .iter()
        .any(|setting| is_in_one_of_several(subject, &setting.path));
    let which = is_among_blocks
        .then_some("Of several blocks with one name, change only the one that the diff shows.");
    placement::set(
        unit,
        subject,
        &settings,
        Suits::Alike,
        title,
        cost.mention().and(which),
    )
}

fn is_in_one_of_several(subject: &Subject<'_>, path: &[Step]) -> bool {
    (1..path.len()).any(|length| subject.change.after.at(&path[..length]).items().len() > 1)
}

pub fn keep_live_value(unit: &Unit<'_>, subject: &Subject<'_>, delta: &Delta) -> Option<Fix> {
    let title = message!(
        "Write the live value of {delta} into the configuration",
        delta
    );
    let cost = "The diff comes back if the value moves again.";
    keep_value(unit, subject, delta, title, cost)
}

pub fn ignore_changes(attribute: &Attribute<'_>, cost: impl Mention) -> Fix {
    let (unit, subject) = (attribute.unit, attribute.subject);
    let path = ignorable_path(subject, attribute.delta);
    let (title, entry) = if unit.plan.legacy {
        // Terraform 0.11 takes the start of a flat key, as a string.
        let top = Label::top_of(&attribute.delta.path);
        (top.mention(), message!("\"{top}\"", top))
    } else {
        (path.mention(), path.mention())
    };
    blocks::in_lifecycle(
        unit,
        subject,
        message!("Ignore changes to {title}", title),
        message!("ignore_changes = [{entry}]", entry),
        cost.mention()
            .and(also_ignored(attribute, path.steps().len())),
    )
}

/// The plan's other changes to a block that is ignored whole.
fn also_ignored(attribute: &Attribute<'_>, length: usize) -> Option<Message> {
    let (own, deltas) = (attribute.delta, &attribute.subject.deltas);
    let ignored = own.path.get(..length)?;
    let is_covered = |other: &&Delta| other.path != own.path && other.path.starts_with(ignored);
    let other = deltas.iter().take(MAX_SEARCHED).find(is_covered)?;
    Some(message!(
        "It also drops this plan's other changes there, such as that to {other}.",
        other
    ))
}

/// As much of the path as surely works, which may be a whole block. A plan tells neither a set from
/// a list nor a map from an object, and Terraform rejects an index into a set and silently
/// disregards a map's key that is written with a dot.
fn ignorable_path(subject: &Subject<'_>, delta: &Delta) -> Label {
    let (common, path) = (subject.common, &delta.path);
    let mut steps: Vec<LabelStep> = path.iter().take(1).map(LabelStep::from).collect();
    for (position, pair) in path.windows(2).enumerate() {
        let is_only_block = |name: &str| {
            common.single_blocks.iter().any(|known| known == name)
                && position + 2 < path.len()
                && subject.change.after.at(&path[..=position]).items().len() == 1
        };
        steps.push(match pair {
            [Step::Key(name), Step::Index(_)] if is_only_block(name) => LabelStep::Index(0),
            [Step::Index(_), Step::Key(name)] if is_identifier(name) => {
                LabelStep::Key(name.clone())
            }
            [Step::Key(name), Step::Key(key)] if common.maps.matches(name) => {
                LabelStep::MapKey(key.clone())
            }
            _ => break,
        });
    }
    steps.into_iter().collect()
}

pub fn upgrade(unit: &Unit<'_>, release: &Release, version: &Version, source: &Term) -> Fix {
    let provider = wording::provider(release);
    let constraint = message!("version = \">= {version}\"", version);
    let code = if state::supports(unit, Feature::ProviderSource) == Some(false) {
        hcl::existing_block(message!("provider \"{provider}\"", provider), constraint)
    } else {
        let origin =
            Name::of_provider_source(release).map(|name| message!("source  = {name}", name));
        let settings = hcl::lines([origin.mention(), constraint]);
        let requirement = hcl::block(message!("{provider} =", provider), settings);
        hcl::block("terraform", hcl::block("required_providers", requirement))
    };
    Fix::hcl(
        message!(
            "Upgrade the {provider} provider to {version} or later",
            provider,
            version
        ),
        code,
        message!(
            "Then run {init}. A newer release brings its other changes too, so read the next plan.",
            init = Command("init -upgrade")
        ),
    )
    .source(source.clone())
}

/// To the release that ends a defect, if there is one.
pub fn upgrade_past(unit: &Unit<'_>, defect: &Defect, release: &Release) -> Option<Fix> {
    Some(upgrade(
        unit,
        release,
        defect.fixed.as_ref()?,
        &defect.source,
    ))
}

pub fn plan_again(cost: &'static str) -> Fix {
    Fix::command("Plan again straight after the apply", &[&"plan"], cost)
}
