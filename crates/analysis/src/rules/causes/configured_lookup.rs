//! The sources take an attribute from a lookup that floats, and the plan hides what that returned.

use whyplan_plan::Mode;

use crate::rules::prelude::*;
use crate::rules::shared::{floating, wording};

pub const RULE: Rule = Rule::new(
    "configured-lookup",
    include_str!("configured_lookup.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (unit, delta, origin) = (attribute.unit, attribute.delta, attribute.origin()?);
    let ([source], root) = (&origin.sources[..], unit.plan.config.as_ref()?) else {
        return None;
    };
    let lookup = &source.address;
    let mut objects = unit.graph.all_untouched_at(lookup);
    let is_shown = objects.any(|object| !object.value.get().at(&source.attribute).is_hidden());
    let is_first_use = delta.before.is_empty() && !delta.is_element();
    if lookup.mode != Mode::Data || is_shown || is_first_use {
        return None;
    }
    let facts = unit.knowledge.lookup(&lookup.resource_type)?;
    let result = facts.floats.as_ref()?;
    if Condition::given(&facts.floats_if, &root.resource(lookup)?.body.literals()) == Some(false) {
        return None;
    }
    let is_alone = origin.variables.is_empty() && origin.dead_ends.is_empty();
    let is_cleared = attribute.reach().is_some_and(Reach::is_clear);
    let explanation = message!(
        "{what}. It comes from {lookup}, which returns {result}, so it moves with no edit.",
        what = wording::what(attribute),
        lookup,
        result
    );
    let confidence = if is_alone || is_cleared {
        Likely
    } else {
        Possible
    };
    let cause =
        floating::moving(attribute, confidence, explanation, lookup).following_source(lookup);
    Some(
        cause
            .because(wording::refers_to(delta, source))
            .because(wording::set_at(attribute)),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_launch_template.web will be updated in-place
        ~ resource "aws_launch_template" "web" {
              ~ image_id = "ami-0aa11bb22cc33dd44" -> "ami-0ee55ff66aa77bb88"
            }"#;
    const SOURCE: &str = r#"
data "aws_ami" "base" {
  most_recent = true
}
resource "aws_launch_template" "web" {
  image_id = data.aws_ami.base.id
}
"#;

    #[test]
    fn the_sources_show_the_lookup_that_text_hides() {
        assert_finds(
            &RULE,
            text(PLAN).source(SOURCE),
            "aws_launch_template.web",
            "`data.aws_ami.base`",
        )
        .cause(CauseKind::FloatingInput, Likely)
        .follows("data.aws_ami.base");
    }

    #[test]
    fn a_lookup_that_the_argument_does_not_use_is_not_blamed() {
        assert_quiet(
            &RULE,
            text(PLAN).source(&SOURCE.replace("data.aws_ami.base.id", "var.image")),
        );
    }
}
