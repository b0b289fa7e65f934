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
    let (owner, evidence) = by_record(attribute)
        .or_else(|| by_name(attribute))
        .or_else(|| cascade::by_result(attribute))?;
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

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_instance.web must be replaced
        -/+ resource "aws_instance" "web" {
              ~ subnet_id = "subnet-0a1b2c3d" -> (known after apply) # forces replacement
            }

        # aws_subnet.private will be created
        + resource "aws_subnet" "private" {
            + id = (known after apply)
          }"#;

    #[test]
    fn an_unknown_subnet_id_may_follow_the_one_new_subnet() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "takes its value from `aws_subnet.private`",
        )
        .cause(CauseKind::Cascade, Possible)
        .follows("aws_subnet.private");
    }

    #[test]
    fn a_new_resource_whose_type_does_not_fit_is_not_suspected() {
        let plan = text(PLAN).with("aws_subnet", "aws_eip");
        assert_quiet(&RULE, plan);
    }
}
