//! An unknown value that used to be another changing resource's id.

use crate::rules::prelude::*;
use crate::rules::shared::cascade;

pub const RULE: Rule = Rule::new(
    "shared-identifier",
    include_str!("shared_identifier.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if !attribute.configured.is_opaque() {
        return None;
    }
    let echoes = cascade::plausible_echoes(attribute);
    let echo = echoes.iter().find(|echo| echo.is_strong)?;
    Some(cascade::from_echo(attribute, echo, Likely))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_subnet.app must be replaced
        -/+ resource "aws_subnet" "app" {
              ~ cidr_block = "10.0.1.0/24" -> "10.0.2.0/24" # forces replacement
              ~ id         = "subnet-0a1b2c3d" -> (known after apply)
            }

          # aws_instance.web must be replaced
        -/+ resource "aws_instance" "web" {
              ~ subnet_id = "subnet-0a1b2c3d" -> (known after apply) # forces replacement
            }"#;

    #[test]
    fn an_unknown_value_that_was_a_replaced_id_follows_it() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "takes its value from `id` of `aws_subnet.app`",
        )
        .cause(CauseKind::Cascade, Likely)
        .follows("aws_subnet.app");
    }

    #[test]
    fn the_id_of_another_subnet_links_nothing() {
        let plan = text(PLAN).with(
            r#"subnet_id = "subnet-0a1b2c3d""#,
            r#"subnet_id = "subnet-0e4f5a6b""#,
        );
        assert_quiet(&RULE, plan);
    }
}
