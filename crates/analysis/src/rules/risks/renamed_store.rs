//! Clients reach a store by its name, and the new one has another.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "renamed-store",
    include_str!("renamed_store.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, traits) = (review.subject, &review.subject.traits);
    // Where the type has an identity of its own, `lost-identity` says more.
    let has_identity = traits.identity.is_some()
        && Condition::given(&traits.identity_if, &subject.change.before) != Some(false);
    let is_shifted = review.causes.main.kind == CauseKind::Readdress;
    if traits.holds.is_none() || !subject.is_lost() || has_identity || is_shifted {
        return None;
    }
    let name = subject.deltas.iter().find(|delta| {
        subject.is_name(delta) && delta.sameness.is_none() && delta.texts().is_some()
    })?;
    let explanation = message!(
        "Whatever reaches this {noun} by its old name{old} from outside this configuration stops \
         working.",
        noun = traits.noun,
        old = message!(", {old},", old = quote(&name.before)).or_nothing()
    );
    Some(
        Risk::new(
            RiskKind::IdentityChange,
            Severity::Medium,
            Likely,
            explanation,
        )
        .by_traits(),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_s3_bucket.logs must be replaced
        -/+ resource "aws_s3_bucket" "logs" {
              ~ bucket = "acme-logs" -> "acme-prod-logs" # forces replacement
            }"#;

    #[test]
    fn clients_of_a_renamed_bucket_lose_it() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_s3_bucket.logs",
            r#"by its old name, `"acme-logs"`"#,
        )
        .risk(RiskKind::IdentityChange, Severity::Medium, Likely);
    }

    #[test]
    fn a_bucket_that_is_replaced_over_something_else_keeps_its_name() {
        let plan = text(PLAN).with(
            r#"~ bucket = "acme-logs" -> "acme-prod-logs""#,
            "~ object_lock_enabled = false -> true",
        );
        assert_quiet(&RULE, plan);
    }
}
