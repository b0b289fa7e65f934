//! A position in a text, with the line and the quotes that it is in.

use std::ops::Range;

use whyplan_knowledge::SecretSigns;

/// It only moves forward, so that no line is read twice. A copy of it looks ahead.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub text: &'a str,
    pub signs: &'a SecretSigns,
    pub line_start: usize,
    at: usize,
    /// The quotes that are open, the innermost first.
    quotes: [Option<u8>; 2],
}

impl<'a> Place<'a> {
    pub fn new(text: &'a str, signs: &'a SecretSigns) -> Self {
        Self {
            text,
            signs,
            line_start: 0,
            at: 0,
            quotes: [None; 2],
        }
    }

    /// A quote inside `secret` opens nothing.
    pub fn advance(&mut self, to: usize, secret: &Range<usize>) {
        let bytes = self.text.as_bytes();
        for at in self.at..to {
            let previous = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
            match bytes[at] {
                b'\n' => (self.line_start, self.quotes) = (at + 1, [None; 2]),
                b'"' | b'\'' if previous == b'\\' || secret.contains(&at) => {}
                quote @ (b'"' | b'\'') => self.pass(quote, previous),
                _ => {}
            }
        }
        self.at = self.at.max(to);
    }

    fn pass(&mut self, quote: u8, previous: u8) {
        let is_apostrophe = quote == b'\'' && previous.is_ascii_alphanumeric();
        self.quotes = match self.quotes {
            [Some(inner), outer] if inner == quote => [outer, None],
            [_, Some(outer)] if outer == quote => [None; 2],
            open if is_apostrophe => open,
            [inner, _] => [Some(quote), inner],
        };
    }

    pub fn ahead(mut self, to: usize) -> Self {
        self.advance(to, &(0..0));
        self
    }

    /// Starts afresh at an earlier position.
    pub fn back(self, to: usize) -> Self {
        Self {
            line_start: to,
            at: to,
            quotes: [None; 2],
            ..self
        }
    }

    pub fn open_quote(&self) -> Option<u8> {
        self.quotes[0]
    }

    /// The column of `at`, if only indentation, list dashes or a comment's sign come before it.
    pub fn indent(&self, at: usize) -> Option<usize> {
        let lead = self.text.get(self.line_start..at)?;
        let words = lead.trim_end_matches([' ', '\t', '-', '#']);
        words.is_empty().then_some(lead.len())
    }
}

/// Where the line that holds `at` ends, before any carriage return.
pub fn line_end(text: &str, at: usize) -> usize {
    let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]);
    length.map_or(text.len(), |length| at + length)
}

/// Past spaces, and the line breaks that a backslash continues.
pub fn past_gap(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_start_matches([' ', '\t']);
    while let Some(next) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n")) {
        rest = next.trim_start_matches([' ', '\t']);
    }
    text.len() - rest.len()
}

/// At most `most` bytes before `at`.
pub fn window_before(text: &str, at: usize, most: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(most))..at]
}

/// At most `most` bytes from `at` on.
pub fn window_after(text: &str, at: usize, most: usize) -> &str {
    &text[at..text.floor_char_boundary(at + most)]
}
