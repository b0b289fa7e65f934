//! An update takes an entry out of a list or policy that grants access.

use whyplan_knowledge::Common;

use crate::rules::prelude::*;
use crate::{content, diff};

pub const RULE: Rule = Rule::new(
    "narrowed-grant",
    include_str!("narrowed_grant.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (traits, common) = (&review.subject.traits, review.subject.common);
    let is_compared = |delta: &Delta| {
        let top = delta.path.top();
        review.grants.iter().any(|(name, _)| *name == top)
            || review.unit.compass.known(review.subject).has_access_in(top)
    };
    let narrowed = review
        .updated()
        .filter(|delta| !is_compared(delta))
        .filter(|delta| traits.grant_lists.matches(&delta.dotted) && loses_entry(delta, common));
    let explanation = message!(
        "This {noun} loses an entry of {names}. Whatever relies on that entry is refused \
         afterwards.",
        noun = traits.noun,
        names = list(narrowed, 3)?
    );
    Some(Risk::new(
        RiskKind::AccessLoss,
        Severity::Medium,
        Possible,
        explanation,
    ))
}

fn loses_entry(delta: &Delta, common: &Common) -> bool {
    let Some((old, new)) = content::documents(&delta.before, &delta.after) else {
        return is_removed_element(delta);
    };
    let parts = diff::pairs(&old.value, &new.value, common);
    parts.iter().any(|part| {
        // A removed denial or condition takes nothing away.
        let statement = old.value.at(&part.old_path[..part.old_path.len().min(2)]);
        let is_limit = common.policy.denies_if.holds(statement) == Some(true)
            || part.dotted.contains(&common.policy.conditions);
        !is_limit && (is_removed_element(part) || shrinks_to_one(part))
    })
}

fn is_removed_element(delta: &Delta) -> bool {
    delta.is_element() && delta.after.is_null()
}

/// A policy may write a list of one element as a string.
fn shrinks_to_one(part: &Delta) -> bool {
    let is_kept = |item: &Value| part.after.same_as(item);
    part.after.as_str().is_some() && !part.before.items().iter().all(is_kept)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_iam_group_membership.ops will be updated in-place
        ~ resource "aws_iam_group_membership" "ops" {
            ~ users = [
                - "deploy",
                  "oncall",
              ]
          }"#;

    #[test]
    fn a_user_who_leaves_a_group_loses_access() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_iam_group_membership.ops",
            "loses an entry of `users",
        )
        .risk(RiskKind::AccessLoss, Severity::Medium, Possible);
    }

    #[test]
    fn a_user_who_joins_takes_nothing_away() {
        let plan = text(PLAN).with(r#"- "deploy""#, r#"+ "deploy""#);
        assert_quiet(&RULE, plan);
    }
}
