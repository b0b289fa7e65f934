//! Values that indentation delimits. It reads lines and not a tree, because YAML in a plan often
//! has several documents, anchors or a template's holes, and is shown line by line.

use std::ops::Range;

use super::extent::{self, Reach};
use super::name;
use super::place::{Place, line_end, past_gap, window_after, window_before};

pub struct Line<'a> {
    indent: usize,
    /// Where `content` starts.
    start: usize,
    pub content: &'a str,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.content.len()
    }

    /// The key of `key: value`, and where the value starts.
    fn entry(&self) -> Option<(&str, usize)> {
        let (key, value) = (self.content.split_once(": "))
            .or_else(|| Some((self.content.strip_suffix(':')?, "")))?;
        Some((key, self.end() - value.trim_start().len()))
    }
}

/// The lines from `start` on that are not blank.
pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    let all = text[start..].split_inclusive('\n').map(move |line| {
        let indent = line.len() - line.trim_start().len();
        start += line.len();
        Line {
            indent,
            start: start - line.len() + indent,
            content: line.trim(),
        }
    });
    all.filter(|line| !line.content.is_empty())
}

/// The lines after that of `at`, as long as they are indented by more than `indent`.
fn nested(text: &str, at: usize, indent: usize) -> impl Iterator<Item = Line<'_>> {
    lines(text, line_end(text, at)).take_while(move |line| line.indent > indent)
}

/// Whether what follows a key's colon leaves the value to the next lines.
pub fn is_below(rest: &str) -> bool {
    let line = window_after(rest, 0, 16).lines().next().unwrap_or_default();
    let header = line.split(" #").next().unwrap_or_default().trim_end();
    let modifiers = header.strip_prefix(['|', '>']).unwrap_or("none");
    header.is_empty() || modifiers.bytes().all(|byte| b"+-123456789".contains(&byte))
}

/// A block scalar, or a scalar or a `value` on the next line. Other entries are judged one by one.
pub fn value_below(
    place: Place<'_>,
    at: usize,
    indent: usize,
    fits: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let text = place.text;
    let mut lines = nested(text, at, indent);
    let first = lines.next()?;
    if !text[at..].starts_with(['|', '>']) {
        if let Some((key, start)) = first.entry() {
            if !place.signs.is_labelled(key) {
                return None;
            }
            return extent::literal(place, start, Reach::Line, fits);
        }
        if first.content.starts_with(['{', '[', '#']) {
            return None;
        }
    }
    if !extent::is_literal(first.content, place.signs) || !fits(first.content) {
        return None;
    }
    Some(first.start..lines.last().map_or(first.end(), |last| last.end()))
}

/// A scalar with no quotes goes on in the lines below that are indented more.
pub fn continuation_end(text: &str, end: usize, indent: usize) -> usize {
    let more = nested(text, end, indent).take_while(|line| line.entry().is_none());
    more.last().map_or(end, |last| last.end())
}

/// Where the next item of a list starts, if the present one ends at `at`.
pub fn next_item(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].trim_start_matches(['"', '\'', ' ', '\r']);
    let item = rest.strip_prefix('\n')?.trim_start().strip_prefix("- ")?;
    Some(past_gap(text, text.len() - item.len()))
}

/// Adds the value of each entry under `key`, and returns where the last ends.
pub fn entries(place: Place<'_>, key: Range<usize>, found: &mut Vec<Range<usize>>) -> usize {
    let text = place.text;
    let after = text[key.end..].trim_start_matches(['"', '\'', '\\', ' ']);
    let Some(after) = after.strip_prefix([':', '=']) else {
        return key.end;
    };
    let start = past_gap(text, text.len() - after.len());
    if text[start..].starts_with('{') {
        let end = closing_brace(text, start);
        found.push(start + 1..end);
        return end;
    }
    let Some(indent) = place.indent(key.start) else {
        return key.end;
    };
    let (mut end, mut first_indent) = (key.end, None);
    let mut value: Option<Range<usize>> = None;
    for line in nested(text, start, indent) {
        end = line.end();
        let is_entry = line.indent <= *first_indent.get_or_insert(line.indent);
        match line.entry() {
            Some((_, start)) if is_entry => found.extend(value.replace(start..end)),
            _ => value.get_or_insert(line.start..end).end = end,
        }
    }
    found.extend(value);
    end
}

fn closing_brace(text: &str, mut at: usize) -> usize {
    while let Some(gap) = text[at..].find(['}', '"', '\'']) {
        at += gap;
        if text[at..].starts_with('}') {
            return at;
        }
        at = text.ceil_char_boundary(extent::read(text, at, Reach::Entry, None).end + 1);
    }
    text.len()
}

/// Whether `word` is the `Secret` of `kind: Secret`.
pub fn is_secret_kind(place: Place<'_>, word: &Range<usize>) -> bool {
    let [key, value] = &place.signs.containers.sign;
    let before = window_before(place.text, word.start, 32);
    place.text[word.clone()] == *value
        && name::last(before.trim_end_matches([' ', ':', '"', '\''])) == key
}

/// Adds the entries that the document's kind makes secret, and returns where the document ends.
/// It starts no earlier than `earliest`.
pub fn marked_entries(place: Place<'_>, earliest: usize, found: &mut Vec<Range<usize>>) -> usize {
    let (text, at) = (place.text, place.line_start.max(earliest));
    let start = earliest + text[earliest..at].rfind("\n---").unwrap_or(0);
    let end = (text[at..].find("\n---")).map_or(text.len(), |length| at + length);
    let mut done = start;
    for line in lines(&text[..end], start) {
        let key = line.content.split(':').next().unwrap_or_default();
        let is_marked = |marked: &String| marked == key.trim_matches('"');
        if line.start >= done && place.signs.containers.marked.iter().any(is_marked) {
            let mut from = place.back(line.start - line.indent);
            from.text = &text[..end];
            done = entries(from, line.start..line.start + key.len(), found);
        }
    }
    end
}
