//! An input that moves by itself: the newest image, a parameter, the clock.

use super::{fixes, wording};
use crate::rules::prelude::*;
use crate::shapes;

/// An attribute that moves whenever `mover` does.
pub fn moving(
    attribute: &Attribute<'_>,
    confidence: Confidence,
    explanation: Message,
    mover: impl Mention,
) -> Cause {
    let name = attribute.delta;
    let pin = fixes::keep_value(
        attribute.unit,
        attribute.subject,
        name,
        message!("Pin {name} to the value in use", name),
        "Updates then need an edit, so arrange for someone, or a bot, to make them.",
    );
    let ignoring_costs = message!(
        "The object keeps its old {name} until it is replaced for another reason. Edits to it are \
         ignored too.",
        name
    );
    let accept = Fix::command(
        "Accept the new value",
        &[&"apply"],
        "The same change comes back each time the input moves, in whatever plan is next.",
    );
    let note = message!(
        "{name} follows {mover}, and moves again whenever that does.",
        name,
        mover
    );
    Cause::new(CauseKind::FloatingInput, confidence, explanation)
        .fix(pin)
        .fix(fixes::ignore_changes(attribute, ignoring_costs))
        .fix(accept)
        .version(VersionNote::of(name, VersionKind::Floating, note).recurring())
}

/// An attribute that `function` gives a new value in every run.
pub fn every_run(
    attribute: &Attribute<'_>,
    function: impl Mention,
    confidence: Confidence,
) -> Cause {
    let name = attribute.delta;
    let explanation = message!(
        "{name} uses {function}, which gives a new value in every run.",
        name,
        function
    )
    .and(wording::that_forces(name));
    let cost = "It keeps the value from when the object was made. To rerun on a real change, \
                derive the value from what changes, with `filesha256()` for example.";
    let again = message!(
        "{name} changes in every run, so the next plan shows this change again.",
        name
    );
    let note = message!(
        "{name} follows {function}, and moves in every run.",
        name,
        function
    );
    Cause::new(CauseKind::FloatingInput, confidence, explanation)
        .fix(fixes::ignore_changes(attribute, cost))
        .recurring(confidence, again)
        .version(VersionNote::of(name, VersionKind::Floating, note).recurring())
}

/// Where the input shows the source, and the expression calls such a function.
pub fn by_call(attribute: &Attribute<'_>) -> Option<Cause> {
    let function = attribute.origin()?.impure_calls.first()?;
    Some(
        every_run(attribute, function, Certain)
            .because(message!("Its expression calls {function}.", function))
            .because(wording::set_at(attribute)),
    )
}

/// The function that would have made the old value.
pub fn function_by_shape(delta: &Delta) -> Option<&'static str> {
    let holds = |test: fn(&str) -> bool| delta.before.any(&|leaf| leaf.as_str().is_some_and(test));
    if holds(|old| shapes::moment(old).is_some()) {
        Some("`timestamp()`")
    } else if holds(shapes::is_uuid) && !delta.path.leaf().ends_with("id") {
        Some("`uuid()`")
    } else {
        holds(|old| old.starts_with("$2a$")).then_some("`bcrypt()`")
    }
}
