//! Tells the names in an attribute's path that a provider chose from the keys that are values.

/// Stands for a value in a report without values.
pub const GONE: &str = "…";

/// `path` as far as a schema names it: the attribute, positions, and the attributes of blocks. It
/// ends at the key of a map or a document, and at an element that goes by its name.
pub fn schema_part(path: &str) -> String {
    if path == GONE {
        return GONE.into();
    }
    let (name, mut rest) = split_name(path);
    while let Some(after_index) = past_index(rest).filter(|_| !name.is_empty()) {
        rest = match after_index.strip_prefix('.').map(split_name) {
            Some((name, after_name)) if is_snake_case(name) => after_name,
            _ => after_index,
        };
    }
    without_keys(&path[..path.len() - rest.len()], rest)
}

/// `kept`, with a sign of the `keys` that follow it, if any do.
pub fn without_keys(kept: &str, keys: &str) -> String {
    if keys.is_empty() {
        return kept.to_owned();
    }
    format!("{kept}[{GONE}]")
}

/// The identifier that `text` starts with, and the rest.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return ("", text);
    }
    text.split_at(text.find(|letter| !is_part(letter)).unwrap_or(text.len()))
}

/// What follows the `[0]` that `text` starts with.
pub(super) fn past_index(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('[')?;
    let rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    rest.strip_prefix(']')
}

/// The `["key"]` that `text` starts with, and the rest.
pub fn split_key(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix("[\"")?.as_bytes();
    let mut length = 0;
    while *inside.get(length)? != b'"' {
        length += if inside[length] == b'\\' { 2 } else { 1 };
    }
    let is_closed = inside.get(length + 1) == Some(&b']');
    is_closed.then(|| text.split_at(length + "[\"\"]".len()))
}

/// As providers must name their attributes.
pub(super) fn is_snake_case(name: &str) -> bool {
    let is_part = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name.bytes().all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_ends_where_its_keys_are_values() {
        for (path, kept) in [
            ("", ""),
            ("disk[0].size[12]", "disk[0].size[12]"),
            ("tags.owner", "tags[…]"),
            ("tags[\"a b\"]", "tags[…]"),
            ("pod[0].env.region[0].name", "pod[0].env[…]"),
            ("rules[1].Payroll", "rules[1][…]"),
            ("env[name=\"A\"].value", "env[…]"),
            ("[0].image", "[…]"),
            ("tags[…]", "tags[…]"),
        ] {
            assert_eq!(schema_part(path), kept);
        }
    }
}
