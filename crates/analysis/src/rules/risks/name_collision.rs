//! A new object needs a name, an address or another exclusive thing that the old one still has.

use whyplan_knowledge::Term;

use crate::rules::prelude::*;
use crate::rules::shared::exclusive::Claim;
use crate::rules::shared::{blocks, create_first, destroy, exclusive};

pub const RULE: Rule = Rule::new(
    "name-collision",
    include_str!("name_collision.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    same_name(review).or_else(|| same_claim(review))
}

fn same_name(review: &Review<'_>) -> Option<Risk> {
    let (subject, noun) = (review.subject, &review.subject.traits.noun);
    let name = subject.traits.name_attribute()?;
    let value = subject.change.after.attribute(name);
    if value.is_empty() {
        return None;
    }
    let same = message!("the same {name}, {value}", name, value = quote(value))
        .or(message!("the same {name}", name));
    if old_one_stays(subject) && exclusive::kept_name(subject).is_some() {
        let explanation = message!(
            "The new {noun} is created while the old one exists, and both have {same}, which must \
             be unique.",
            noun,
            same
        );
        let destroy_first = destroy_first(review);
        let fix = match use_prefix(review, name) {
            Some(prefix) => prefix.or(destroy_first),
            None => destroy_first,
        };
        return Some(Risk::failure(Likely, explanation).fix(fix));
    }
    let is_renamed =
        subject.change.action == Action::Create && review.causes.main.kind == CauseKind::Readdress;
    if !is_renamed || value.text().is_none() {
        return None;
    }
    let explanation = message!(
        "Nothing orders this create after the destroy of the old {noun}, and both have {same}.",
        noun,
        same
    );
    Some(Risk::failure(Possible, explanation))
}

fn old_one_stays(subject: &Subject<'_>) -> bool {
    match subject.change.action {
        Action::Replace(Order::CreateFirst | Order::KeepOld) => true,
        Action::Replace(_) => !subject.is_lost() && !subject.traits.published,
        _ => false,
    }
}

fn same_claim(review: &Review<'_>) -> Option<Risk> {
    let (subject, noun) = (review.subject, &review.subject.traits.noun);
    if !old_one_stays(subject) {
        return None;
    }
    let claim = exclusive::other_claim(subject)?;
    let (confidence, if_set) = match claim {
        Claim { is_shown: true, .. } => (Likely, None),
        Claim {
            is_optional: true, ..
        } => return None,
        _ => (Possible, Some(" if it is set")),
    };
    let explanation = message!(
        "The new {noun} is created while the old one exists. Both have the same {name}{if_set}, and \
         only one can have it.",
        noun,
        name = claim.attribute,
        if_set
    );
    Some(Risk::failure(confidence, explanation).fix(destroy_first(review)))
}

/// `None` where another claim would collide all the same, or other instances share the block.
fn use_prefix(review: &Review<'_>, name: &Term) -> Option<Fix> {
    let subject = review.subject;
    let prefix = subject.traits.name_prefix.as_ref()?;
    if exclusive::other_claim(subject).is_some() {
        return None;
    }
    let fix = blocks::in_own_block(
        review.unit,
        subject,
        message!("Use {prefix} in place of {name}", prefix, name),
        create_first::prefix_for_name(review, name)?,
        "The name gets a generated ending, so nothing may rely on the exact name.",
    );
    (!fix.is_advice).then(|| fix.source(destroy::manual(review)))
}

fn destroy_first(review: &Review<'_>) -> Fix {
    let noun = &review.subject.traits.noun;
    let title = message!("Destroy the old {noun} first", noun);
    let cost = message!(
        "There is no {noun} in between. The setting may also be inherited from a resource that \
         depends on this one.",
        noun
    );
    blocks::in_lifecycle(
        review.unit,
        review.subject,
        title,
        "create_before_destroy = false",
        cost,
    )
    .source(destroy::manual(review))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_lb_target_group.api must be replaced
        +/- resource "aws_lb_target_group" "api" {
                name = "api"
              ~ port = 80 -> 8080 # forces replacement
            }"#;

    #[test]
    fn creating_first_under_the_same_name_fails() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_lb_target_group.api",
            "both have the same `name`",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely)
        .fix("create_before_destroy = false");
    }

    #[test]
    fn destroying_first_frees_the_name() {
        assert_quiet(&RULE, text(PLAN).with("+/-", "-/+"));
    }

    #[test]
    fn a_new_name_does_not_collide() {
        let plan = text(PLAN).with(r#"name = "api""#, r#"~ name = "api" -> "api-8080""#);
        assert_quiet(&RULE, plan);
    }
}
