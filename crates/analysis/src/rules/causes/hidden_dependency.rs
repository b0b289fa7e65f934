//! Plan text prints an unknown secret as it does a known one, so a change to one may be a cascade.

use crate::rules::prelude::*;
use crate::rules::shared::{cascade, wording};

pub const RULE: Rule = Rule::new(
    "hidden-dependency",
    include_str!("hidden_dependency.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (subject, name) = (attribute.subject, attribute.delta);
    let could_be_argument = name.forces || subject.is_update();
    if !name.after.is_hidden() || !could_be_argument || !attribute.configured.is_opaque() {
        return None;
    }
    let (owner, evidence) = cascade::by_result(attribute)?;
    let explanation = message!(
        "{name} changes, and the input hides its value. It may come from {owner}, which is being \
         {fate}.",
        name,
        owner,
        fate = owner.fate()
    );
    let explanation = explanation.and(wording::that_forces(name));
    let cause = Cause::new(CauseKind::Cascade, Possible, explanation).following(owner);
    Some(
        cause
            .because(evidence)
            .because(cascade::dead_end(attribute)),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # tls_private_key.ca must be replaced
        -/+ resource "tls_private_key" "ca" {
              ~ private_key_pem = (sensitive value)
              ~ rsa_bits        = 2048 -> 4096 # forces replacement
            }

        # tls_cert_request.ca must be replaced
        -/+ resource "tls_cert_request" "ca" {
              ~ private_key_pem = (sensitive value) # forces replacement
            }"#;

    #[test]
    fn a_secret_named_like_a_new_objects_may_come_from_it() {
        assert_finds(&RULE, text(PLAN), "tls_cert_request.ca", "It may come from")
            .cause(CauseKind::Cascade, Possible)
            .follows("tls_private_key.ca");
    }

    #[test]
    fn a_secret_with_another_name_does_not() {
        let forcing = "= (sensitive value) # forces";
        let [named, other] =
            ["private_key_pem", "passphrase"].map(|name| format!("{name} {forcing}"));
        assert_quiet(&RULE, text(PLAN).with(&named, &other));
    }
}
