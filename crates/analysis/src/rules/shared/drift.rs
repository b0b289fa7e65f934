//! Something changed outside Terraform, and the plan takes it back.

use whyplan_knowledge::{Phrase, is_older};

use super::safety::{self, Live};
use super::{fixes, hcl, wording};
use crate::message::last_key;
use crate::rules::prelude::*;
use crate::shapes;

/// Who is known to change this attribute.
pub fn mover<'a>(attribute: &Attribute<'a>) -> Option<&'a Phrase> {
    let moved_by = &attribute.subject.traits.moved_by;
    moved_by
        .get(&attribute.delta.dotted)
        .or_else(|| writer(attribute))
}

pub fn mover_or_anyone(attribute: &Attribute<'_>) -> Phrase {
    mover(attribute).map_or_else(|| "something outside Terraform".into(), Phrase::clone)
}

/// A value without marks, and without what a refresh changes by itself: null, empty, `false` and 0
/// trade places at any depth.
pub fn settled(value: &Value) -> Value {
    let settled_value = match value.plain() {
        Value::List(items) => Value::List(items.iter().map(settled).collect()),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, entry)| (key.into(), settled(entry)));
            Value::Map(entries.filter(|(_, entry)| !entry.is_null()).collect())
        }
        other => other.clone(),
    };
    if settled_value.is_zero() {
        Value::Null
    } else {
        settled_value
    }
}

/// Who is known to fill this attribute in.
pub fn writer<'a>(attribute: &Attribute<'a>) -> Option<&'a Phrase> {
    let (subject, dotted) = (attribute.subject, &attribute.delta.dotted);
    let filler = subject.traits.filled_in_by.get(dotted);
    filler.or_else(|| subject.common.written_by.get(dotted))
}

/// Whether a number or version, also at the end of an id, becomes lower.
pub fn goes_back(attribute: &Attribute<'_>) -> bool {
    fn last_segment(id: &str) -> &str {
        id.rsplit('/').next().unwrap_or_default()
    }
    let Some((old, new)) = attribute.delta.texts() else {
        return false;
    };
    match shapes::differing_numbers(last_segment(old), last_segment(new)) {
        Some((old, new)) => new < old,
        None => is_version(attribute) && is_older(new, old),
    }
}

fn is_version(attribute: &Attribute<'_>) -> bool {
    attribute
        .subject
        .common
        .versions
        .matches(&attribute.delta.dotted)
}

pub fn reverting(attribute: &Attribute<'_>, confidence: Confidence, explanation: Message) -> Cause {
    let name = attribute.delta;
    let mut cause = Cause::new(CauseKind::Drift, confidence, explanation);
    cause.fixes = remedies(attribute);
    if !goes_back(attribute) {
        return cause;
    }
    let who = mover_or_anyone(attribute);
    if is_version(attribute) {
        let note = message!(
            "The live {name} was raised by {who}, and the configuration still names the older \
             one. Each further upgrade brings the diff back.",
            name,
            who
        );
        cause = cause.version(VersionNote::of(name, VersionKind::SelfUpgrade, note).recurring());
    }
    cause.undoes = Some(who);
    cause
}

/// To adopt the drift comes first only where it is known to be the better way.
fn remedies(attribute: &Attribute<'_>) -> Vec<Fix> {
    let (subject, name) = (attribute.subject, attribute.delta);
    let traits = &subject.traits;
    let apply_is_refused = traits.one_way.matches(&name.dotted) && name.goes_down();
    let apply_loses_data = name.forces && traits.holds.is_some();
    if apply_is_refused {
        return ways_to_adopt(attribute);
    }
    let restore = |title| apply(attribute, title);
    match safety::of_live_value(subject, name) {
        Some(Live::LessSafe) => {
            let mut remedies = vec![restore("Apply, to restore the safer setting").first()];
            if apply_loses_data {
                remedies.extend(ways_to_adopt(attribute));
            }
            remedies
        }
        None if mover(attribute).is_none() && !apply_loses_data => {
            let mut remedies = vec![restore(
                "Apply, unless the change outside was meant to stay",
            )];
            remedies.extend(ways_to_adopt(attribute));
            remedies
        }
        Some(Live::Safer) | None => ways_to_adopt(attribute),
    }
}

fn apply(attribute: &Attribute<'_>, title: &'static str) -> Fix {
    let (unit, subject) = (attribute.unit, attribute.subject);
    let replaces = subject.is_replace().then(|| {
        message!(
            "It replaces the {noun}, so read the risks first.",
            noun = subject.traits.noun
        )
    });
    let cost = message!("Find out who made the change outside, and why, or it will be made again.")
        .and(replaces);
    if unit.graph.destroys() == usize::from(subject.is_replace()) {
        return Fix::command(
            title,
            &[&"apply"],
            cost.and("The rest of the plan is applied too."),
        );
    }
    let target = message!("-target={subject}", subject);
    let why = "`-target` leaves out what the plan destroys elsewhere, unless this depends on it.";
    Fix::command(title, &[&"apply", &target], cost.and(why))
}

fn ways_to_adopt(attribute: &Attribute<'_>) -> Vec<Fix> {
    let (subject, name) = (attribute.subject, attribute.delta);
    let mut ways = Vec::new();
    // What keeps moving is better left alone than chased, unless it can never go back.
    let keeps_moving = subject.traits.moved_by.get(&name.dotted).is_some()
        && !subject.traits.one_way.matches(&name.dotted);
    if !keeps_moving {
        ways.extend(ignore_tag(attribute));
        ways.extend(fixes::keep_live_value(attribute.unit, subject, name));
    }
    ways.push(fixes::ignore_changes(
        attribute,
        "Terraform no longer manages it after the object is created, so edits to it do nothing.",
    ));
    ways
}

fn ignore_tag(attribute: &Attribute<'_>) -> Option<Fix> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    let is_removed_tag = delta.path.len() == 2
        && subject.common.tags.matches(delta.path.top())
        && delta.after.is_null();
    // A resource that sets an ignored tag shows a diff in every plan.
    if !is_removed_tag || attribute.unit.graph.wants_tag(delta.path.leaf()) {
        return None;
    }
    let key = last_key(&delta.path)?;
    let provider = attribute
        .unit
        .knowledge
        .provider(&subject.address().resource_type)?;
    let setting = hcl::fill(
        provider.ignore_tags.as_ref()?,
        "{keys}",
        &message!("[{key}]", key),
    );
    let header = message!(
        "provider \"{name}\"",
        name = wording::provider(&subject.release)
    );
    Some(Fix::hcl(
        message!("Have the provider leave the tag {key} alone", key),
        hcl::existing_block(header, setting),
        "It applies to every resource of this provider configuration.",
    ))
}
