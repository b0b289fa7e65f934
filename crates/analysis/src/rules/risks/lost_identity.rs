//! An address, endpoint or credential that others hold changes or goes.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "lost-identity",
    include_str!("lost_identity.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, noun) = (review.subject, &review.subject.traits.noun);
    let identity = subject.traits.identity.as_ref()?;
    if !subject.is_lost() || subject.is_deposed() {
        return None;
    }
    let confidence = match Condition::given(&subject.traits.identity_if, &subject.change.before) {
        Some(true) => Likely,
        Some(false) => return None,
        None => Possible,
    };
    let explanation = if subject.is_replace() {
        message!(
            "The new {noun} does not keep {identity}. Whatever holds the old one outside this \
             configuration must be updated.",
            noun,
            identity
        )
    } else {
        message!(
            "With this {noun} goes {identity}, and a new one would get another. Whatever holds it \
             outside this configuration stops working.",
            noun,
            identity
        )
    };
    Some(
        Risk::new(
            RiskKind::IdentityChange,
            Severity::Medium,
            confidence,
            explanation,
        )
        .by_traits()
        .fix(destroy::avoid_replacement(review))
        .fix(destroy::forget_instead(review)),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_eip.egress will be destroyed
        - resource "aws_eip" "egress" {
            - public_ip = "203.0.113.10" -> null
          }"#;

    #[test]
    fn a_destroyed_elastic_ip_takes_its_address() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_eip.egress",
            "goes its public address",
        )
        .risk(RiskKind::IdentityChange, Severity::Medium, Likely)
        .fix("terraform state rm aws_eip.egress");
    }

    #[test]
    fn one_that_is_only_forgotten_keeps_it() {
        let plan = text(PLAN)
            .with(
                "will be destroyed",
                "will no longer be managed by Terraform",
            )
            .with("- resource", ". resource");
        assert_quiet(&RULE, plan);
    }
}
