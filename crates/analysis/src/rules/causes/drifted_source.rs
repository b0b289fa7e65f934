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

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn instance() -> Resource {
        Resource::new("aws_instance.web", json!({"public_ip": "203.0.113.77"}))
    }

    fn record() -> Resource {
        Resource::new(
            "aws_route53_record.web",
            json!({"records": ["203.0.113.10"]}),
        )
        .updates("records", ["203.0.113.77"])
        .refers("records", "aws_instance.web.public_ip")
    }

    #[test]
    fn a_record_follows_an_address_that_changed_outside() {
        let instance = instance().drifted_from("public_ip", "203.0.113.10");
        assert_finds(
            &RULE,
            json([instance, record()]),
            "aws_route53_record.web",
            "which changed outside Terraform",
        )
        .cause(CauseKind::Drift, Likely)
        .follows("aws_instance.web");
    }

    #[test]
    fn drift_from_a_value_that_the_record_never_had_is_not_its_cause() {
        let instance = instance().drifted_from("public_ip", "203.0.113.99");
        assert_quiet(&RULE, json([instance, record()]));
    }
}
