//! An update that the cloud accepts and disregards.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "never-applied",
    include_str!("never_applied.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let never_applies = &review.subject.traits.never_applies;
    let (name, reason) = review
        .updated()
        .find_map(|delta| Some((delta, never_applies.get(&delta.dotted)?)))?;
    let explanation = message!(
        "The change of {name} has no effect, because {reason}. Every later plan shows it again.",
        name,
        reason
    );
    Some(Risk::new(
        RiskKind::SecondApply,
        Severity::Medium,
        Likely,
        explanation,
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # kubernetes_stateful_set.db will be updated in-place
        ~ resource "kubernetes_stateful_set" "db" {
            ~ spec {
                ~ volume_claim_template {
                    ~ spec {
                        ~ resources {
                            ~ requests = {
                                ~ "storage" = "10Gi" -> "20Gi"
                              }
                          }
                      }
                  }
              }
          }"#;

    #[test]
    fn a_larger_claim_template_has_no_effect() {
        assert_finds(
            &RULE,
            text(PLAN),
            "kubernetes_stateful_set.db",
            "claim templates of a stateful set cannot change",
        )
        .risk(RiskKind::SecondApply, Severity::Medium, Likely);
    }

    #[test]
    fn a_change_of_the_pod_template_has() {
        let plan = text(PLAN).with("volume_claim_template", "template");
        assert_quiet(&RULE, plan);
    }
}
