//! JSON to [`Value`], with the plan's mirrors of unknown and sensitive marks folded in.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use compact_str::ToCompactString;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Problem;
use crate::model::{Hidden, Map, Text, Value};

/// With `arbitrary_precision`, serde_json hands over a long or fractional number as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

impl Value {
    /// Parses a JSON document, keeping numbers exact.
    pub fn from_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Builder::default().deserialize(deserializer)
    }
}

/// The parts of the collections that are still open. Each is allocated once, when its size is known.
#[derive(Default)]
struct Builder {
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.to_compact_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value.to_compact_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::string(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let start = self.items.len();
        while let Some(item) = source.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        Ok(Value::List(self.items.split_off(start)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let start = self.entries.len();
        while let Some(key) = source.next_key()? {
            let value = source.next_value_seed(&mut *self)?;
            self.entries.push((key, value));
        }
        let entries = self.entries.split_off(start);
        Ok(match entries.as_slice() {
            [(key, Value::String(digits))] if key == NUMBER_KEY => Value::Number(digits.clone()),
            _ => Value::Map(entries.into()),
        })
    }
}

/// Parses `raw` and applies the mirrors that go with it.
pub(super) fn marked(
    raw: Option<&RawValue>,
    unknown: Option<&RawValue>,
    sensitive: Option<&RawValue>,
) -> Result<Value, Problem> {
    let mut value = raw.map_or(Ok(Value::Null), |raw| super::parse("a value", raw))?;
    if let Some(mirror) = unknown.filter(|mirror| has_mark(mirror.get())) {
        apply_unknown(&mut value, &super::parse("after_unknown", mirror)?);
    }
    if let Some(mirror) = sensitive.filter(|mirror| has_mark(mirror.get())) {
        apply_sensitive(&mut value, &super::parse("a sensitive mark", mirror)?);
    }
    Ok(value)
}

pub(super) fn has_mark(mirror: &str) -> bool {
    mirror.contains("true")
}

fn holds_true(mirror: &Value) -> bool {
    mirror.any(&|part| *part == Value::Bool(true))
}

fn apply_unknown(value: &mut Value, mirror: &Value) {
    if !holds_true(mirror) {
        return;
    }
    match (mirror, &mut *value) {
        (Value::Map(marks), Value::Map(map)) => {
            let mut missing = Vec::new();
            for (key, mark) in marks.iter().filter(|(_, mark)| holds_true(mark)) {
                match map.get_mut(key) {
                    Some(part) => apply_unknown(part, mark),
                    None => missing.push((key.into(), Value::Unknown)),
                }
            }
            map.extend(missing);
        }
        (Value::List(marks), Value::List(items)) => {
            items.resize(items.len().max(marks.len()), Value::Null);
            items.iter_mut().zip(marks).for_each(|(item, mark)| apply_unknown(item, mark));
        }
        (Value::Map(_), Value::Null) => {
            *value = Value::Map(Map::default());
            apply_unknown(value, mirror);
        }
        _ => *value = Value::Unknown,
    }
}

fn apply_sensitive(value: &mut Value, mirror: &Value) {
    match (mirror, &mut *value) {
        (Value::Map(marks), Value::Map(map)) => {
            for (key, mark) in marks.iter() {
                if let Some(part) = map.get_mut(key) {
                    apply_sensitive(part, mark);
                }
            }
        }
        (Value::List(marks), Value::List(items)) => {
            items.iter_mut().zip(marks).for_each(|(item, mark)| apply_sensitive(item, mark));
        }
        // A mirror that does not fit the value marks all of it.
        _ if holds_true(mirror) => value.mark(),
        _ => {}
    }
}

/// A value that is parsed when first asked for. Most of a large plan never is.
pub struct LazyValue {
    json: Option<Unparsed>,
    parsed: OnceCell<Value>,
}

struct Unparsed {
    source: Rc<String>,
    value: Range<usize>,
    mirrors: Vec<Range<usize>>,
}

impl LazyValue {
    /// `raw` and `mirrors` must be slices of `source`.
    pub(super) fn new(source: &Rc<String>, raw: &RawValue, mirrors: &[Option<&RawValue>]) -> Self {
        let range = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - source.as_ptr().addr();
            start..start + raw.get().len()
        };
        let mirrors =
            mirrors.iter().flatten().filter(|mirror| has_mark(mirror.get())).map(|mirror| range(mirror));
        let json = Unparsed { source: Rc::clone(source), value: range(raw), mirrors: mirrors.collect() };
        Self { json: Some(json), parsed: OnceCell::new() }
    }

    pub fn get(&self) -> &Value {
        self.parsed.get_or_init(|| self.to_value())
    }

    /// A copy that is not kept.
    pub fn to_value(&self) -> Value {
        let Some(json) = &self.json else { return self.parsed.get().cloned().unwrap_or_default() };
        let parse = |range: &Range<usize>| Value::from_json(&json.source[range.clone()]);
        let mut value = parse(&json.value).unwrap_or(Value::Hidden(Hidden::Unchanged));
        for mirror in &json.mirrors {
            apply_sensitive(&mut value, &parse(mirror).unwrap_or(Value::Bool(true)));
        }
        value
    }

    /// The unparsed text, if it has no sensitive mark, so that a caller can rule it out cheaply.
    pub fn unmarked_json(&self) -> Option<&str> {
        self.json.as_ref().filter(|json| json.mirrors.is_empty()).map(|json| &json.source[json.value.clone()])
    }
}

impl From<Value> for LazyValue {
    fn from(value: Value) -> Self {
        Self { json: None, parsed: value.into() }
    }
}

impl fmt::Debug for LazyValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(value: &str, unknown: &str, sensitive: &str) -> Value {
        let raw = |text| Some(serde_json::from_str::<&RawValue>(text).unwrap());
        marked(raw(value), raw(unknown), raw(sensitive)).unwrap()
    }

    #[test]
    fn numbers_stay_exact() {
        for digits in ["9007199254740993", "123456789012345678901234567891", "0.1", "-7"] {
            assert_eq!(Value::from_json(digits), Some(Value::Number(digits.into())));
        }
    }

    #[test]
    fn unknowns_fill_missing_keys_and_null_elements() {
        let value =
            read(r#"{"list":["a",null],"set":null}"#, r#"{"id":true,"list":[false,true],"set":[]}"#, "{}");
        assert!(value.attribute("id").is_unknown());
        assert_eq!(value.attribute("list").items(), [Value::string("a"), Value::Unknown]);
        assert!(value.attribute("set").is_null());
    }

    #[test]
    fn a_mirror_of_another_shape_marks_the_whole_value() {
        let value = read(r#"{"a":"x","b":"y"}"#, "{}", r#"{"a":{"inner":true},"b":{}}"#);
        assert!(value.attribute("a").is_sensitive());
        assert!(!value.attribute("b").is_sensitive());
    }
}
