//! The configuration does not set the attribute, and the provider supplies the new value.

use whyplan_plan::{Step, Value};
use whyplan_report::kinds::{CauseKind, Confidence};

use super::{Attribute, Finding};
use crate::graph::Configured;

pub fn explain(it: &Attribute<'_, '_>) -> Option<Finding> {
    let delta = it.delta;
    if delta.after.text().is_none()
        || it.unit.is_label(delta)
        || matches!(delta.path.last(), Some(Step::Index(_)))
    {
        return None;
    }
    let (confidence, evidence) = match it.configured {
        Configured::NotSet if delta.before.is_zero() => (
            Confidence::Likely,
            format!("The configuration does not set {}, and the state has no value for it.", it.name()),
        ),
        // With no configuration to look at, a known defect or a changelog entry must vouch for it.
        Configured::NotShown if delta.before.is_zero() && (is_documented(it) || appears_as_default(it)) => (
            Confidence::Possible,
            "The state has no value for it. The input does not show whether the configuration sets one."
                .into(),
        ),
        _ => return None,
    };
    let probably = if confidence == Confidence::Possible {
        "probably "
    } else {
        ""
    };
    let explanation = format!(
        "{}. That is {probably}the provider's default, not a value from the configuration.",
        it.what()
    );
    let mut finding =
        Finding::new(CauseKind::ProviderDefault, confidence, explanation).because(evidence);
    if delta.before.is_null() {
        finding.explanation +=
            " An attribute appears like this after a provider upgrade or an import.";
    }
    let ignore = delta.forces.then(|| {
        it.ignore_fix(&format!(
            "The object stays as it is, and later edits to {} are ignored too.",
            it.name()
        ))
    });
    Some(finding.fix(ignore))
}

/// An argument that a release has added has no old value at all, and its default is a switch or a
/// choice such as `STANDARD`. An argument that was there before has been read back, at least as empty.
fn appears_as_default(it: &Attribute<'_, '_>) -> bool {
    let delta = it.delta;
    let is_choice = |text: &str| {
        text.starts_with(char::is_uppercase)
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let is_argument =
        delta.path.len() == 1 || matches!(delta.path[delta.path.len() - 2], Step::Index(_));
    let is_default_like = delta.after.is_zero()
        || matches!(delta.after, Value::Bool(_))
        || delta.after.as_str().is_some_and(is_choice);
    // Terraform 0.11 prints null and empty alike.
    delta.before.is_null()
        && is_argument
        && is_default_like
        && (!it.unit.plan.legacy
            || delta
                .after
                .text()
                .is_some_and(|it| it == "false" || it == "true"))
}

fn is_documented(it: &Attribute<'_, '_>) -> bool {
    let as_default = |defect: &&crate::knowledge::Defect| {
        defect.looks_like == Some(CauseKind::ProviderDefault) && super::defect::fits(it, defect)
    };
    it.subject.defects.iter().any(as_default)
        || it.unit.common.added_defaults.matches(&it.delta.dotted)
}
