//! A documented defect makes the provider send what the cloud refuses.

use whyplan_knowledge::Defect;

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "rejected-create",
    include_str!("rejected_create.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let subject = review.subject;
    if !subject.change.action.creates() {
        return Vec::new();
    }
    let defects = subject.defects.iter();
    defects
        .filter_map(|defect| rejection(subject, defect))
        .collect()
}

fn rejection(subject: &Subject<'_>, defect: &Defect) -> Option<Risk> {
    let (error, new) = (defect.create_fails.as_ref()?, &subject.change.after);
    let mut values = defect.attributes.0.iter().map(|name| new.attribute(name));
    let is_sent = values.any(|value| !value.is_zero() && !value.is_unknown());
    if !is_sent || Condition::given(&defect.condition, new) != Some(true) {
        return None;
    }
    let confidence = match defect.affects(&subject.release) {
        Some(true) => Likely,
        Some(false) => return None,
        None => Possible,
    };
    let explanation = error
        .mention()
        .and(wording::this_affects(defect, &subject.release));
    Some(Risk::failure(confidence, explanation).fix(fixes::upgrade_past(defect, &subject.release)))
}
