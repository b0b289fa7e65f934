//! What is left when no other rule fits: the configuration asks for it.

use crate::diff::{Delta, is_all_off};
use crate::graph::Origin;
use crate::rules::prelude::*;
use crate::rules::shared::{configured, fixes, wording};

pub const RULE: Rule = Rule::new(
    "configured-value",
    include_str!("configured_value.md"),
    Check::KnownValue(check),
);

/// A plan does not hold the earlier configuration, so only a diff can make an edit certain.
fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (subject, name) = (attribute.subject, attribute.delta);
    let (confidence, how, evidence) = grounds(attribute);
    let mut explanation = message!("{what}. {how}", what = wording::what(attribute), how);
    if matches!(attribute.configured, Configured::NotShown)
        && subject.common.images.matches(&name.dotted)
    {
        explanation = explanation.and(
            "If it comes from a lookup of the newest image, though, it moved by itself; plan JSON \
             would show which.",
        );
    }
    explanation = explanation.and(is_blank_block(attribute).then_some(
        "The block has nothing switched on, and many services store nothing for such a block. If \
         it was there at the last apply, that may be why it shows again.",
    ));
    let is_unread =
        name.forces && name.before.is_null() && subject.common.unread.matches(&name.dotted);
    explanation = explanation.and(is_unread.then_some(
        "The cloud never reports it, so after an import it looks new although nothing has changed.",
    ));
    let cost = "Only if the object was imported, and was made with this value. Later edits to it are ignored too.";
    let cause = configured::asked_for(attribute, confidence, explanation)
        .fix(is_unread.then(|| fixes::ignore_changes(attribute, cost)));
    Some(cause.because(evidence).because(wording::set_at(attribute)))
}

/// One that takes the place of another is a choice, such as `block {}` for `allow {}`.
fn is_blank_block(attribute: &Attribute<'_>) -> bool {
    let name = attribute.delta;
    let is_blank =
        name.after.as_map().is_some() && (name.after.is_empty() || is_all_off(&name.after));
    let is_removed = |delta: &Delta| delta.is_element() && delta.after.is_null();
    name.is_element()
        && name.before.is_null()
        && is_blank
        && !attribute.subject.deltas.iter().any(is_removed)
}

/// How sure it is, how the configuration asks for it, and the evidence.
fn grounds(attribute: &Attribute<'_>) -> (Confidence, Message, Message) {
    let (subject, name) = (attribute.subject, attribute.delta);
    if subject.common.mirrors.contains_key(name.path.top()) {
        let how = message!("It comes from the provider's default tags or labels.");
        return (
            Likely,
            how,
            message!("The resource's own tags do not change."),
        );
    }
    match &attribute.configured {
        Configured::Set(origin) => {
            let is_undisturbed = subject.drift.is_none() && attribute.unit.plan.lists_all_drift;
            let evidence = message!(
                "The configuration sets {name}{undisturbed}.",
                name,
                undisturbed =
                    is_undisturbed.then_some(", and nothing changed it outside Terraform")
            );
            (Likely, set_from(origin), evidence)
        }
        Configured::NotSet if name.after.is_empty() => (
            Likely,
            message!("The configuration does not set it, so it was probably taken out."),
            message!(
                "The configuration has no {name}. If it never had, the cloud or another resource \
                 set it.",
                name
            ),
        ),
        Configured::NotSet => (
            Possible,
            message!(
                "The configuration does not set it, so it was taken out or the provider's default \
                 has changed."
            ),
            message!("The configuration has no {name}.", name),
        ),
        Configured::NotShown => (
            Possible,
            message!(
                "The plan does not show why: it may be an edit, a change outside Terraform that the \
                 plan takes back, or a new provider release.{decides}",
                decides = attribute
                    .unit
                    .edits
                    .is_none()
                    .then_some(" The diff would decide.")
            ),
            message!("The input does not show how {name} is configured.", name),
        ),
    }
}

fn set_from(origin: &Origin) -> Message {
    let names = origin.variables.iter().chain(&origin.dead_ends);
    let inputs = names
        .map(Mention::mention)
        .chain(origin.sources.iter().map(Mention::mention));
    match list(inputs, 3) {
        Some(inputs) => message!("The configuration sets it from {inputs}.", inputs),
        None => message!("The configuration asks for it."),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_sqs_queue.jobs will be updated in-place
        ~ resource "aws_sqs_queue" "jobs" {
            ~ visibility_timeout_seconds = 30 -> 120
          }"#;

    #[test]
    fn a_new_value_in_plan_text_is_possibly_an_edit() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "changes from `30` to `120`",
        )
        .cause(CauseKind::Edit, Possible);
    }

    #[test]
    fn the_variable_that_sets_it_is_named() {
        let queue = Resource::new("aws_sqs_queue.jobs", json!({"delay_seconds": 30}))
            .updates("delay_seconds", 120)
            .refers("delay_seconds", "var.delay");
        assert_finds(
            &RULE,
            json([queue]),
            "aws_sqs_queue.jobs",
            "sets it from `var.delay`",
        )
        .cause(CauseKind::Edit, Likely);
    }

    #[test]
    fn a_new_block_with_nothing_on_may_never_be_stored() {
        let line = "~ visibility_timeout_seconds = 30 -> 120";
        let finds = |blocks, words| {
            assert_finds(
                &RULE,
                text(PLAN).with(line, blocks),
                "aws_sqs_queue.jobs",
                words,
            )
        };
        finds("+ tenancy {}", "store nothing");
        finds("+ tenancy {\n+ shared = false\n}", "store nothing");
        finds("+ tenancy {\n+ shared = true\n}", "is added").lacks("store nothing");
        finds("+ allow {}\n- block {}", "is added").lacks("store nothing");
    }

    #[test]
    fn an_unknown_value_is_no_edit() {
        let plan = text(PLAN).with("120", "(known after apply)");
        assert_quiet(&RULE, plan);
    }
}
