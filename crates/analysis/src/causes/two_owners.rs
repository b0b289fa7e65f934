//! One setting with two owners: an inline list, and separate resources that add to the same list.

use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::prose::code;

use super::{Attribute, Finding};

pub fn explain(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (change, top) = (it.subject.change, it.delta.path.top());
    let types = it
        .subject
        .traits
        .also_managed_by
        .get(top)
        .filter(|_| it.delta.after.is_empty() && !it.delta.before.is_empty())?;
    let ids = ["id", "name", "arn"].map(|name| change.before.attribute(name).as_str());
    let (other, confidence) = types
        .iter()
        .flat_map(|resource_type| it.unit.graph.untouched_of_type(resource_type))
        .find_map(|other| {
            let value = other.value.get();
            let points_here = value
                .entries()
                .any(|(_, entry)| entry.as_str().is_some_and(|text| ids.contains(&Some(text))));
            // Text shows only that such a resource was refreshed.
            let is_beside = value.as_map().is_some_and(|map| map.partial)
                && other.address.modules == change.address.modules;
            (points_here || is_beside).then_some((
                other,
                if points_here {
                    Confidence::Likely
                } else {
                    Confidence::Possible
                },
            ))
        })?;
    let (name, other) = (code(top), code(&other.address));
    let explanation = format!(
        "{}. Both this resource's {name} and {other} manage that list, so each apply undoes the other's entry.",
        it.what()
    );
    let fix = it.ignore_fix(&format!(
        "Better still, move every entry of {name} to a resource of its own, so that the list has one owner."
    ));
    let mut finding = Finding::new(CauseKind::Drift, confidence, explanation)
        .because(format!("{other} is a type that adds entries to {name}."))
        .fix(fix);
    finding.recurs = Some((
        confidence,
        format!(
            "{other} puts its entry back in the next apply, and the one after removes it again."
        ),
    ));
    Some(finding)
}
