//! Where a value ends, and whether it is a literal. In doubt it runs on: half a secret is a leak.

use std::ops::Range;

use whyplan_knowledge::SecretSigns;

use super::place::{Place, line_end, past_gap};

/// What stands in a string where a secret was.
pub const MASK: &str = "(sensitive)";
/// A value is judged by this many bytes, so that refusing one takes bounded time.
const JUDGED: usize = 256;

/// How far a value with no quotes of its own runs. The quote around it ends it in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Word,
    /// A word, or to the next `&`.
    Query,
    /// To the end of the line, or to the next setting of `A=1;B=2`.
    Setting,
    Line,
    /// To the next entry of `{a: 1, b: 2}`.
    Entry,
    /// To the closing tag.
    Element,
}

/// The value at `start`, if it is a literal that `is_wanted`.
pub fn literal(
    place: Place<'_>,
    start: usize,
    reach: Reach,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let (text, open_quote) = (place.text, place.ahead(start).open_quote());
    let window = &text[..text.floor_char_boundary(start + JUDGED)];
    let mut value = read(window, start, reach, open_quote);
    let credential = past_scheme(&text[value.clone()], place.signs);
    let judged = credential.split(" #").next()?;
    let judged = judged.trim_end_matches([',', ';', ' ']);
    if !is_literal(judged, place.signs) || !is_wanted(judged) {
        return None;
    }
    value.start = value.end - credential.len();
    if window.len() < text.len() {
        value.end = value.end.max(read(text, start, reach, open_quote).end);
    }
    Some(value)
}

fn past_scheme<'a>(value: &'a str, signs: &SecretSigns) -> &'a str {
    match value.split_once(' ') {
        Some((word, rest)) if is_scheme(word, signs) => rest.trim_start(),
        _ => value,
    }
}

/// Moves past `Basic` or `Bearer`, if more follows.
pub fn credential_start(place: Place<'_>, start: usize) -> usize {
    let letters = place.text[start..].bytes().take(16);
    let end = start + letters.take_while(u8::is_ascii_alphabetic).count();
    if place.text[end..].starts_with(' ') && is_scheme(&place.text[start..end], place.signs) {
        return past_gap(place.text, end);
    }
    start
}

fn is_scheme(word: &str, signs: &SecretSigns) -> bool {
    let mut schemes = signs.values.schemes.iter();
    schemes.any(|scheme| scheme.eq_ignore_ascii_case(word))
}

/// Not a switch, a pointer, or a variable that a shell or template fills in.
pub fn is_literal(value: &str, signs: &SecretSigns) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && (name.bytes()).all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    let brackets = [("${", "}"), ("$${", "}"), ("$(", ")"), ("{{", "}}")];
    let is_command = value.starts_with('`')
        && value[1..]
            .split('`')
            .next()
            .is_some_and(|inside| inside.contains(' '));
    let is_filled_in = is_command
        || value.strip_prefix('$').is_some_and(is_name)
        || (brackets.iter()).any(|(open, close)| value.starts_with(open) && value.contains(close));
    // `${NAME:-default}` holds a literal.
    let has_default = value.contains(":-") && !value.contains(":-}");
    (!is_filled_in || has_default) && value != MASK && !signs.values.is_no_secret(value)
}

/// The value at `start`, without its quotes.
pub fn read(text: &str, start: usize, reach: Reach, open_quote: Option<u8>) -> Range<usize> {
    let rest = &text[start..];
    let quotes = ["\"\"\"", "'''", "\\\"", "\"", "'"];
    let Some(quote) = quotes.into_iter().find(|quote| rest.starts_with(quote)) else {
        let length = bare_length(rest, reach, open_quote);
        return start..start + rest[..length].trim_end().len();
    };
    let body = start + quote.len();
    // As in `echo "Password: "`.
    let only_closes = open_quote == Some(rest.as_bytes()[0])
        && (text[body..].bytes().next()).is_none_or(|next| b" \t\r\n+,;)]}".contains(&next));
    if only_closes {
        return start..start;
    }
    match quoted_length(&text.as_bytes()[body..], quote.as_bytes()) {
        Some(length) => body..body + length,
        None => body..line_end(text, body),
    }
}

fn quoted_length(body: &[u8], quote: &[u8]) -> Option<usize> {
    // How a shell, SQL and YAML write a quote inside single quotes.
    let inner_quotes: [&[u8]; 3] = [b"'\\''", b"'\"'\"'", b"''"];
    let mut at = 0;
    while let Some(rest @ [first, ..]) = body.get(at..) {
        let inner = inner_quotes.iter().find(|inner| rest.starts_with(inner));
        at += match inner {
            Some(inner) if quote == b"'" => inner.len(),
            _ if rest.starts_with(quote) => return Some(at),
            _ if *first == b'\\' => 2,
            _ => 1,
        };
    }
    None
}

fn bare_length(rest: &str, reach: Reach, open_quote: Option<u8>) -> usize {
    let bytes = rest.as_bytes();
    let is_word = matches!(reach, Reach::Word | Reach::Query);
    let mut at = expansion_length(rest);
    while let Some(&byte) = bytes.get(at) {
        let ends = match byte {
            b'\n' | b'\r' => true,
            _ if Some(byte) == open_quote => true,
            b'\\' if !matches!(bytes.get(at + 1), None | Some(b'\n' | b'\r')) => {
                // A line break, or the end of a string, inside another string.
                let next = bytes[at + 1];
                if open_quote.is_some() && matches!(next, b'n' | b'"') {
                    break;
                }
                at += 1;
                false
            }
            b' ' | b'\t' => is_word,
            b'&' if reach == Reach::Query => true,
            b',' | b'}' if reach == Reach::Entry => true,
            b'<' if reach == Reach::Element => bytes.get(at + 1) == Some(&b'/'),
            b';' | b',' | b'&' if reach != Reach::Line => {
                at > 0 && starts_setting(&bytes[at + 1..])
            }
            _ => false,
        };
        if ends {
            break;
        }
        at += 1;
    }
    at
}

/// `$(cat file)` and `{{ name }}` are one word.
fn expansion_length(rest: &str) -> usize {
    let window = &rest[..rest.floor_char_boundary(JUDGED)];
    let mut brackets = [("$(", ")"), ("{{", "}}"), ("`", "`")].into_iter();
    let closing = brackets.find(|(open, _)| rest.starts_with(open));
    let length = closing.and_then(|(_, close)| window[1..].lines().next()?.find(close));
    length.unwrap_or(0)
}

fn starts_setting(rest: &[u8]) -> bool {
    let is_part = |byte: &&u8| byte.is_ascii_alphabetic() || b" _.".contains(byte);
    let length = rest.iter().take(32).take_while(is_part).count();
    let name = &rest[..length];
    // A part of a password has its capitals anywhere.
    let is_odd = |pair: &[u8]| pair[0].is_ascii_uppercase() && !pair[1].is_ascii_lowercase();
    let is_words = !name.iter().any(u8::is_ascii_lowercase) || !name.windows(2).any(is_odd);
    length >= 4 && is_words && rest.get(length) == Some(&b'=')
}
