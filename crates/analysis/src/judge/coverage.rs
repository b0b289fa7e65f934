//! Which attributes of an update no rule has judged, so that "no known risk" is not said of them.

use whyplan_report::kinds::Severity;

use crate::diff::Delta;
use crate::direction::firewall::Peer;
use crate::direction::{Outcome, grants};
use crate::rules::Review;

/// The most attributes of one change that are named.
const MOST_NAMED: usize = 10;
const MOST_SEARCHED: usize = 500;

#[derive(Default)]
pub struct Coverage<'a> {
    pub not_judged: Vec<&'a Delta>,
    /// Guards, rules and policies whose new value is not shown.
    pub cannot_tell: Vec<&'a Delta>,
}

pub fn of<'a>(review: &Review<'a>) -> Coverage<'a> {
    let (subject, traits, mut coverage) =
        (review.subject, &review.subject.traits, Coverage::default());
    let compass = &review.unit.compass;
    for delta in review
        .updated()
        .filter(|delta| !subject.is_label(delta))
        .take(MOST_SEARCHED)
    {
        let (top, known) = (delta.path.top(), compass.known(subject));
        let mut outcomes = review
            .moves
            .iter()
            .filter(|one| std::ptr::eq(one.delta, delta))
            .map(|one| one.outcome);
        let was_policy =
            !grants::policies(&delta.before, &subject.common.policy.statements).is_empty();
        let is_access = was_policy
            || known.has_access_in(top)
            || review.grants.iter().any(|(name, _)| *name == top);
        let opens_to_unknown = || {
            compass
                .network()
                .of(subject)
                .is_some_and(|shift| shift.gained.iter().any(|one| one.peer == Peer::Unknown))
        };
        let is_veiled = delta.after.is_unknown() || delta.after.is_hidden();
        let is_whole = was_policy || delta.path.len() == 1;
        let has_other_rule = [&traits.restarts, &traits.one_way, &traits.grant_lists]
            .iter()
            .any(|paths| paths.matches(&delta.dotted));
        let list = if (is_access && ((is_veiled && is_whole) || opens_to_unknown()))
            || outcomes
                .clone()
                .any(|outcome| matches!(outcome, Outcome::CannotTell))
        {
            &mut coverage.cannot_tell
        } else if !is_access
            && !has_other_rule
            && !delta.is_between_zeros()
            && outcomes.all(|outcome| !matches!(outcome, Outcome::Harms(_)))
            && is_unjudged(review, delta)
        {
            &mut coverage.not_judged
        } else {
            continue;
        };
        list.push(delta);
        if list.len() == MOST_NAMED {
            break;
        }
    }
    coverage
}

fn is_unjudged(review: &Review<'_>, delta: &Delta) -> bool {
    let mut own = review
        .moves
        .iter()
        .filter(|one| std::ptr::eq(one.delta, delta));
    own.any(|one| matches!(one.outcome, Outcome::NotJudged))
}

impl Coverage<'_> {
    pub fn floor(&self) -> Severity {
        if self.cannot_tell.is_empty() {
            Severity::None
        } else {
            Severity::Medium
        }
    }
}
