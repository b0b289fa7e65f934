//! JSON to [`Value`], with the plan's mirrors of unknown and sensitive marks folded in.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::syntax::{Node, Outline};
use crate::model::{Map, Text, Value};

impl Value {
    /// Parses a JSON document, keeping numbers exact.
    pub fn from_json(text: &str) -> Option<Self> {
        let outline = Outline::of(text).ok()?;
        let root = outline.root();
        (root.text().len() == text.trim_matches([' ', '\n', '\r', '\t']).len())
            .then(|| root.to_value())
    }
}

impl Node<'_> {
    pub fn to_value(self) -> Value {
        // Room for a resource's attributes, or for as many as a short text can hold.
        let room = (self.text().len() / 16).min(128);
        Builder {
            items: Vec::new(),
            entries: Vec::with_capacity(room),
        }
        .build(self)
    }
}

/// The parts of the collections that are still open. Each is allocated once, when its size is known.
struct Builder {
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
}

impl Builder {
    fn build(&mut self, node: Node<'_>) -> Value {
        match node.first_byte() {
            b'n' => Value::Null,
            b't' => Value::Bool(true),
            b'f' => Value::Bool(false),
            b'"' => Value::String(node.string().unwrap_or_default().into()),
            b'[' => {
                let start = self.items.len();
                for item in node.items().unwrap_or_default() {
                    let value = self.build(item);
                    self.items.push(value);
                }
                Value::List(self.items.split_off(start))
            }
            b'{' => {
                let start = self.entries.len();
                for (key, entry) in node.entries().unwrap_or_default() {
                    let value = self.build(entry);
                    self.entries.push((key.into(), value));
                }
                Value::Map(self.entries.split_off(start).into())
            }
            _ => Value::Number(node.text().into()),
        }
    }
}

/// Parses `node` and applies the mirrors that go with it.
pub(super) fn marked(
    node: Option<Node<'_>>,
    unknown: Option<Node<'_>>,
    sensitive: Option<Node<'_>>,
) -> Value {
    let mut value = node.map(Node::to_value).unwrap_or_default();
    unknown
        .into_iter()
        .for_each(|mirror| apply_unknown(&mut value, mirror));
    sensitive
        .into_iter()
        .for_each(|mirror| apply_sensitive(&mut value, mirror));
    value
}

/// Whether `true` stands anywhere in a mirror.
pub(super) fn has_mark(mirror: Node<'_>) -> bool {
    static TRUE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("true"));
    match mirror.first_byte() {
        b't' => true,
        b'[' | b'{' if TRUE.find(mirror.text().as_bytes()).is_some() => {
            mirror.children().any(has_mark)
        }
        _ => false,
    }
}

fn apply_unknown(value: &mut Value, mirror: Node<'_>) {
    if !has_mark(mirror) {
        return;
    }
    match (mirror.entries(), mirror.items(), &mut *value) {
        (Some(marks), _, Value::Map(map)) => {
            let mut missing = Vec::new();
            for (key, mark) in marks.filter(|(_, mark)| has_mark(*mark)) {
                match map.get_mut(&key) {
                    Some(part) => apply_unknown(part, mark),
                    None => missing.push((key.into(), Value::Unknown)),
                }
            }
            map.extend(missing);
        }
        (_, Some(marks), Value::List(items)) => {
            for (index, mark) in marks.enumerate() {
                items.resize(items.len().max(index + 1), Value::Null);
                apply_unknown(&mut items[index], mark);
            }
        }
        (Some(_), _, Value::Null) => {
            *value = Value::Map(Map::default());
            apply_unknown(value, mirror);
        }
        _ => *value = Value::Unknown,
    }
}

pub(super) fn apply_sensitive(value: &mut Value, mirror: Node<'_>) {
    if !has_mark(mirror) {
        return;
    }
    match (mirror.entries(), mirror.items(), &mut *value) {
        (Some(marks), _, Value::Map(map)) => {
            for (key, mark) in marks {
                if let Some(part) = map.get_mut(&key) {
                    apply_sensitive(part, mark);
                }
            }
        }
        (_, Some(marks), Value::List(items)) => {
            items
                .iter_mut()
                .zip(marks)
                .for_each(|(item, mark)| apply_sensitive(item, mark));
        }
        // A mirror that does not fit the value marks all of it.
        _ => value.mark(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(value: &str, unknown: &str, sensitive: &str) -> Value {
        let [value, unknown, sensitive] =
            [value, unknown, sensitive].map(|text| Outline::of(text).unwrap());
        marked(
            Some(value.root()),
            Some(unknown.root()),
            Some(sensitive.root()),
        )
    }

    #[test]
    fn numbers_stay_exact() {
        for digits in [
            "9007199254740993",
            "123456789012345678901234567891",
            "0.1",
            "-7",
        ] {
            assert_eq!(Value::from_json(digits), Some(Value::Number(digits.into())));
        }
    }

    #[test]
    fn unknowns_fill_missing_keys_and_null_elements() {
        let value = read(
            r#"{"list":["a",null],"set":null}"#,
            r#"{"id":true,"list":[false,true],"set":[]}"#,
            "{}",
        );
        assert!(value.attribute("id").is_unknown());
        assert_eq!(
            value.attribute("list").items(),
            [Value::string("a"), Value::Unknown]
        );
        assert!(value.attribute("set").is_null());
    }

    #[test]
    fn a_mirror_of_another_shape_marks_the_whole_value() {
        let value = read(
            r#"{"a":"x","b":"y"}"#,
            "{}",
            r#"{"a":{"inner":true},"b":{}}"#,
        );
        assert!(value.attribute("a").is_sensitive());
        assert!(!value.attribute("b").is_sensitive());
    }
}
