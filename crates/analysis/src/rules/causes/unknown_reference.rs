//! An unknown value whose argument refers to something that is unknown.

use crate::graph::{Origin, Source};
use crate::rules::prelude::*;
use crate::rules::shared::{cascade, wording};

pub const RULE: Rule = Rule::new(
    "unknown-reference",
    include_str!("unknown_reference.md"),
    Check::UnknownValue(check),
);

/// A reference, and a change that it may mean.
type Candidate<'s, 'a> = (&'s Source, &'a Subject<'a>);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let origin = attribute.origin()?;
    let mut candidates: Vec<Candidate<'_, '_>> = Vec::new();
    for source in &origin.sources {
        let owners = cascade::owners(attribute, source).into_iter();
        candidates.extend(owners.map(|owner| (source, owner)).filter(is_unknown));
    }
    let (source, owner) = match candidates.as_slice() {
        [] => return None,
        [only] => *only,
        several => {
            by_old_value(attribute, origin).unwrap_or_else(|| by_key(attribute, origin, several))
        }
    };
    // With no attribute named, the reference may be to a part that is known.
    let is_exact =
        !source.attribute.is_empty() || (candidates.len() == 1 && origin.dead_ends.is_empty());
    let confidence = if is_exact { Certain } else { Likely };
    Some(
        cascade::follow(attribute, owner, &Label::of(&source.attribute), confidence)
            .because(wording::refers_to(attribute.delta, source))
            .because(wording::set_at(attribute)),
    )
}

fn is_unknown((source, owner): &Candidate<'_, '_>) -> bool {
    // Terraform 0.11 prints an unknown number as 0.
    let is_false_zero =
        |counter: &Delta| counter.path == source.attribute && counter.after.is_zero();
    owner.change.after.at(&source.attribute).has_unknown()
        || owner.counter_delta().is_some_and(is_false_zero)
}

/// A reference to a whole resource with many instances does not say which; an old value can.
fn by_old_value<'s, 'a>(
    attribute: &Attribute<'a>,
    origin: &'s Origin,
) -> Option<Candidate<'s, 'a>> {
    let echoes = attribute
        .unit
        .graph
        .echoes()
        .of(attribute.subject, attribute.delta);
    let referred = echoes.iter().find_map(|echo| {
        let block = echo.subject.address().block();
        let source = origin
            .sources
            .iter()
            .find(|source| source.address.block() == block)?;
        Some((source, echo.subject))
    });
    referred.filter(is_unknown)
}

/// The instance with the same key, or else the first.
fn by_key<'s, 'a>(
    attribute: &Attribute<'_>,
    origin: &Origin,
    candidates: &[Candidate<'s, 'a>],
) -> Candidate<'s, 'a> {
    let key = &attribute.subject.address().key;
    let twin = candidates
        .iter()
        .find(|(_, owner)| origin.by_key && owner.address().key == *key);
    *twin.unwrap_or(&candidates[0])
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn instance_refers_to(reference: &str) -> Plan {
        let old = json!({"id": "subnet-0a1b2c3d", "cidr_block": "10.0.1.0/24"});
        let subnet = Resource::new("aws_subnet.app", old)
            .replaces("cidr_block", "10.0.2.0/24")
            .updates("id", UNKNOWN);
        let instance = Resource::new("aws_instance.web", json!({"subnet_id": "subnet-0a1b2c3d"}))
            .replaces("subnet_id", UNKNOWN)
            .refers("subnet_id", reference);
        json([subnet, instance])
    }

    #[test]
    fn a_reference_to_an_unknown_id_follows_its_owner() {
        let plan = instance_refers_to("aws_subnet.app.id");
        assert_finds(
            &RULE,
            plan,
            "aws_instance.web",
            "`id` of `aws_subnet.app`, which is being replaced",
        )
        .cause(CauseKind::Cascade, Certain)
        .follows("aws_subnet.app");
    }

    #[test]
    fn a_reference_to_a_known_attribute_explains_no_unknown() {
        let plan = instance_refers_to("aws_subnet.app.cidr_block");
        assert_quiet(&RULE, plan);
    }
}
