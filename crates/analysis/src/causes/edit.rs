//! What is left when no other rule fits: the configuration asks for it, or the input cannot tell.

use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};
use whyplan_report::prose::{code, list};

use super::{Attribute, Finding, cascade};
use crate::graph::Configured;

/// A plan does not hold the earlier configuration, so an edit is never certain.
pub fn explain(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (name, what) = (it.name(), it.what());
    let (confidence, explanation, evidence) = match &it.configured {
        _ if it.unit.common.mirrors.contains_key(it.delta.path.top()) => (
            Confidence::Likely,
            format!("{what}. It comes from the provider's default tags or labels."),
            "The resource's own tags do not change.".to_owned(),
        ),
        Configured::Set(origin) => {
            let inputs = origin.variables.iter().chain(&origin.dead_ends).map(code);
            let sources = origin.sources.iter().map(|source| code(source.spelled()));
            let inputs = list(inputs.chain(sources), 3);
            let how = if inputs.is_empty() {
                "The configuration asks for it.".to_owned()
            } else {
                format!("The configuration sets it from {inputs}.")
            };
            let drift = if it.subject.drift.is_none() && it.unit.plan.lists_all_drift {
                ", and nothing changed it outside Terraform"
            } else {
                ""
            };
            (
                Confidence::Likely,
                format!("{what}. {how}"),
                format!("The configuration sets {name}{drift}."),
            )
        }
        Configured::NotSet if it.delta.after.is_empty() => (
            Confidence::Likely,
            format!("{what}. The configuration does not set it, so it was probably taken out."),
            format!(
                "The configuration has no {name}. If it never had, the cloud or another resource set it."
            ),
        ),
        Configured::NotSet => (
            Confidence::Possible,
            format!(
                "{what}. The configuration does not set it, so it was taken out or the provider's default has changed."
            ),
            format!("The configuration has no {name}."),
        ),
        Configured::NotShown => (
            Confidence::Possible,
            format!("{what}. The plan shows no sign of another cause than an edit."),
            format!("The input does not show how {name} is configured."),
        ),
    };
    let mut finding = Finding::new(CauseKind::Edit, confidence, explanation)
        .because(evidence)
        .because(it.location());
    if matches!(it.configured, Configured::NotShown)
        && it.unit.common.images.matches(&it.delta.dotted)
    {
        finding.explanation += " If it comes from a lookup of the newest image, though, it moved by itself; plan JSON would show which.";
    }
    if it.subject.traits.hashed.matches(&it.delta.dotted)
        && it
            .delta
            .texts()
            .is_some_and(|(old, new)| crate::shapes::is_hex(old) && crate::shapes::is_hex(new))
    {
        finding.explanation += " The plan holds only a hash of it, so it cannot show what differs.";
    }
    if let Some((old, new)) = it
        .unit
        .brief(&it.delta.before)
        .zip(it.unit.brief(&it.delta.after))
        .filter(|_| it.unit.common.versions.matches(&it.delta.dotted))
    {
        finding.version = Some(it.version_note(
            VersionKind::Configured,
            false,
            format!("The configuration moves {name} from {old} to {new}."),
        ));
    }
    Some(finding)
}

/// An unknown value that matters and that nothing explains.
pub fn untraced(it: &Attribute<'_, '_>) -> Option<Finding> {
    if !cascade::needs_a_cause(it)
        || (matches!(it.configured, Configured::NotSet) && !it.delta.forces)
    {
        return None;
    }
    let why = match &it.configured {
        Configured::Set(origin) if !origin.dead_ends.is_empty() => {
            format!(
                "It comes from {}, which plan JSON leaves out; the saved plan (`-out`) would show it.",
                list(origin.dead_ends.iter().map(code), 3)
            )
        }
        Configured::Set(_) | Configured::NotSet => {
            "It refers to nothing that changes, so the provider itself makes it unknown.".into()
        }
        Configured::NotShown => {
            "The input does not show what it refers to; the saved plan (`-out`) would.".into()
        }
    };
    let finding = Finding::new(
        CauseKind::Unknown,
        Confidence::Possible,
        format!("{}. {why}", it.what()),
    );
    Some(finding.because("No other change in the plan accounts for the old value.".to_owned()))
}
