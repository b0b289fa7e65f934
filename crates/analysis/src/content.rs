//! Looks inside strings: base64, gzip, JSON and YAML.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::MultiGzDecoder;
use whyplan_plan::{Text, Value};
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// The most that one string may inflate to.
const MAX_INFLATED: u64 = 8 << 20;
const MAX_YAML_BYTES: usize = 1 << 20;
const MAX_YAML_DEPTH: usize = 64;
/// Shorter text is too often base64 by accident.
const MIN_BASE64: usize = 12;

/// A string with its transport encodings undone.
pub struct Unwrapped<'a> {
    pub layers: &'static [&'static str],
    pub text: Cow<'a, str>,
}

pub fn unwrap(text: &str) -> Unwrapped<'_> {
    let decoded = || {
        let is_letter =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=');
        if !text.as_bytes().get(..MIN_BASE64)?.iter().all(is_letter) {
            return None;
        }
        let trimmed = text.trim_end();
        if !trimmed.len().is_multiple_of(4) {
            return None;
        }
        let bytes = STANDARD.decode(trimmed).ok()?;
        let (layers, bytes): (&[&str], _) = match inflate(&bytes) {
            Some(inflated) => (&["base64", "gzip"], inflated),
            None => (&["base64"], bytes),
        };
        let text = String::from_utf8(bytes).ok()?;
        let is_readable =
            !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
        is_readable.then_some(Unwrapped {
            layers,
            text: Cow::Owned(text),
        })
    };
    decoded().unwrap_or(Unwrapped {
        layers: &[],
        text: Cow::Borrowed(text),
    })
}

/// The content of gzip data; as much as there is, if it is cut off or too large.
pub fn inflate(bytes: &[u8]) -> Option<Vec<u8>> {
    // Nearly nothing that is tried is gzip, and a decoder costs far more than this look.
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return None;
    }
    let mut inflated = Vec::new();
    let _ = MultiGzDecoder::new(bytes)
        .take(MAX_INFLATED)
        .read_to_end(&mut inflated);
    Some(inflated).filter(|inflated| !inflated.is_empty())
}

/// A JSON or YAML object or list.
pub struct Document<'a> {
    pub format: &'static str,
    pub value: Cow<'a, Value>,
}

/// The document that a string value holds, if its structure is all that there is to it. YAML with
/// comments is not: a comment such as `#cloud-config` can carry meaning.
pub fn document(value: &Value) -> Option<Document<'_>> {
    match value.plain() {
        Value::Json(document, _) => Some(Document {
            format: "JSON",
            value: Cow::Borrowed(document),
        }),
        Value::String(text) => parse(text).filter(|document| {
            document.format == "JSON"
                || !(text.starts_with('#') || text.contains(" #") || text.contains("\n#"))
        }),
        _ => None,
    }
}

/// The documents of two values, if both hold one.
pub fn documents<'a>(old: &'a Value, new: &'a Value) -> Option<(Document<'a>, Document<'a>)> {
    Some((document(old)?, document(new)?))
}

pub fn may_be_document(text: &str) -> bool {
    may_be_json(text) || may_be_yaml(text)
}

fn may_be_json(text: &str) -> bool {
    matches!(text.trim_ascii_start().as_bytes(), [b'{' | b'[', ..])
}

fn may_be_yaml(text: &str) -> bool {
    text.len() <= MAX_YAML_BYTES
        && memchr::memchr(b'\n', text.as_bytes()).is_some()
        && text.contains(':')
        && !text.starts_with("#!")
}

pub fn parse(text: &str) -> Option<Document<'static>> {
    let (format, value) = if may_be_json(text) {
        ("JSON", Value::from_json(text)?)
    } else if may_be_yaml(text) {
        ("YAML", yaml(text)?)
    } else {
        return None;
    };
    Some(Document {
        format,
        value: Cow::Owned(value),
    })
}

/// Gives up on aliases, tags, repeated keys and several documents, which a tree would misrepresent.
fn yaml(text: &str) -> Option<Value> {
    let mut parser = Parser::new_from_str(text);
    // The items of each open collection; a map's alternate between key and value.
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    loop {
        let finished = match parser.next_token().ok()?.0 {
            Event::StreamEnd => break,
            Event::Nothing | Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {
                continue;
            }
            Event::SequenceStart(_, None) | Event::MappingStart(_, None)
                if open.len() < MAX_YAML_DEPTH =>
            {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, TScalarStyle::Plain, _, None) => plain_scalar(&text),
            Event::Scalar(text, _, _, None) => Value::String(text.into()),
            Event::SequenceEnd => Value::List(open.pop()?),
            Event::MappingEnd => map_of(open.pop()?)?,
            _ => return None,
        };
        open.last_mut()?.push(finished);
    }
    let [document] = open.pop()?.try_into().ok()?;
    matches!(document, Value::Map(_) | Value::List(_)).then_some(document)
}

fn plain_scalar(text: &str) -> Value {
    match Yaml::from_str(text) {
        Yaml::Null => Value::Null,
        Yaml::Boolean(flag) => Value::Bool(flag),
        // As it is spelled, because parsers disagree on what `010` or `1e3` is.
        Yaml::Integer(_) | Yaml::Real(_) => Value::Number(text.into()),
        // Kept apart from the quoted string, which it is not to Helm, Kubernetes or Ansible.
        _ if is_typed_in_yaml_1_1(text) => Value::Number(text.into()),
        _ => Value::string(text),
    }
}

/// YAML 1.1 has more booleans and nulls, and reads `1_000`, `22:22` and dates as no strings.
fn is_typed_in_yaml_1_1(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let digits = text.trim_start_matches(['+', '-']);
    let is_numeral = digits.starts_with(|first: char| first.is_ascii_digit())
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"_:.+-bTZ".contains(&byte))
        && digits.matches('.').count() <= 1;
    is_numeral || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn map_of(items: Vec<Value>) -> Option<Value> {
    let mut items = items.into_iter();
    let mut entries: Vec<(Text, Value)> = Vec::new();
    while let Some((key, value)) = items.next().zip(items.next()) {
        entries.push((key.text()?.into(), value));
    }
    let count = entries.len();
    let map = whyplan_plan::Map::from(entries);
    (map.len() == count).then_some(Value::Map(map))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_and_json_give_the_same_tree() {
        let yaml = parse("b:\n  - 1\n  - \"2\"\na: true\n").unwrap();
        assert_eq!(
            yaml.value,
            parse(r#"{"a":true,"b":[1,"2"]}"#).unwrap().value
        );
    }

    #[test]
    fn scripts_prose_and_aliases_are_not_documents() {
        for text in [
            "#!/bin/sh\na: b\n",
            "one line: only",
            "a: &x [1]\nb: *x\n",
            "a: 1\n---\nb: 2\n",
            "a: 1\na: 2\n",
        ] {
            assert!(parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_hash_is_not_taken_for_encoded_text() {
        assert!(
            unwrap("2wEDPNvNXZt4oiN0QeItCbobaO6GUT4hrsN8h+BZLTA=")
                .layers
                .is_empty()
        );
        assert_eq!(
            unwrap("IyEvYmluL3NoCmVjaG8gcmVsZWFzZS0z").text,
            "#!/bin/sh\necho release-3"
        );
    }
}
