//! The plan was made with `-replace`.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "replace-requested",
    include_str!("replace_requested.md"),
    Check::Object(check),
);

fn check(_: &Unit<'_>, subject: &Subject<'_>) -> Option<Cause> {
    if !subject.is_replace() || subject.change.reason != Some(Reason::Requested) {
        return None;
    }
    let explanation = "The plan was made with `-replace` for this address.";
    Some(
        Cause::stated(CauseKind::Forced, explanation).fix(Fix::command(
            "Plan again without `-replace`, if it was not meant",
            &[&"plan", &"-out=tfplan"],
            "The object stays as it is.",
        )),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_instance.web will be replaced, as requested
        -/+ resource "aws_instance" "web" {
              ~ id = "i-0a1b2c3d4e5f60718" -> (known after apply)
            }"#;

    #[test]
    fn a_requested_replacement_is_forced() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "made with `-replace`",
        )
        .cause(CauseKind::Forced, Certain)
        .fix("terraform plan -out=tfplan");
    }

    #[test]
    fn a_replacement_with_no_reason_was_not_requested() {
        let plan = text(PLAN).with("will be replaced, as requested", "must be replaced");
        assert_quiet(&RULE, plan);
    }
}
