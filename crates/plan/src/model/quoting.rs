//! String literals, as HCL and plan text write them.

use std::fmt::Write;

/// A code span for a note, which the name cannot close or break.
pub(crate) fn code(name: &str) -> String {
    let is_unsafe =
        |letter: char| letter == '`' || !(letter.is_alphanumeric() || matches!(letter, ' '..='~'));
    format!("`{}`", name.replace(is_unsafe, "?"))
}

/// `text` as an HCL string literal that interpolates nothing.
pub fn hcl_string(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    let is_plain = |byte: &u8| matches!(byte, b' ' | b'!' | b'#' | b'&'..=b'[' | b']'..=b'~');
    let (plain, rest) = text.split_at(text.bytes().take_while(is_plain).count());
    quoted.push_str(plain);
    let mut letters = rest.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '$' | '%' if letters.peek() == Some(&'{') => quoted.extend([letter, letter]),
            _ if letter.is_control() => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(letter));
            }
            _ => quoted.push(letter),
        }
    }
    quoted.push('"');
    quoted
}

/// Reads an HCL string literal from the start of `text`, and returns what follows it.
pub(super) fn take_hcl_string(text: &str) -> Option<(String, &str)> {
    let (content, rest) = take_quoted(text)?;
    let content = if content.contains('{') {
        content.replace("$${", "${").replace("%%{", "%{")
    } else {
        content
    };
    Some((content, rest))
}

/// Reads a string with backslash escapes from the start of `text`, and returns what follows it.
pub(crate) fn take_quoted(text: &str) -> Option<(String, &str)> {
    let mut letters = text.strip_prefix('"')?.chars();
    let mut content = String::new();
    loop {
        match letters.next()? {
            '"' => return Some((content, letters.as_str())),
            '\\' => content.push(match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => take_code_point(&mut letters, 2)?,
                'u' => take_code_point(&mut letters, 4)?,
                'U' => take_code_point(&mut letters, 8)?,
                other => other,
            }),
            other => content.push(other),
        }
    }
}

fn take_code_point(letters: &mut std::str::Chars<'_>, digits: usize) -> Option<char> {
    let (hex, rest) = letters.as_str().split_at_checked(digits)?;
    *letters = rest.chars();
    Some(char::from_u32(u32::from_str_radix(hex, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER))
}
