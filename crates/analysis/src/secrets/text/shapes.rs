//! Secrets that need no name: a URL's credentials, a private key, a token of a known issuer.

use std::ops::Range;

use whyplan_knowledge::looks_generated;

use super::extent::is_literal;
use super::name;
use super::place::{Place, window_after, window_before};

const LONGEST_URL: usize = 2048;

/// The password of the URL whose `://` ends at `start`, and its user if that is a token.
pub fn url_credentials(place: Place<'_>, start: usize) -> Option<Range<usize>> {
    let window = window_after(place.text, start, LONGEST_URL);
    let mut ends = window.bytes().enumerate();
    let end = ends.find(|(at, byte)| {
        byte.is_ascii_whitespace() || *byte == b'"' || window.as_bytes()[*at..].starts_with(b"://")
    });
    let url = &window[..end.map_or(window.len(), |(end, _)| end)];
    // A password may hold `/` and `@`, and so may a path.
    let first_at = url.find('@')?;
    let is_address = |length: &usize| {
        let address = &url[first_at + 1..first_at + length];
        address.contains(['.', '/'])
            || (!address.is_empty() && !address.contains(char::is_uppercase))
    };
    let query = url[first_at..].find(['?', '\'']).filter(is_address);
    let host_end = query.map_or(url.len(), |length| first_at + length);
    let credentials = &url[..url[..host_end].rfind('@')?];
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    // `host:5000/image@sha256…` has a port, not a password.
    let is_port = |(port, _): (&str, _)| port.parse::<u16>().is_ok();
    if user.contains(['/', '?']) || password.split_once('/').is_some_and(is_port) {
        return None;
    }
    let scheme = name::last(window_before(place.text, start - "://".len(), 16));
    let is_token = if password.is_empty() {
        let has_accounts =
            (place.signs.values.user_schemes.iter()).any(|known| scheme.ends_with(known));
        // An organisation's name comes again in the path.
        let is_name = user.len() < 8 || url[credentials.len()..].contains(user);
        !has_accounts && !is_name
    } else {
        looks_generated(user) && (user.len() >= 16 || user.contains(char::is_uppercase))
    };
    let end = start + credentials.len();
    if is_token && is_literal(user, place.signs) {
        return Some(start..end);
    }
    is_literal(password, place.signs).then_some(end - password.len()..end)
}

/// The password of `user:password` that ends at `end`.
pub fn password_before(place: Place<'_>, end: usize) -> Option<Range<usize>> {
    let mut words = window_before(place.text, end, 256).rsplit([' ', '\n', '"', '\'']);
    let (_, password) = words.next()?.split_once(':')?;
    is_literal(password, place.signs).then_some(end - password.len()..end)
}

/// From the header that ends with `at` up to `closing`.
pub fn block(text: &str, at: Range<usize>, closing: &str) -> Option<Range<usize>> {
    let mut labels = window_before(text, at.start, 48).rsplit("--");
    if labels.next()?.trim_start().starts_with("END") {
        return None;
    }
    let length = text[at.end..].find(closing);
    Some(at.end..length.map_or(text.len(), |length| at.end + length))
}

pub fn token(text: &str, at: Range<usize>, prefix: &str, shortest: usize) -> Option<Range<usize>> {
    let before = &text[..at.start];
    // After a letter it is the end of some word, unless that letter belongs to an escape.
    let is_inside_word = prefix.starts_with(char::is_alphabetic)
        && before.ends_with(char::is_alphanumeric)
        && !window_before(text, at.start, 3).contains(['\\', '%']);
    if text[at.clone()] != *prefix || is_inside_word {
        return None;
    }
    let is_hash = prefix.starts_with('$');
    let is_part = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            || b"_-./+=~".contains(byte)
            || (is_hash && b"$,".contains(byte))
            || (prefix.ends_with('/') && b":@".contains(byte))
    };
    let rest = || text[at.end..].bytes().take_while(|byte| is_part(byte));
    let length = rest().take(shortest).count();
    if length < shortest || is_words(&text[at.end..at.end + length]) {
        return None;
    }
    let start = if prefix.ends_with([' ', '/', '=']) {
        at.end
    } else {
        at.start
    };
    Some(start..at.end + rest().count())
}

/// As in `sk-search-cluster-eu-west-1` and `ASIA_PACIFIC_NORTHEAST`.
fn is_words(text: &str) -> bool {
    let is_word = |word: &str| {
        let is_one_case = !word.contains(char::is_uppercase) || !word.contains(char::is_lowercase);
        word.len() <= 3 || (is_one_case && word.len() < 14 && !looks_generated(word))
    };
    let has_letters = text.contains(char::is_alphabetic);
    has_letters && text.split(['-', '_', '.']).all(is_word)
}
