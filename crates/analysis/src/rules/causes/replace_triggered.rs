//! Something in `replace_triggered_by` changes.

use whyplan_plan::Address;

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "replace-triggered",
    include_str!("replace_triggered.md"),
    Check::Object(check),
);

fn check(unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if !subject.is_replace() || subject.change.reason != Some(Reason::Triggered) {
        return None;
    }
    let Some(trigger) = trigger(unit, subject) else {
        return Some(Cause::stated(
            CauseKind::Forced,
            "Something in its `replace_triggered_by` changes. Only the saved plan (`-out`) says \
             what.",
        ));
    };
    let fate = trigger.fate();
    let explanation = message!(
        "Its `replace_triggered_by` names {trigger}, which is {fate}.",
        trigger,
        fate
    );
    Some(Cause::stated(CauseKind::Forced, explanation).following(trigger))
}

fn trigger<'a>(unit: &Unit<'a>, subject: &Subject<'_>) -> Option<&'a Subject<'a>> {
    let mut references = subject.config?.replace_triggered_by.iter();
    references.find_map(|reference| {
        let (local, _) = Address::parse_reference(reference)?;
        let address = local.within(&subject.address().modules);
        unit.graph.changes_at(&address).first().copied()
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_instance.web will be replaced due to changes in replace_triggered_by
        -/+ resource "aws_instance" "web" {
              ~ id = "i-0a1b2c3d4e5f60718" -> (known after apply)
            }"#;

    #[test]
    fn a_triggered_replacement_is_forced() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "Something in its `replace_triggered_by` changes",
        )
        .cause(CauseKind::Forced, Certain);
    }

    #[test]
    fn a_requested_replacement_was_not_triggered() {
        let plan = text(PLAN).with(" due to changes in replace_triggered_by", ", as requested");
        assert_quiet(&RULE, plan);
    }
}
