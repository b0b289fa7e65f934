//! Walks a document that is known to be well-formed.

use std::borrow::Cow;

use wide::u8x16;

pub(super) const SPACES: [char; 4] = [' ', '\n', '\r', '\t'];

/// Of one object or array. The limit on an input's size keeps both within 32 bits.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Extent {
    pub length: u32,
    /// The objects and arrays in it, itself included.
    pub count: u32,
}

/// One value, not yet parsed.
#[derive(Clone, Copy)]
pub(in crate::json) struct Node<'a> {
    text: &'a str,
    /// A string that may have a backslash in it.
    has_escape: bool,
    /// Its own and then those within it, in the order of the text.
    extents: &'a [Extent],
}

/// The values in an array.
#[derive(Clone, Copy)]
pub(in crate::json) struct Items<'a> {
    rest: &'a str,
    extents: &'a [Extent],
}

/// The keys and values in an object.
#[derive(Default)]
pub(in crate::json) struct Entries<'a>(Items<'a>);

impl<'a> Node<'a> {
    pub(super) fn new(text: &'a str, extents: &'a [Extent]) -> Self {
        Self {
            text,
            extents,
            has_escape: text.starts_with('"'),
        }
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// It tells the kind of value.
    pub fn first_byte(self) -> u8 {
        self.text.as_bytes()[0]
    }

    #[inline]
    pub fn string(self) -> Option<Cow<'a, str>> {
        (self.first_byte() == b'"').then(|| self.content())
    }

    pub fn items(self) -> Option<Items<'a>> {
        (self.first_byte() == b'[').then(|| self.children())
    }

    pub fn entries(self) -> Option<Entries<'a>> {
        (self.first_byte() == b'{').then(|| Entries(self.children()))
    }

    /// Only for an array, or for an object, whose keys and values then come by turns.
    pub fn children(self) -> Items<'a> {
        Items {
            rest: &self.text[1..],
            extents: &self.extents[1..],
        }
    }

    /// Only for a string.
    #[inline(always)]
    fn content(self) -> Cow<'a, str> {
        let inside = &self.text[1..self.text.len() - 1];
        if self.has_escape {
            unescape(self.text, inside)
        } else {
            Cow::Borrowed(inside)
        }
    }
}

/// Half of a surrogate pair is no text, so such a string stays as it is written.
fn unescape<'a>(quoted: &str, inside: &'a str) -> Cow<'a, str> {
    serde_json::from_str(quoted).map_or(Cow::Borrowed(inside), Cow::Owned)
}

impl<'a> Items<'a> {
    #[inline(always)]
    fn take_next(&mut self) -> Option<Node<'a>> {
        let mut bytes = self.rest.as_bytes();
        while let [b',' | b':' | b' ' | b'\n' | b'\r' | b'\t', rest @ ..] = bytes {
            bytes = rest;
        }
        let (length, count, has_escape) = match bytes[0] {
            b'}' | b']' => return None,
            b'{' | b'[' => (
                self.extents[0].length as usize,
                self.extents[0].count as usize,
                false,
            ),
            b'n' | b't' => (4, 0, false),
            b'f' => (5, 0, false),
            _ => match plain_string_length(bytes) {
                Some(length) => (length, 0, false),
                None => {
                    let length = leaf_length(bytes);
                    (
                        length,
                        0,
                        bytes[0] == b'"' && memchr::memchr(b'\\', &bytes[..length]).is_some(),
                    )
                }
            },
        };
        let (text, rest) = self.rest[self.rest.len() - bytes.len()..].split_at(length);
        let (extents, later) = self.extents.split_at(count);
        (self.rest, self.extents) = (rest, later);
        Some(Node {
            text,
            extents,
            has_escape,
        })
    }
}

impl Default for Items<'_> {
    fn default() -> Self {
        Self {
            rest: "]",
            extents: &[],
        }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        self.take_next()
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = (Cow<'a, str>, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.0;
        let entry = (rest.take_next()?.content(), rest.take_next()?);
        self.0 = rest;
        Some(entry)
    }
}

/// The length of the string that `bytes` starts with, unless it has an escape or ends near the end.
#[inline(always)]
fn plain_string_length(bytes: &[u8]) -> Option<usize> {
    let [b'"', inside @ ..] = bytes else {
        return None;
    };
    let mut at = 0;
    loop {
        let sixteen = u8x16::from_array(*inside[at..].first_chunk()?);
        let stops = (sixteen.simd_eq(u8x16::splat(b'"')) | sixteen.simd_eq(u8x16::splat(b'\\')))
            .to_bitmask();
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return (inside[at] == b'"').then_some(at + 2);
        }
        at += 16;
    }
}

/// The length of the string or scalar that `bytes` starts with.
pub(super) fn leaf_length(bytes: &[u8]) -> usize {
    if bytes.first() != Some(&b'"') {
        return bytes
            .iter()
            .position(|byte| ends_scalar(*byte))
            .unwrap_or(bytes.len());
    }
    // A document in a string has an escape every few bytes, too often for a search to pay.
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

pub(super) fn ends_scalar(byte: u8) -> bool {
    matches!(byte, b',' | b'}' | b']' | b' ' | b'\n' | b'\r' | b'\t')
}
