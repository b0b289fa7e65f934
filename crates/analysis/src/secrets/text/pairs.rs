//! A value that is named by the entry beside it, in text of any syntax: `name: PASSWORD` above
//! `value: …`, `key="password" value="…"`, `ParameterKey=Password,ParameterValue=…`.

use std::ops::Range;

use super::assignments;
use super::name::{self, Name, is_name_part};
use super::place::{Place, window_after, window_before};

/// How far from the name the value's key may be.
const NEAR: usize = 400;

pub fn value(place: Place<'_>, name: &Name<'_>) -> Option<Range<usize>> {
    let text = place.text;
    let label = label_before(text, name.key.start)?;
    if !place.signs.is_label(&text[label.clone()]) {
        return None;
    }
    // YAML has only the indentation to tell which entries belong together.
    let is_yaml = text[label.end..].starts_with(':');
    let column = is_yaml.then(|| place.indent(label.start)).flatten();
    let starts_next_pair = |key: &Range<usize>| {
        text[key.clone()] == text[label.clone()] && !text[..key.start].ends_with("</")
    };
    let in_record = |from: Place<'_>, record: Range<usize>| {
        let mut place = from;
        let keys = words(text, record).take_while(|key| !starts_next_pair(key));
        keys.filter(|key| from.signs.is_labelled(&text[key.clone()]))
            .find_map(|key| {
                place = place.ahead(key.start);
                if column.is_some() && place.indent(key.start) != column {
                    return None;
                }
                assignments::value(place, &Name { key, ..*name })
            })
    };
    let (before, after) = (
        record_before(text, label.start),
        record_after(text, name.key.end),
    );
    in_record(place, after).or_else(|| in_record(place.back(before.start), before))
}

/// The key that the name at `at` is the value of.
fn label_before(text: &str, at: usize) -> Option<Range<usize>> {
    let window = window_before(text, at, 128);
    let is_path_part = |letter: char| letter == '/' || u8::try_from(letter).is_ok_and(is_name_part);
    let rest = window.trim_end_matches(is_path_part);
    let key_end = rest.trim_end_matches([' ', '"', '\'', '\\', ':', '=', '>']);
    let label = name::last(key_end);
    let is_assigned = rest[key_end.len()..].contains([':', '=', '>']) || label.starts_with('-');
    let end = at - window.len() + key_end.len();
    is_assigned.then_some(end - label.len()..end)
}

fn record_after(text: &str, at: usize) -> Range<usize> {
    let window = window_after(text, at, NEAR);
    let mut ends = window.match_indices(['}', '/', '\n']).map(|(end, _)| end);
    let end = ends.find(|end| is_boundary(&window[*end..]));
    at..at + end.unwrap_or(window.len())
}

fn record_before(text: &str, at: usize) -> Range<usize> {
    let window = window_before(text, at, NEAR);
    let mut starts = window
        .rmatch_indices(['{', '/', '\n'])
        .map(|(start, _)| start);
    let start = starts.find(|start| is_boundary(&window[*start..]));
    at - window.len() + start.unwrap_or(0)..at
}

fn is_boundary(rest: &str) -> bool {
    match rest.strip_prefix('\n') {
        Some(line) => ["- ", "---", "\n"]
            .iter()
            .any(|start| line.trim_start_matches([' ', '\r']).starts_with(start)),
        None => rest.starts_with(['{', '}']) || rest.starts_with("/>"),
    }
}

fn words(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    let pieces = text.as_bytes()[range].split(|byte| !is_name_part(*byte));
    let ranges = pieces.map(move |piece| {
        let word = start..start + piece.len();
        start = word.end + 1;
        word
    });
    ranges.filter(|word| !word.is_empty())
}
