//! Fixes that change only the state, each in the form that the plan's tool and release has.

use whyplan_knowledge::{Feature, is_older};
use whyplan_plan::{Address, ModuleStep, Tool};

use super::{blocks, hcl};
use crate::rules::prelude::*;

/// `None` if the input does not state the release.
pub fn supports(unit: &Unit<'_>, feature: Feature) -> Option<bool> {
    if unit.plan.legacy {
        return Some(false);
    }
    match unit
        .knowledge
        .common()
        .first_release(unit.plan.tool, feature)
    {
        Some(first) => Some(!is_older(unit.plan.tool_version.as_deref()?, first)),
        None => Some(true),
    }
}

/// Gives each object its new address.
pub fn moves(unit: &Unit<'_>, pairs: &[(&Address, &Address)]) -> Fix {
    let crosses = pairs
        .iter()
        .any(|(from, to)| may_cross_packages(unit, from, to));
    let feature = if crosses {
        Feature::MovedBetweenPackages
    } else {
        Feature::Moved
    };
    let is_supported = supports(unit, feature);
    if is_supported == Some(false) {
        return move_commands(
            pairs
                .iter()
                .map(|(from, to)| (from.mention(), to.mention())),
        );
    }
    let blocks = pairs.iter().map(|(from, to)| hcl::moved(from, to));
    let needs = is_supported
        .is_none()
        .then(|| needs(unit, feature, "state mv"));
    Fix::hcl(
        "Record the new address with `moved`",
        hcl::paragraphs(blocks),
        message!("Only the state changes.").and(needs),
    )
}

pub fn move_commands(pairs: impl Iterator<Item = (Message, Message)>) -> Fix {
    let commands = pairs.map(|(from, to)| vec!["state".mention(), "mv".mention(), from, to]);
    Fix::commands(
        "Move it to the new address in the state",
        commands.collect(),
        "This release has no `moved` block for it. The state changes at once, so nobody may apply \
         the old configuration afterwards.",
    )
}

fn may_cross_packages(unit: &Unit<'_>, from: &Address, to: &Address) -> bool {
    let is_own = |modules: &[ModuleStep]| unit.graph.sharing().is_own_source(modules);
    !is_own(&from.modules) || !is_own(&to.modules)
}

/// Drops a deleted object from the state and leaves it in the cloud.
pub fn forget(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    title: Message,
    cost: Message,
) -> Option<Fix> {
    let has_lifecycle = supports(unit, Feature::RemovedLifecycle);
    // A block with no `lifecycle` forgets in OpenTofu and destroys in Terraform, so it is written
    // only for a release that is known to need it.
    let is_form_known = has_lifecycle.is_some() || unit.plan.tool == Tool::Terraform;
    if subject.change.reason != Some(Reason::NoResourceConfig)
        || supports(unit, Feature::Removed) == Some(false)
        || !is_form_known
    {
        return Some(Fix::command(title, &[&"state", &"rm", subject], cost));
    }
    let from = hcl::argument("from", Address::parse(&subject.address().block())?);
    let (lifecycle, caveat) = match has_lifecycle {
        Some(true) => (true, None),
        None => (true, Some(needs(unit, Feature::Removed, "state rm"))),
        Some(false) => (
            false,
            Some(message!(
                "Use it with OpenTofu only: Terraform would destroy the object."
            )),
        ),
    };
    let lifecycle = lifecycle.then(|| hcl::block("lifecycle", "destroy = false"));
    let code = hcl::block("removed", hcl::lines([from, lifecycle.mention()]));
    let has_key = subject.address().has_any_key();
    let others = has_key.then(|| blocks::also_applies(unit, subject));
    Some(Fix::hcl(title, code, cost.and(caveat).and(others)))
}

fn needs(unit: &Unit<'_>, feature: Feature, command: &'static str) -> Message {
    let release = unit
        .knowledge
        .common()
        .first_release(unit.plan.tool, feature);
    message!(
        "It needs release {release} or later; before that, use {command}.",
        release,
        command = Command(command)
    )
}
