//! A value comes from a resource that the plan leaves alone, but which changed outside Terraform.

use crate::graph::Source;
use crate::rules::prelude::*;
use crate::rules::shared::{cascade, wording};

pub const RULE: Rule = Rule::new(
    "drifted-source",
    include_str!("drifted_source.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let mut sources = attribute.origin()?.sources.iter();
    sources.find_map(|source| from_source(attribute, source))
}

fn from_source(attribute: &Attribute<'_>, source: &Source) -> Option<Cause> {
    let (delta, path) = (attribute.delta, &source.attribute);
    if path.is_empty() {
        return None;
    }
    let mut records = attribute.unit.graph.drift_at(&source.address).into_iter();
    let drifted = records.find(|record| {
        let (saved, found) = (record.before.at(path), record.after.at(path));
        !saved.same_as(found)
            && cascade::holds(&delta.after, found)
            && cascade::holds(&delta.before, saved)
    })?;
    let theirs = message!("{path} of {owner}", path, owner = drifted.address);
    let explanation = message!(
        "{what}. It takes its value from {theirs}, which changed outside Terraform.",
        what = wording::what(attribute),
        theirs
    );
    let evidence = message!(
        "The refresh found {theirs} different from the last saved state.",
        theirs
    );
    Some(
        Cause::new(CauseKind::Drift, Likely, explanation)
            .following_source(&drifted.address)
            .because(evidence)
            .because(wording::refers_to(delta, source)),
    )
}
