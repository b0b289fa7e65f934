//! Attribute values, with what the input knows about each.

use std::cmp::Ordering;

use super::{Path, Step, Text};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// Decimal text: Terraform's numbers have any precision, so a float would merge different values.
    Number(Text),
    String(Text),
    /// A list, tuple or set. Plans do not say which.
    List(Vec<Value>),
    Map(Map),
    /// A string that holds JSON, where the input shows the document but not how it is spelled.
    Json(Box<Value>, Hidden),
    /// Known only after the apply.
    Unknown,
    /// There is a value, but the input does not show it.
    Hidden(Hidden),
    Sensitive(Box<Value>),
}

/// Makes two hidden values equal just when the input says that the value stays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Hidden {
    Unchanged,
    Old,
    New,
}

/// An object or map, sorted by key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Map {
    entries: Vec<(Text, Value)>,
    /// The input leaves out some unchanged entries, so a missing key is hidden, not absent.
    pub partial: bool,
}

static NO_ENTRIES: Map = Map {
    entries: Vec::new(),
    partial: false,
};
static NULL: Value = Value::Null;
static UNCHANGED: Value = Value::Hidden(Hidden::Unchanged);

impl Value {
    pub fn string(text: &str) -> Self {
        Self::String(text.into())
    }

    /// Text that stood without quotes: a number if it reads as one, and otherwise a string.
    pub fn unquoted(text: &str) -> Self {
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        let is_number = [whole, exponent]
            .iter()
            .all(|part| !part.is_empty() && is_digits(part));
        if is_number && is_digits(fraction) {
            Self::Number(text.into())
        } else {
            Self::string(text)
        }
    }

    /// An object that exists, though the input shows none of its attributes.
    pub(crate) fn unseen_object() -> Self {
        Self::Map(Map {
            entries: Vec::new(),
            partial: true,
        })
    }

    /// Marks the part at `steps`. A path that does not fit marks all that it has reached.
    pub(crate) fn mark_at(&mut self, steps: &[Step]) {
        let part = match (steps.first(), &mut *self) {
            (Some(Step::Key(name)), Self::Map(map)) => map.get_mut(name),
            (Some(Step::Index(index)), Self::List(items)) => items.get_mut(*index),
            _ => return self.mark(),
        };
        if let Some(part) = part {
            part.mark_at(&steps[1..]);
        }
    }

    /// The value without its sensitive mark.
    pub fn plain(&self) -> &Self {
        match self {
            Self::Sensitive(inner) => inner.plain(),
            other => other,
        }
    }

    /// Adds the sensitive mark. Null needs none.
    pub fn mark(&mut self) {
        if !matches!(self, Self::Null | Self::Sensitive(_)) {
            *self = Self::Sensitive(Box::new(std::mem::take(self)));
        }
    }

    pub fn is_sensitive(&self) -> bool {
        matches!(self, Self::Sensitive(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.plain(), Self::Unknown)
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.plain(), Self::Hidden(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Self::Null)
    }

    /// Null, or an empty string or collection.
    pub fn is_empty(&self) -> bool {
        match self.plain() {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.is_empty() && !map.partial,
            _ => false,
        }
    }

    /// Empty, `false` or 0: what older providers store for an argument that is not set.
    pub fn is_zero(&self) -> bool {
        match self.plain() {
            Self::Bool(value) => !value,
            Self::Number(text) => text == "0",
            other => other.is_empty(),
        }
    }

    /// The text of a string, number or boolean.
    pub fn text(&self) -> Option<&str> {
        match self.plain() {
            Self::String(text) | Self::Number(text) => Some(text),
            Self::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.plain() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match self.plain() {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The elements of a list; nothing for any other value.
    pub fn items(&self) -> &[Self] {
        match self.plain() {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map; nothing for any other value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_map().unwrap_or(&NO_ENTRIES).iter()
    }

    /// An attribute. An absent one is null, and every part of an unknown or hidden value is so too.
    /// A mark on `self` is not carried over.
    pub fn attribute(&self, name: &str) -> &Self {
        match self.plain() {
            Self::Map(map) => map
                .get(name)
                .unwrap_or(if map.partial { &UNCHANGED } else { &NULL }),
            opaque @ (Self::Unknown | Self::Hidden(_)) => opaque,
            _ => &NULL,
        }
    }

    /// Follows `steps` by the rules of [`Self::attribute`].
    pub fn at(&self, steps: &[Step]) -> &Self {
        steps
            .iter()
            .fold(self, |value, step| match (step, value.plain()) {
                (Step::Key(name), _) => value.attribute(name),
                (Step::Index(_), opaque @ (Self::Unknown | Self::Hidden(_))) => opaque,
                (Step::Index(index), _) => value.items().get(*index).unwrap_or(&NULL),
            })
    }

    /// Whether `test` holds for this value or any part of it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Sensitive(inner) | Self::Json(inner, _) => inner.any(test),
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Map(map) => map.iter().any(|(_, value)| value.any(test)),
                _ => false,
            }
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|value| matches!(value, Self::Unknown))
    }

    /// Visits each part that is not a collection, with its path.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&Path, &'a Self)) {
        self.walk_leaves(&mut Path::default(), visit);
    }

    fn walk_leaves<'a>(&'a self, path: &mut Path, visit: &mut impl FnMut(&Path, &'a Self)) {
        match self.plain() {
            Self::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    path.within(Step::Index(index), |path| item.walk_leaves(path, visit));
                }
            }
            Self::Map(map) => {
                for (key, value) in map.iter() {
                    path.within(Step::key(key), |path| value.walk_leaves(path, visit));
                }
            }
            Self::Json(document, _) => document.walk_leaves(path, visit),
            _ => visit(path, self),
        }
    }

    /// Equality that disregards sensitive marks.
    pub fn same_as(&self, other: &Self) -> bool {
        self.same_by(other, Self::eq)
    }

    /// Likewise, with `is_same` for all but lists and maps.
    pub(crate) fn same_by(&self, other: &Self, is_same: fn(&Self, &Self) -> bool) -> bool {
        match (self.plain(), other.plain()) {
            (Self::List(ours), Self::List(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| a.same_by(b, is_same))
            }
            (Self::Map(ours), Self::Map(theirs)) => {
                ours.len() == theirs.len()
                    && ours
                        .iter()
                        .zip(theirs.iter())
                        .all(|(a, b)| a.0 == b.0 && a.1.same_by(b.1, is_same))
            }
            (ours, theirs) => is_same(ours, theirs),
        }
    }
}

impl Map {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).ok().map(|index| &self.entries[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key)
            .ok()
            .map(|index| &mut self.entries[index].1)
    }

    /// The entry for `key`, added as null if there is none.
    pub(crate) fn slot(&mut self, key: &str) -> &mut Value {
        let index = self.position(key).unwrap_or_else(|index| {
            self.entries.insert(index, (key.into(), Value::Null));
            index
        });
        &mut self.entries[index].1
    }

    pub fn extend(&mut self, more: Vec<(Text, Value)>) {
        /// Up to this many, making room for each takes less time than sorting.
        const FEW: usize = 16;
        self.entries.reserve_exact(more.len());
        if more.len() > FEW {
            self.entries.extend(more);
            self.entries = Self::from(std::mem::take(&mut self.entries)).entries;
            return;
        }
        for (key, value) in more {
            match self.position(&key) {
                Ok(position) => self.entries[position].1 = value,
                Err(position) => self.entries.insert(position, (key, value)),
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries
            .iter()
            .map(|(key, value)| (key.as_str(), value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries
            .iter_mut()
            .map(|(key, value)| (key.as_str(), value))
    }

    /// Each key under which the two maps differ, in order, with what each has there.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> Vec<(&'a str, Option<&'a Value>, Option<&'a Value>)> {
        let (mut ours, mut theirs) = (self.entries.as_slice(), other.entries.as_slice());
        let mut found = Vec::new();
        loop {
            let order = match (ours, theirs) {
                ([], []) => return found,
                ([a, ..], [b, ..]) => compare(&a.0, &b.0),
                _ => theirs.len().cmp(&ours.len()),
            };
            let a = if order.is_le() {
                ours.split_off_first()
            } else {
                None
            };
            let b = if order.is_ge() {
                theirs.split_off_first()
            } else {
                None
            };
            let sides = (a.map(|entry| &entry.1), b.map(|entry| &entry.1));
            if let Some((key, _)) = a.or(b)
                && sides.0 != sides.1
            {
                found.push((key.as_str(), sides.0, sides.1));
            }
        }
    }

    /// By key.
    pub fn as_slice(&self) -> &[(Text, Value)] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries
            .binary_search_by(|(candidate, _)| compare(candidate, key))
    }
}

/// The order of strings. Most keys differ in their first byte, which spares a call.
fn compare(ours: &str, theirs: &str) -> Ordering {
    match (ours.as_bytes(), theirs.as_bytes()) {
        ([a, ..], [b, ..]) if a != b => a.cmp(b),
        (ours, theirs) => ours.cmp(theirs),
    }
}

impl IntoIterator for Map {
    type Item = (Text, Value);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}

/// Of entries with the same key, the last stays.
impl From<Vec<(Text, Value)>> for Map {
    fn from(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| compare(&a.0, &b.0).is_lt()) {
            entries.reverse();
            tiny_sort::stable::sort_by(&mut entries, |a, b| compare(&a.0, &b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self {
            entries,
            partial: false,
        }
    }
}

impl FromIterator<(Text, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_key_is_null_in_a_whole_map_and_hidden_in_a_partial_one() {
        let mut map = Map::from(vec![("id".into(), Value::string("a"))]);
        assert!(Value::Map(map.clone()).attribute("name").is_null());
        map.partial = true;
        assert!(Value::Map(map).attribute("name").is_hidden());
    }

    #[test]
    fn unquoted_text_is_a_number_only_if_all_of_it_reads_as_one() {
        for text in ["0", "-7", "0.25", "1e+21", "007"] {
            assert_eq!(Value::unquoted(text), Value::Number(text.into()));
        }
        for text in ["", "-", "1.2.3", "1e", "e5", "12ab", "2026-01-15"] {
            assert_eq!(Value::unquoted(text), Value::string(text));
        }
    }

    #[test]
    fn maps_differ_where_a_value_does_or_only_one_has_the_key() {
        let [old, new] = [r#"{"a":1,"b":1,"c":1,"e":1}"#, r#"{"b":1,"c":2,"d":1}"#]
            .map(|json| Value::from_json(json).unwrap());
        let sides = |a: &Value, b: &Value| -> Vec<String> {
            let found = a.as_map().unwrap().differences(b.as_map().unwrap());
            found
                .iter()
                .map(|(key, a, b)| format!("{key} {} {}", a.is_some(), b.is_some()))
                .collect()
        };
        assert_eq!(
            sides(&old, &new),
            [
                "a true false",
                "c true true",
                "d false true",
                "e true false"
            ]
        );
        assert_eq!(
            sides(&new, &old),
            [
                "a false true",
                "c true true",
                "d true false",
                "e false true"
            ]
        );
    }

    #[test]
    fn a_map_is_extended_alike_by_few_entries_and_by_many() {
        let entries = |numbers: &[u32], value: &str| -> Vec<(Text, Value)> {
            let entry = |number: &u32| (number.to_string().into(), Value::string(value));
            numbers.iter().map(entry).collect()
        };
        for count in [3, 40] {
            let more = entries(&Vec::from_iter((0..count).rev()), "new");
            let mut map = Map::from(entries(&[1, 70], "old"));
            map.extend(more.clone());
            assert_eq!(map, Map::from([more, entries(&[70], "old")].concat()));
        }
    }

    #[test]
    fn the_last_of_two_equal_keys_stays() {
        let map: Map = [("b", "1"), ("a", "2"), ("b", "3")]
            .into_iter()
            .map(|(key, value)| (key.into(), Value::string(value)))
            .collect();
        assert_eq!(
            map.iter()
                .map(|(_, value)| value.text().unwrap())
                .collect::<Vec<_>>(),
            ["2", "3"]
        );
    }
}
