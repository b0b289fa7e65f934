//! An unknown value with no better sign than a shared old value, a recorded dependency or its name.

use whyplan_plan::Address;

use crate::rules::prelude::*;
use crate::rules::shared::cascade;

pub const RULE: Rule = Rule::new(
    "suspected-dependency",
    include_str!("suspected_dependency.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if !attribute.is_untraced() {
        return None;
    }
    if let Some(echo) = cascade::plausible_echoes(attribute).first() {
        let confidence = if attribute.delta.forces {
            Likely
        } else {
            Possible
        };
        return Some(cascade::from_echo(attribute, echo, confidence));
    }
    let (owner, evidence) = by_record(attribute).or_else(|| by_name(attribute))?;
    Some(
        cascade::follow(attribute, owner, &Label::default(), Possible)
            .because(evidence)
            .because(cascade::dead_end(attribute)),
    )
}

fn by_record<'a>(attribute: &Attribute<'a>) -> Option<(&'a Subject<'a>, Message)> {
    let subject = attribute.subject;
    let blocks = subject.change.depended_on.iter();
    let (block, owner) = blocks
        .filter_map(|block| Address::parse(block))
        .find_map(|block| {
            let mut owners = attribute.unit.graph.changes_at(&block).into_iter();
            let owner = owners
                .find(|owner| owner.index != subject.index && owner.change.after.has_unknown())?;
            Some((block, owner))
        })?;
    Some((
        owner,
        message!("The state records that it depends on {block}.", block),
    ))
}

fn by_name<'a>(attribute: &Attribute<'a>) -> Option<(&'a Subject<'a>, Message)> {
    let name = attribute.delta;
    let owner = attribute
        .unit
        .graph
        .echoes()
        .named_like(attribute.subject, name)?;
    let fate = owner.fate();
    let evidence = message!(
        "The name {name} fits {owner}, which is {fate} in this plan.",
        name,
        owner,
        fate
    );
    Some((owner, evidence))
}
