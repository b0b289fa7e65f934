//! The tags that the configuration gives to any object.

use rustc_hash::FxHashSet;
use whyplan_plan::{Mode, Value};

use super::objects::Objects;

pub(super) fn wanted<'a>(objects: &Objects<'a>) -> FxHashSet<&'a str> {
    let tags = &objects.knowledge.common().tags;
    let planned = objects.subjects.iter().map(|subject| &subject.change.after);
    let untouched = objects
        .untouched(Mode::Managed)
        .map(|object| object.value.get());
    let attributes = planned.chain(untouched).flat_map(Value::entries);
    let maps = attributes.filter(|(name, _)| tags.matches(name));
    maps.flat_map(|(_, map)| map.entries())
        .filter(|(_, value)| !value.is_null())
        .map(|(key, _)| key)
        .collect()
}
