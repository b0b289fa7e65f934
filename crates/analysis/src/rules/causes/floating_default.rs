//! An argument that is not set, and that then follows something which moves.

use crate::rules::prelude::*;
use crate::rules::shared::{floating, wording};

pub const RULE: Rule = Rule::new(
    "floating-default",
    include_str!("floating_default.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let name = attribute.delta;
    if name.texts().is_none() || !matches!(attribute.configured, Configured::NotSet) {
        return None;
    }
    let mover = attribute.subject.traits.floats.get(&name.dotted)?;
    let explanation = message!(
        "{what}. The configuration does not set it, so it follows {mover}.",
        what = wording::what(attribute),
        mover
    );
    let cause = floating::moving(attribute, Likely, explanation, mover);
    Some(cause.because(message!("The configuration has no {name}.", name)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn release() -> Resource {
        Resource::new("helm_release.ingress", json!({"version": "4.10.1"}))
            .updates("version", "4.11.0")
    }

    #[test]
    fn a_chart_with_no_version_follows_the_newest() {
        assert_finds(
            &RULE,
            json([release()]),
            "helm_release.ingress",
            "follows the chart's newest release",
        )
        .cause(CauseKind::FloatingInput, Likely)
        .fix(r#"version = "4.10.1""#);
    }

    #[test]
    fn a_version_that_is_set_does_not_float() {
        let plan = json([release().sets("version")]);
        assert_quiet(&RULE, plan);
    }
}
