//! Turns a replacement round, where the old object and the new one can exist together.

use std::collections::BTreeSet;

use whyplan_knowledge::Term;

use super::{blocks, destroy, exclusive, hcl};
use crate::findings::Follows;
use crate::graph::Instance;
use crate::message::string_from;
use crate::rules::prelude::*;

/// The most dependencies that are checked for one change.
const MAX_DEPENDENCIES: usize = 64;
const SETTING: &str = "create_before_destroy = true";

/// Adds the fix to `risk`, or says why there is none.
pub fn offer(review: &Review<'_>, mut risk: Risk) -> Risk {
    let (unit, subject) = (review.unit, review.subject);
    // What is read only during the apply may well come out as it was.
    let is_read_late = |name: &Term| {
        let mut attributes = review.causes.attributes(subject);
        attributes.any(|(delta, cause)| {
            delta.dotted == name.as_str() && cause.kind == CauseKind::DeferredRead
        })
    };
    if !exclusive::is_known(subject) || exclusive::is_any(subject, is_read_late) {
        return risk;
    }
    let blocker = match (
        exclusive::other_claim(subject),
        exclusive::kept_name(subject),
    ) {
        (Some(claim), _) => Some(message!(
            "the old one holds its {name}",
            name = claim.attribute
        )),
        (None, Some(claim)) => match with_prefix(review, claim.attribute) {
            Some(fix) => return risk.fix(fix),
            None => Some(message!(
                "both have the same {name}",
                name = claim.attribute
            )),
        },
        (None, None) => blocked_elsewhere(review),
    };
    if let Some(blocker) = blocker {
        let why = message!(
            "`create_before_destroy` would fail while {blocker}.",
            blocker
        );
        risk.explanation = risk.explanation.and(why);
        return risk;
    }
    let cost =
        "Both exist for a while. The setting spreads to everything that this resource depends on.";
    let fix = blocks::in_lifecycle(unit, subject, title(subject), SETTING, cost);
    risk.fix(fix.source(destroy::manual(review)))
}

fn title(subject: &Subject<'_>) -> Message {
    message!(
        "Create the new {noun} before the old one goes",
        noun = subject.traits.noun
    )
}

/// A generated name lets both exist.
fn with_prefix(review: &Review<'_>, name: &Term) -> Option<Fix> {
    let (unit, subject) = (review.unit, review.subject);
    // What serves is called by its name.
    if subject.traits.serves || blocked_elsewhere(review).is_some() {
        return None;
    }
    let body = hcl::lines([
        prefix_for_name(review, name)?,
        hcl::block("lifecycle", SETTING),
    ]);
    let cost = "Both exist for a while, so the name gets a generated ending, and nothing may rely on the exact name.";
    let fix = blocks::in_own_block(unit, subject, title(subject), body, cost);
    (!fix.is_advice).then(|| fix.source(destroy::manual(review)))
}

/// The arguments that have the provider generate the name.
pub fn prefix_for_name(review: &Review<'_>, name: &Term) -> Option<Message> {
    let prefix = review.subject.traits.name_prefix.as_ref()?;
    let value = review.subject.change.after.attribute(name);
    let start = string_from(value, &format!("{}-", value.text()?));
    Some(hcl::lines([
        hcl::unset(review.unit, name),
        hcl::argument(prefix, start),
    ]))
}

/// The setting also turns round the block's other instances, and all that they depend on.
fn blocked_elsewhere(review: &Review<'_>) -> Option<Message> {
    let collides = |instance: Instance<'_>| matches!(instance, Instance::Changing(other) if would_collide(other));
    let (graph, address) = (&review.unit.graph, review.subject.address());
    let siblings = graph
        .sharing()
        .siblings_that(address, "collides", None, collides);
    let other = match siblings.unwrap_or_default().first() {
        Some(sibling) => sibling.mention(),
        None => colliding_dependency(review)?.mention(),
    };
    Some(message!(
        "it spreads to {other}, which cannot exist twice",
        other
    ))
}

fn colliding_dependency<'a>(review: &Review<'a>) -> Option<&'a Subject<'a>> {
    let (graph, mut seen) = (&review.unit.graph, BTreeSet::new());
    let mut waiting = vec![review.subject];
    for (_, cause) in review.causes.attributes(review.subject) {
        if let Some(Follows::Change(index)) = cause.follows
            && seen.insert(index)
        {
            waiting.push(&review.unit.subjects[index]);
        }
    }
    while let Some(subject) = waiting.pop() {
        if subject.index != review.subject.index && would_collide(subject) {
            return Some(subject);
        }
        for source in graph.inputs(subject) {
            let changes = graph.changes_at(&source.address).into_iter();
            waiting.extend(
                changes.filter(|other| seen.len() < MAX_DEPENDENCIES && seen.insert(other.index)),
            );
        }
    }
    None
}

fn would_collide(subject: &Subject<'_>) -> bool {
    subject.is_replace() && exclusive::any_claim(subject).is_some()
}
