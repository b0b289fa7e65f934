//! Whether an update changes nothing but tags.

use crate::graph::TagRole;
use crate::rules::Review;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum OnlyTags {
    /// Each of them only describes the object.
    Describing,
    /// None is known to do anything, but a program may read any tag.
    NotKnown,
}

pub fn only_tags(review: &Review<'_>) -> Option<OnlyTags> {
    let mut verdict = None;
    for delta in review.updated() {
        match review.unit.graph.tag_role(review.subject, delta)? {
            TagRole::Describes => verdict = verdict.or(Some(OnlyTags::Describing)),
            TagRole::NotKnown => verdict = Some(OnlyTags::NotKnown),
            TagRole::Acts | TagRole::TestedBy(_) => return None,
        }
    }
    verdict
}
