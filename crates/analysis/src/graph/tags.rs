//! What a changed tag or label does. Only one that is shown to do nothing is folded away.

use memchr::memmem;
use rustc_hash::FxHashMap;
use whyplan_plan::{Address, Plan, Step, Value};

use crate::diff::Delta;
use crate::subject::Subject;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TagRole<'a> {
    Describes,
    NotKnown,
    /// Its key, its value or its kind says that a program reads it.
    Acts,
    /// A policy or a filter of this object tests it.
    TestedBy(&'a Address),
}

/// The keys of the tags that the plan's objects test, in lower case.
pub type Tested<'a> = FxHashMap<String, &'a Address>;

/// `None` for what is no tag or label.
pub fn role<'a, 't>(
    subject: &Subject<'_>,
    delta: &Delta,
    tested: impl FnOnce() -> &'t Tested<'a>,
) -> Option<TagRole<'a>>
where
    'a: 't,
{
    if !subject.is_label(delta) {
        return None;
    }
    let (tagging, dotted) = (&subject.common.tagging, &delta.dotted);
    // A list of tags has no values to describe anything with. It is there to be selected by.
    if delta.is_element()
        || tagging.selectors.matches(dotted)
        || subject.traits.restarts.matches(dotted)
    {
        return Some(TagRole::Acts);
    }
    let is_whole = |side: &Value| side.as_map().is_some() || !side.items().is_empty();
    let key = match &delta.path[..] {
        [_, .., Step::Key(key)] if !is_whole(&delta.before) && !is_whole(&delta.after) => key,
        _ => return Some(TagRole::NotKnown),
    };
    if let Some(tester) = tested().get(key.to_ascii_lowercase().as_str()) {
        return Some(TagRole::TestedBy(tester));
    }
    let is_switch = |side: &Value| side.text().is_some_and(|text| tagging.is_switch(text));
    Some(if tagging.acts(key) {
        TagRole::Acts
    } else if tagging.describes(key) {
        TagRole::Describes
    } else if is_switch(&delta.before) || is_switch(&delta.after) {
        TagRole::Acts
    } else {
        TagRole::NotKnown
    })
}

pub fn tested<'a>(plan: &'a Plan, signs: &[String]) -> Tested<'a> {
    let signs: Vec<memmem::Finder<'_>> = signs.iter().map(memmem::Finder::new).collect();
    let mut tested = Tested::default();
    let mut search = |text: &str, address: &'a Address| {
        for sign in &signs {
            for start in sign.find_iter(text.as_bytes()) {
                let key = key_at(&text[start + sign.needle().len()..]);
                tested.entry(key).or_insert(address);
            }
        }
    };
    for object in &plan.untouched {
        match object.value.unmarked_json() {
            Some(json) => search(json, &object.address),
            None => for_each_text(&object.value.to_value(), &mut |text| {
                search(text, &object.address)
            }),
        }
    }
    for change in &plan.changes {
        for_each_text(&change.after, &mut |text| search(text, &change.address));
    }
    tested
}

/// Keys too, because a policy that the input shows as a tree has the test in a key.
fn for_each_text(value: &Value, visit: &mut impl FnMut(&str)) {
    match value.plain() {
        Value::String(text) => visit(text),
        Value::Json(document, _) => for_each_text(document, visit),
        Value::List(items) => items.iter().for_each(|item| for_each_text(item, visit)),
        Value::Map(map) => {
            for (key, entry) in map.iter() {
                visit(key);
                for_each_text(entry, visit);
            }
        }
        _ => {}
    }
}

fn key_at(text: &str) -> String {
    const LONGEST_KEY: usize = 128;
    let key = text
        .chars()
        .take(LONGEST_KEY)
        .take_while(|letter| !"\"\\}',".contains(*letter));
    key.collect::<String>().to_ascii_lowercase()
}
