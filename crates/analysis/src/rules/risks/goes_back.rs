//! Something live goes back to an older version or a smaller size.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "goes-back",
    include_str!("goes_back.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    // A replacement's own risks say more.
    if review.subject.is_replace() {
        return Vec::new();
    }
    let attributes = review.causes.attributes(review.subject);
    attributes
        .filter_map(|(delta, cause)| rollback(review.subject, delta, cause))
        .collect()
}

fn rollback(subject: &Subject<'_>, delta: &Delta, cause: &Cause) -> Option<Risk> {
    let (traits, dotted) = (&subject.traits, &delta.dotted);
    // A value that cannot go down makes the apply fail instead.
    if traits.one_way.matches(dotted) {
        return None;
    }
    let is_version = subject.common.versions.matches(dotted);
    let matters =
        is_version || traits.sizes.matches(dotted) || traits.moved_by.get(dotted).is_some();
    let (confidence, to_what) = match &cause.undoes {
        Some(mover) if matters => (
            cause.confidence.min(Likely),
            message!(", which undoes what {mover} did", mover),
        ),
        None if is_version && delta.goes_down() => (
            Likely,
            message!(", an older version than the one that runs"),
        ),
        _ => return None,
    };
    let (old, new) = (quote(&delta.before), quote(&delta.after));
    let values = message!("from {old} to {new}", old, new).or("to an earlier value");
    let explanation = message!(
        "{delta} goes back {values}{to_what}.",
        delta,
        values,
        to_what
    );
    Some(Risk::new(
        RiskKind::Rollback,
        Severity::Medium,
        confidence,
        explanation,
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_ecs_service.api will be updated in-place
        ~ resource "aws_ecs_service" "api" {
            ~ task_definition = "api:42" -> "api:37"
          }"#;

    #[test]
    fn an_older_task_definition_undoes_a_deployment() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_ecs_service.api",
            "undoes what a deployment pipeline did",
        )
        .risk(RiskKind::Rollback, Severity::Medium, Possible);
    }

    #[test]
    fn a_newer_one_is_no_rollback() {
        let plan = text(PLAN).with("api:37", "api:43");
        assert_quiet(&RULE, plan);
    }
}
