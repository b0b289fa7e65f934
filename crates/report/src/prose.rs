//! Sentences with code in them. Text from a plan enters a sentence only through [`code`], and
//! views take the sentence apart with [`spans`], so that such text can never become markup.

use std::borrow::Cow;
use std::fmt::Write;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span<'a> {
    Words(&'a str),
    Code(&'a str),
}

/// `text` as a code span, fenced by more backticks than it holds in a row.
pub fn code(text: impl std::fmt::Display) -> String {
    let mut span = String::with_capacity(48);
    let _ = write!(span, "`{text}`");
    let text = &span[1..span.len() - 1];
    // Nearly all text is ASCII with no backtick, and no space at either end.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'`';
    if !text.is_empty() && text.trim() == text && text.bytes().all(is_plain) {
        return span;
    }
    let text = printable(text, &[]);
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let needs_padding =
        text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let pad = if needs_padding { " " } else { "" };
    [&fence, pad, &text, pad, &fence].concat()
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

pub fn spans(sentence: &str) -> Vec<Span<'_>> {
    let run_at = |at: usize| {
        sentence[at..]
            .bytes()
            .take_while(|byte| *byte == b'`')
            .count()
    };
    let next_run = |from: usize| {
        sentence[from..]
            .find('`')
            .map(|offset| (from + offset, run_at(from + offset)))
    };
    let mut spans = Vec::new();
    let mut done = 0;
    while let Some((open, length)) = next_run(done) {
        let mut runs =
            std::iter::successors(next_run(open + length), |(at, run)| next_run(at + run));
        let Some((close, _)) = runs.find(|(_, run)| *run == length) else {
            break;
        };
        let inside = &sentence[open + length..close];
        let unpadded = inside
            .strip_prefix(' ')
            .and_then(|rest| rest.strip_suffix(' '))
            .unwrap_or(inside);
        spans.extend([Span::Words(&sentence[done..open]), Span::Code(unpadded)]);
        done = close + length;
    }
    spans.push(Span::Words(&sentence[done..]));
    spans.retain(|span| *span != Span::Words(""));
    spans
}

/// Spells out the characters that could move a cursor or reorder text, except those `allowed`.
pub fn printable<'a>(text: &'a str, allowed: &[char]) -> Cow<'a, str> {
    let is_unsafe = |letter: char| {
        (letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
            && !allowed.contains(&letter)
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for letter in text.chars() {
        match letter {
            '\n' | '\r' | '\t' if is_unsafe(letter) => safe.extend(letter.escape_default()),
            _ if is_unsafe(letter) => safe.push_str(&format!("\\u{:04x}", u32::from(letter))),
            _ => safe.push(letter),
        }
    }
    Cow::Owned(safe)
}

/// A release as someone typed it, if it has all three numbers: `5.2` might be on its way to
/// `5.25.0`.
pub fn release_number(typed: &str) -> Option<&str> {
    let number = typed.trim().trim_start_matches('v');
    let parts: Vec<&str> = number.split('-').next()?.split('.').collect();
    let is_whole = parts.len() == 3 && parts.iter().all(|part| part.parse::<u32>().is_ok());
    is_whole.then_some(number)
}

/// "1 change", "2 changes".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ries"),
        None => format!("{number} {noun}s"),
    }
}

/// "a", "a and b", "a, b and 3 more": at most `most` items are named.
pub fn list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(most).collect();
    match items.count() {
        0 => {}
        rest => named.push(format!("{rest} more")),
    }
    match named.pop() {
        Some(last) if named.is_empty() => last,
        Some(last) => format!("{} and {last}", named.join(", ")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back_as_one_code_span() {
        for text in ["a", "", " a ", "`", "a`b``c", "`a` and `b`", "<b>"] {
            let sentence = format!("see {} here", code(text));
            assert_eq!(
                spans(&sentence),
                [Span::Words("see "), Span::Code(text), Span::Words(" here")]
            );
        }
    }

    #[test]
    fn control_and_direction_characters_are_spelled_out() {
        assert_eq!(code("a\u{1b}[2J\n\u{202e}"), "`a\\u001b[2J\\n\\u202e`");
    }

    #[test]
    fn a_long_list_is_counted() {
        assert_eq!(
            list(["a", "b", "c", "d"].map(String::from), 2),
            "a, b and 2 more"
        );
        assert_eq!(list(["a", "b"].map(String::from), 2), "a and b");
    }
}
