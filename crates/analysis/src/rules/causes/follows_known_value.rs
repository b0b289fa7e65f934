//! A known value that is taken from another resource's known new value.

use crate::graph::Source;
use crate::rules::prelude::*;
use crate::rules::shared::{cascade, wording};

pub const RULE: Rule = Rule::new(
    "follows-known-value",
    include_str!("follows_known_value.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    match &attribute.configured {
        Configured::Set(origin) => {
            let mut sources = origin.sources.iter();
            sources.find_map(|source| by_reference(attribute, source))
        }
        Configured::NotShown => by_same_rename(attribute),
        Configured::NotSet => None,
    }
}

fn by_reference(attribute: &Attribute<'_>, source: &Source) -> Option<Cause> {
    let (delta, path) = (attribute.delta, &source.attribute);
    if path.is_empty() {
        return None;
    }
    let owner = cascade::owners(attribute, source)
        .into_iter()
        .find(|owner| {
            let (old, new) = (owner.change.before.at(path), owner.change.after.at(path));
            owner.change.action != Action::Create
                && !old.same_as(new)
                && !new.has_unknown()
                && cascade::holds(&delta.after, new)
        })?;
    let followed_before = cascade::holds(&delta.before, owner.change.before.at(path));
    let confidence = if followed_before { Certain } else { Likely };
    Some(
        cascade::follow(attribute, owner, &Label::of(path), confidence)
            .because(wording::refers_to(delta, source))
            .because(wording::set_at(attribute)),
    )
}

fn by_same_rename(attribute: &Attribute<'_>) -> Option<Cause> {
    let echoes = attribute.unit.graph.echoes();
    let echo = echoes.renamed_with(attribute.subject, attribute.delta)?;
    let (owner, theirs) = (echo.subject, &echo.attribute);
    let evidence = message!(
        "{theirs} of {owner} changes from and to the same values.",
        theirs,
        owner
    );
    Some(cascade::follow(attribute, owner, theirs, Likely).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn role() -> Resource {
        Resource::new("aws_iam_role.app", json!({"name": "app"}))
            .replaces("name", "api")
            .sets("name")
    }

    fn policy() -> Resource {
        Resource::new("aws_iam_role_policy.logs", json!({"role": "app"})).replaces("role", "api")
    }

    #[test]
    fn a_reference_to_a_renamed_role_follows_it() {
        let plan = json([role(), policy().refers("role", "aws_iam_role.app.name")]);
        assert_finds(
            &RULE,
            plan,
            "aws_iam_role_policy.logs",
            "takes its value from `name` of `aws_iam_role.app`",
        )
        .cause(CauseKind::Cascade, Certain)
        .follows("aws_iam_role.app");
    }

    #[test]
    fn the_same_name_as_a_literal_follows_nothing() {
        let plan = json([role(), policy().sets("role")]);
        assert_quiet(&RULE, plan);
    }
}
