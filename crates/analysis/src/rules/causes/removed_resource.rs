//! An object that the configuration no longer has.

use crate::rules::prelude::*;
use crate::rules::shared::configured;

pub const RULE: Rule = Rule::new(
    "removed-resource",
    include_str!("removed_resource.md"),
    Check::Object(check),
);

fn check<'a>(unit: &Unit<'a>, subject: &Subject<'a>) -> Option<Cause> {
    if subject.change.action != Action::Delete {
        return None;
    }
    let cause = from_plan(subject);
    let otherwise = cause.explanation.clone().and(
        "No edited line removes it. Either an earlier edit was merged and never applied, or it was \
         made from a branch whose work this one lacks: then merge that first.",
    );
    Some(configured::comes_or_goes(unit, subject, cause, otherwise))
}

fn from_plan(subject: &Subject<'_>) -> Cause {
    // A stated reason is certain, but a rename would give the same one.
    if let Some(reason) = stated_reason(subject) {
        let evidence = "The plan gives this as its reason.";
        return Cause::new(CauseKind::Edit, Likely, reason).because(evidence);
    }
    let explanation = if subject.config.is_some() && subject.address().key.is_none() {
        "It is still in the configuration, so the plan was probably made with `-destroy`."
    } else {
        "The configuration no longer has this instance, or the plan was made with `-destroy`."
    };
    let evidence = "The plan gives no reason for the delete.";
    Cause::new(CauseKind::Edit, Likely, explanation).because(evidence)
}

fn stated_reason(subject: &Subject<'_>) -> Option<Message> {
    let (change, address) = (subject.change, subject.address());
    let key = address.key.as_ref().map(Name::of_key);
    Some(match change.reason? {
        Reason::NoResourceConfig => {
            message!(
                "{block} is no longer in the configuration.",
                block = Name::of_resource(address)
            )
        }
        Reason::NoModule => message!(
            "Its module, {module}, is no longer in the configuration.",
            module = Name::of_module(address)
        ),
        Reason::CountIndex => message!("`count` no longer reaches index {key}.", key),
        Reason::EachKey => message!("The key {key} is no longer in `for_each`.", key),
        Reason::WrongRepetition => message!(
            "The block's use of `count` or `for_each` has changed, so this address no longer \
             exists."
        ),
        Reason::Disabled => message!("Its `enabled` argument is false."),
        Reason::NoMoveTarget => message!(
            "A `moved` block sends it{from} to an address that the configuration does not \
             declare. Check that block's `to` for a typing error.",
            from = change
                .moved_from
                .as_ref()
                .map(|old| message!(" from {old}", old))
        ),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_sqs_queue.jobs will be destroyed
        # (because aws_sqs_queue.jobs is not in configuration)
        - resource "aws_sqs_queue" "jobs" {
            - name = "jobs" -> null
          }"#;

    #[test]
    fn a_delete_gives_the_plans_reason() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.jobs",
            "`aws_sqs_queue.jobs` is no longer in the configuration",
        )
        .cause(CauseKind::Edit, Likely);
    }

    #[test]
    fn an_object_that_is_only_forgotten_is_not_removed() {
        let plan = text(PLAN)
            .with(
                "will be destroyed",
                "will no longer be managed by Terraform",
            )
            .with("- resource", ". resource");
        assert_quiet(&RULE, plan);
    }
}
