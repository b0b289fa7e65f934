//! Terraform updates an object's user only after the replacement, so the old object is still in use
//! at its destroy.

use crate::rules::prelude::*;
use crate::rules::shared::create_first;

pub const RULE: Rule = Rule::new(
    "still-in-use",
    include_str!("still_in_use.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    if !subject.is_lost() || subject.change.action != Action::Replace(Order::DestroyFirst) {
        return None;
    }
    let user = review.followers.iter().find(|user| {
        let user_type = &user.address().resource_type;
        user.is_update() && traits.used_by.iter().any(|listed| listed == user_type)
    })?;
    let explanation = message!(
        "The old {noun} is destroyed first, while {user} still uses it, and that is refused.",
        noun = traits.noun,
        user
    );
    Some(create_first::offer(
        review,
        Risk::failure(Likely, explanation),
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_security_group.web must be replaced
        -/+ resource "aws_security_group" "web" {
              ~ description = "Web" -> "Web servers" # forces replacement
              ~ id          = "sg-0a1b2c3d" -> (known after apply)
            }

        # aws_instance.web will be updated in-place
        ~ resource "aws_instance" "web" {
            ~ vpc_security_group_ids = [
                - "sg-0a1b2c3d",
              ] -> (known after apply)
          }"#;

    #[test]
    fn a_group_cannot_go_while_an_instance_uses_it() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_security_group.web",
            "while `aws_instance.web` still uses it",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely)
        .fix("create_before_destroy = true");
    }

    #[test]
    fn creating_the_new_group_first_frees_the_old() {
        assert_quiet(&RULE, text(PLAN).with("-/+", "+/-"));
    }
}
