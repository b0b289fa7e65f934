//! An unknown value whose argument refers to nothing unknown can only come from a function such as
//! `timestamp()`.

use crate::rules::prelude::*;
use crate::rules::shared::floating;

pub const RULE: Rule = Rule::new(
    "impure-function",
    include_str!("impure_function.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if let Some(cause) = floating::by_call(attribute) {
        return Some(cause);
    }
    let origin = attribute.origin()?;
    if origin.is_literal || !origin.dead_ends.is_empty() {
        return None;
    }
    // A provider may also turn a configured value unknown, so ask for one more sign.
    let refers_to_nothing =
        origin.sources.is_empty() && origin.variables.is_empty() && !origin.by_key;
    let function = match floating::function_by_shape(attribute.delta) {
        Some(function) => function,
        None if refers_to_nothing => "a function such as `timestamp()` or `uuid()`",
        None => return None,
    };
    let evidence = "The value is unknown although its expression refers to nothing that changes.";
    Some(floating::every_run(attribute, function, Likely).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn migration() -> Resource {
        let old = json!({"triggers_replace": "2025-03-01T09:30:00Z"});
        Resource::new("terraform_data.migrate", old).replaces("triggers_replace", UNKNOWN)
    }

    #[test]
    fn an_unknown_value_that_refers_to_nothing_comes_from_a_function() {
        let plan = json([migration().calls_function("triggers_replace")]);
        assert_finds(&RULE, plan, "terraform_data.migrate", "uses `timestamp()`")
            .cause(CauseKind::FloatingInput, Likely)
            .fix("ignore_changes = [triggers_replace]");
    }

    #[test]
    fn a_local_may_hide_another_cause() {
        let plan = json([migration().refers("triggers_replace", "local.release")]);
        assert_quiet(&RULE, plan);
    }
}
