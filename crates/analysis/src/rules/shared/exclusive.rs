//! What only one object can have at a time, and so whether a replacement's two objects can coexist.

use rustc_hash::FxHashSet;
use whyplan_knowledge::Term;

use crate::rules::prelude::*;

/// Something of the old object that the new one needs too.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub attribute: &'a Term,
    /// The input shows the value. Otherwise it shows only that it does not change.
    pub is_shown: bool,
    /// Not every object of the type has one.
    pub is_optional: bool,
}

/// The name, or else any other claim, that stands in the way of creating the new object first.
pub fn any_claim<'a>(subject: &'a Subject<'_>) -> Option<Claim<'a>> {
    kept_name(subject).or_else(|| other_claim(subject))
}

pub fn kept_name<'a>(subject: &'a Subject<'_>) -> Option<Claim<'a>> {
    if has_new_parent(subject) {
        return None;
    }
    claim(subject, &subject.traits.unique, false)
}

/// The surest of the claims besides the name.
pub fn other_claim<'a>(subject: &'a Subject<'_>) -> Option<Claim<'a>> {
    let traits = &subject.traits;
    let usual = traits
        .exclusive
        .iter()
        .flatten()
        .map(|group| claim(subject, group, false));
    let optional = traits
        .exclusive_if_set
        .iter()
        .map(|group| claim(subject, group, true));
    usual
        .chain(optional)
        .flatten()
        .min_by_key(|claim| !claim.is_shown)
}

/// Whether the facts say what the type's objects cannot share.
pub fn is_known(subject: &Subject<'_>) -> bool {
    let traits = &subject.traits;
    !traits.unique.is_empty() || traits.exclusive.is_some() || !traits.exclusive_if_set.is_empty()
}

/// Whether the name or another exclusive attribute is among those that `test` picks.
pub fn is_any(subject: &Subject<'_>, test: impl Fn(&Term) -> bool) -> bool {
    let traits = &subject.traits;
    let others = traits
        .exclusive
        .iter()
        .flatten()
        .chain(&traits.exclusive_if_set);
    others
        .chain([&traits.unique])
        .filter_map(|group| group.first())
        .any(test)
}

/// `group` is an attribute, and then the scope within which its value is exclusive.
fn claim<'a>(subject: &Subject<'_>, group: &'a [Term], is_optional: bool) -> Option<Claim<'a>> {
    let (attribute, scopes) = group.split_first()?;
    if scopes.iter().any(|scope| leaves(subject, scope)) {
        return None;
    }
    let (old, new) = (
        values(&subject.change.before, attribute),
        values(&subject.change.after, attribute),
    );
    let old: FxHashSet<&Value> = old.into_iter().collect();
    let kept = new.into_iter().filter(|value| old.contains(value));
    let is_shown = kept.map(|value| !value.is_hidden()).max()?;
    Some(Claim {
        attribute,
        is_shown,
        is_optional,
    })
}

/// Whether the new object is in another scope. One that the provider computes afresh, such as a
/// default network, comes out the same.
fn leaves(subject: &Subject<'_>, scope: &str) -> bool {
    subject.deltas.iter().any(|delta| {
        let is_filled_in = delta.after.is_unknown() || delta.before.is_empty();
        delta.dotted == scope && (delta.forces || !is_filled_in)
    })
}

/// A release may tell the scope by another attribute than the facts do.
fn has_new_parent(subject: &Subject<'_>) -> bool {
    let (old, scopes) = (
        &subject.change.before,
        subject.traits.unique.get(1..).unwrap_or_default(),
    );
    let own_id = old.attribute("id").as_str().unwrap_or_default();
    let is_absent = |scope: &Term| {
        old.as_map()
            .is_some_and(|map| !map.partial && map.get(scope).is_none())
    };
    let has_lost_scopes = !scopes.is_empty() && scopes.iter().all(is_absent);
    subject.deltas.iter().any(|delta| {
        let is_parent = |id: &str| {
            !id.is_empty()
                && own_id
                    .strip_prefix(id)
                    .is_some_and(|rest| rest.starts_with('/'))
        };
        let is_link = || {
            subject
                .common
                .links
                .endings
                .iter()
                .any(|ending| delta.dotted.ends_with(ending))
        };
        delta.forces
            && (delta.before.as_str().is_some_and(is_parent) || (has_lost_scopes && is_link()))
    })
}

/// The values that are set at a dotted path, through any lists. A hidden one counts.
fn values<'a>(object: &'a Value, dotted: &str) -> Vec<&'a Value> {
    match object.plain() {
        Value::List(items) => items.iter().flat_map(|item| values(item, dotted)).collect(),
        Value::Unknown => Vec::new(),
        hidden @ Value::Hidden(_) => vec![hidden],
        Value::Bool(false) => Vec::new(),
        value if value.is_empty() => Vec::new(),
        value if dotted.is_empty() => vec![value],
        value => {
            let (name, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
            values(value.attribute(name), rest)
        }
    }
}
