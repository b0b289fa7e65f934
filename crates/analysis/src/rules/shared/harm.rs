//! The risk of a setting that moves the harmful way, and the way back.

use whyplan_knowledge::{Harm, Setting};

use super::{destroy, fixes, hcl, wording};
use crate::direction::{Move, Outcome};
use crate::message::inside;
use crate::rules::prelude::*;

/// Each setting that is harmed in one of these ways, with its moves.
pub fn harmed<'r>(review: &'r Review<'_>, ways: &[Harm]) -> Vec<(&'r Setting, Vec<&'r Move<'r>>)> {
    let mut found: Vec<(&Setting, Vec<&Move<'_>>)> = Vec::new();
    for one in &review.moves {
        let Outcome::Harms(setting) = one.outcome else {
            continue;
        };
        // A replacement's own risks say what is lost with the old object.
        let is_of_old_object = review.subject.is_replace()
            && !matches!(
                setting.risk,
                Some(RiskKind::Exposure | RiskKind::ProtectionLoss)
            );
        if !ways.contains(&setting.harm) || is_of_old_object {
            continue;
        }
        match found
            .iter_mut()
            .find(|(other, _)| other.says == setting.says)
        {
            Some((_, moves)) => moves.push(one),
            None => found.push((setting, vec![one])),
        }
    }
    let is_for_new_owner =
        review.subject.change.before.is_null() && !found.is_empty() && has_new_owner(review);
    if is_for_new_owner { Vec::new() } else { found }
}

/// Whether what the object is a setting of is created with it, so that nothing was there before.
pub fn has_new_owner(review: &Review<'_>) -> bool {
    let (unit, subject) = (review.unit, review.subject);
    let endings = &subject.common.links.endings;
    let owner_type = |name: &str| {
        subject.address().resource_type.contains(
            endings
                .iter()
                .find_map(|ending| name.strip_suffix(ending.as_str()))
                .unwrap_or(name),
        )
    };
    let mut unknown = subject
        .deltas
        .iter()
        .filter(|delta| delta.after.is_unknown())
        .map(|delta| delta.path.top());
    unit.compass.owner(subject).is_some()
        || unknown.any(|name| !subject.common.links.is_own_id(name) && owner_type(name))
}

/// `what` follows the setting's own sentence.
pub fn risk(review: &Review<'_>, setting: &Setting, what: impl Mention) -> Risk {
    let is_by_name = review.subject.traits.guessed && setting.types.0.is_empty();
    let mut explanation = setting.says.mention().and(what);
    let (mut severity, mut confidence) = (setting.severity.unwrap_or(Severity::Medium), Likely);
    if is_by_name {
        explanation = explanation.and("That is judged by the attribute's name alone.");
        (severity, confidence) = (severity.min(Severity::Medium), Possible);
    }
    Risk::new(
        setting.risk.unwrap_or(RiskKind::ProtectionLoss),
        severity,
        confidence,
        explanation,
    )
}

/// The risk of some moves of one setting, with the old value as its fix.
pub fn of_moves(review: &Review<'_>, setting: &Setting, moves: &[&Move<'_>]) -> Risk {
    let first = moves[0].delta;
    let mut others: Vec<&Delta> = moves
        .iter()
        .map(|one| one.delta)
        .filter(|delta| !std::ptr::eq(*delta, first))
        .collect();
    others.dedup_by_key(|delta| std::ptr::from_ref(*delta));
    let also = list(others, 3).map(|others| message!(" The same goes for {others}.", others));
    let what = message!("{change}.{also}", change = describe(review, moves[0]), also);
    risk(review, setting, what).fix(way_back(review, first))
}

fn describe(review: &Review<'_>, one: &Move<'_>) -> Message {
    let whole = wording::describe(one.delta, review.subject.common);
    let Some(place) = &one.inside else {
        return whole;
    };
    let (name, place) = (one.delta, inside(&one.delta.before, place.mention()));
    let (old, new) = (quote(&one.before), quote(&one.after));
    let at = message!("{name} changes at {place}", name, place);
    message!("{at}, from {old} to {new}", at, old, new).or(at.or(whole))
}

/// The old value, at the place where it is set.
pub fn way_back(review: &Review<'_>, delta: &Delta) -> Fix {
    let subject = review.subject;
    let accept = "If it is meant, accept the finding in `whyplan.toml`.";
    if subject.change.before.is_null() {
        let step = message!(
            "Narrow {name} of {subject} to what is needed.",
            name = Label::top_of(&delta.path),
            subject
        );
        return Fix::advice("Ask for less", hcl::comment(step), accept)
            .source(destroy::manual(review));
    }
    let title = message!("Keep {delta} as it was", delta);
    let fix = fixes::keep_value(review.unit, subject, delta, title.clone(), accept)
        .filter(|_fix| !delta.before.is_null());
    let step = message!(
        "Take back the change to {delta} of {subject}, or make it narrower.",
        delta,
        subject
    );
    let advice = Fix::advice(title, hcl::comment(step), accept);
    match fix {
        Some(fix) => fix.or(advice),
        None => advice,
    }
    .source(destroy::manual(review))
}

/// The first delta under a top-level attribute that passes `test`.
pub fn delta_under<'a>(subject: &'a Subject<'_>, test: impl Fn(&str) -> bool) -> Option<&'a Delta> {
    let mut deltas = subject
        .deltas
        .iter()
        .filter(|delta| !delta.after.is_unknown());
    deltas.find(|delta| test(delta.path.top()) && !delta.is_between_zeros())
}
