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
