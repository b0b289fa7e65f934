//! Something changed outside Terraform, and the plan takes it back.

use whyplan_knowledge::{Phrase, is_older};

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
    let (subject, name) = (attribute.subject, attribute.delta);
    let mut cause = Cause::new(CauseKind::Drift, confidence, explanation);
    // What keeps moving is better left alone than chased, unless it can never go back.
    let keeps_moving = subject.traits.moved_by.get(&name.dotted).is_some()
        && !subject.traits.one_way.matches(&name.dotted);
    if !keeps_moving {
        cause = cause
            .fix(ignore_tag(attribute))
            .fix(fixes::keep_live_value(subject, name));
    }
    cause = cause.fix(fixes::ignore_changes(
        attribute,
        "Terraform no longer manages it after the object is created, so edits to it do nothing.",
    ));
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

fn ignore_tag(attribute: &Attribute<'_>) -> Option<Fix> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    let is_removed_tag = delta.path.len() == 2
        && subject.common.tags.matches(delta.path.top())
        && delta.after.is_null();
    if !is_removed_tag {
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
