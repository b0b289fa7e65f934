//! Old and new mean the same.

use whyplan_plan::Value;
use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::prose::code;

use super::{Attribute, Finding, cascade};
use crate::diff::DeltaKind;
use crate::{diff, fixes};

pub fn explain(it: &Attribute<'_, '_>) -> Option<Finding> {
    let Some(sameness) = it.delta.sameness else {
        return in_the_wrong_argument(it);
    };
    let name = it.name();
    let inside = it
        .unit
        .describe_inside(it.delta)
        .map(|places| format!(", at {places}"))
        .unwrap_or_default();
    let outcome = if it.delta.forces {
        "The provider compares it literally, so it forces the replacement all the same."
    } else {
        "Its meaning stays."
    };
    let explanation = format!(
        "{name} differs only in {}{inside}. {outcome}",
        sameness.difference
    );
    let finding =
        Finding::new(CauseKind::Equivalent, sameness.confidence, explanation).because(format!(
            "The old and the new value are equal apart from {}.",
            sameness.difference
        ));
    if it.delta.kind == DeltaKind::Mark || (it.delta.is_between_zeros() && !it.delta.forces) {
        return Some(finding);
    }
    let respell = it.keep_fix(
        format!("Spell {name} as it is stored"),
        "The configuration then matches the state literally. Nothing changes in the cloud.",
    );
    let ignore = (it.delta.forces || respell.is_none())
        .then(|| it.ignore_fix(&format!("Real edits to {name} are ignored too.")));
    Some(finding.fix(respell).fix(ignore))
}

/// The provider reads the value back into another argument, so this one never converges.
fn in_the_wrong_argument(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (change, top) = (it.subject.change, it.delta.path.top());
    let right = it.subject.traits.belongs_in.get(&it.delta.dotted)?;
    let wanted = change.after.attribute(top);
    let is_there =
        |item: &Value| item.is_hidden() || cascade::holds(change.before.attribute(right), item);
    if wanted.is_empty()
        || !wanted.items().iter().all(is_there)
        || !wanted.items().iter().any(|item| !item.is_hidden())
    {
        return None;
    }
    let (wrong, right_name) = (code(top), code(right));
    let forces = if it.delta.forces {
        ", and each time that forces the replacement"
    } else {
        ""
    };
    let explanation = format!(
        "{wrong} lists what the object already has in {right_name}. The provider reads these values back into {right_name} only, so every plan adds them to {wrong} again{forces}."
    );
    let values = diff::literal(change.before.attribute(right), it.unit.secrets)
        .unwrap_or_else(|| "[]".into());
    let fix = fixes::in_resource(
        it.unit,
        it.subject,
        format!("Use {right_name} in place of {wrong}"),
        &format!("{top} = null\n{right} = {values}"),
        "Keep your references in place of the literal ids. Nothing changes in the cloud.",
    );
    let mut finding = Finding::new(CauseKind::Equivalent, Confidence::Likely, explanation)
        .because(format!("The new {wrong} equals the old {right_name}."))
        .fix(fix);
    finding.recurs = Some((
        Confidence::Likely,
        format!(
            "{wrong} never matches what is read back, so the next plan shows this change again."
        ),
    ));
    Some(finding)
}
