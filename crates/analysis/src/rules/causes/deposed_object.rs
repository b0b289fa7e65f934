//! The old object of a replacement that did not finish is cleared away.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "deposed-object",
    include_str!("deposed_object.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if subject.change.action != Action::Delete || !subject.is_deposed() {
        return None;
    }
    Some(Cause::stated(
        CauseKind::Forced,
        "It is the old object of an earlier replacement that did not finish, and this plan clears \
         it away.",
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_instance.web (deposed object 1a2b3c4d) will be destroyed
        - resource "aws_instance" "web" {
            - id = "i-0a1b2c3d4e5f60718" -> null
          }"#;

    #[test]
    fn the_delete_of_a_deposed_object_is_forced() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "replacement that did not finish",
        )
        .cause(CauseKind::Forced, Certain);
    }

    #[test]
    fn the_delete_of_the_current_object_is_not() {
        let plan = text(PLAN).with(" (deposed object 1a2b3c4d)", "");
        assert_quiet(&RULE, plan);
    }
}
