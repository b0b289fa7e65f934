//! A tainted object is replaced.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new("tainted", include_str!("tainted.md"), Check::Object(check));

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if !subject.is_replace() || subject.change.reason != Some(Reason::Tainted) {
        return None;
    }
    let explanation = message!(
        "It is tainted: its creation failed part of the way, or someone ran {taint}.",
        taint = Command("taint")
    );
    Some(
        Cause::stated(CauseKind::Forced, explanation).fix(Fix::command(
            "Clear the taint, if the object works",
            &[&"untaint", subject],
            "Whatever failed when it was created, such as a provisioner, is not run again.",
        )),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_instance.web is tainted, so must be replaced
        -/+ resource "aws_instance" "web" {
              ~ id = "i-0a1b2c3d4e5f60718" -> (known after apply)
            }"#;

    #[test]
    fn a_tainted_object_can_be_untainted() {
        assert_finds(&RULE, text(PLAN), "aws_instance.web", "It is tainted")
            .cause(CauseKind::Forced, Certain)
            .fix("terraform untaint aws_instance.web");
    }

    #[test]
    fn a_replacement_with_no_reason_is_not_tainted() {
        let plan = text(PLAN).with("is tainted, so must", "must");
        assert_quiet(&RULE, plan);
    }
}
