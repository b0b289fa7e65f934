//! A JSON value that serde_json has checked but not parsed.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::limits::MAX_DEPTH;

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(&'a str);

impl<'a> Node<'a> {
    /// `text` is a copy of a node's.
    pub fn again(text: &'a str) -> Self {
        Self(text)
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if memchr::memchr(b'\\', inside.as_bytes()).is_none() {
            return Some(Cow::Borrowed(inside));
        }
        // Half of a surrogate pair is no text, so such a string stays as it is written.
        Some(serde_json::from_str(self.0).map_or(Cow::Borrowed(inside), Cow::Owned))
    }

    pub fn items(self) -> Option<Vec<Self>> {
        if !self.0.starts_with('[') {
            return None;
        }
        serde_json::from_str(self.0).ok()
    }

    /// In the order of the text.
    pub fn entries(self) -> Option<Vec<(Cow<'a, str>, Self)>> {
        if !self.0.starts_with('{') {
            return None;
        }
        serde_json::Deserializer::from_str(self.0)
            .deserialize_map(Entries)
            .ok()
    }

    /// serde_json does not limit the depth of what it skips, and whatever parses a node recurses.
    pub fn is_too_deep(self) -> bool {
        let bytes = self.0.as_bytes();
        if bytes.len() <= 2 * MAX_DEPTH
            || memchr::memchr2_iter(b'[', b'{', bytes)
                .nth(MAX_DEPTH)
                .is_none()
        {
            return false;
        }
        let (mut depth, mut in_string) = (0, false);
        let mut bytes = bytes.iter();
        while let Some(byte) = bytes.next() {
            match (byte, in_string) {
                (b'"', _) => in_string = !in_string,
                (b'\\', _) => _ = bytes.next(),
                (b'[' | b'{', false) if depth == MAX_DEPTH => return true,
                (b'[' | b'{', false) => depth += 1,
                (b']' | b'}', false) => depth -= 1,
                _ => {}
            }
        }
        false
    }
}

impl<'de> Deserialize<'de> for Node<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.get()))
    }
}

fn next_key<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<Cow<'de, str>>, A::Error> {
    Ok(map.next_key::<Node<'de>>()?.and_then(Node::string))
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(Cow<'de, str>, Node<'de>)>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = next_key(&mut map)? {
            entries.push((key, map.next_value()?));
        }
        Ok(entries)
    }
}
