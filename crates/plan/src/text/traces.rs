//! What shows a plan in a line that no reader takes: one with an unknown prefix, inside HTML or
//! prose, or with its line ends lost.

use super::{header, landmarks};
use crate::model::{Diagnostic, ResourceChange, Summary};

/// How the headers of the changes that a `Plan:` line counts go on after the address.
const PHRASES: &[&str] = &[
    " will be destroyed",
    " must be replaced",
    " will be replaced",
    " is tainted, so",
    " will be created",
    " will be updated in-place",
];
const LONGEST_ADDRESS: usize = 500;
const JSON_WORDS: &[&str] = &[
    "resource_changes\":",
    "resource_changes\\\":",
    "after_unknown\":",
    "\"planned_change\"",
    "\"planned_change\\\"",
    "\"change_summary\"",
];
const LONGEST_PREFIX: usize = 200;

pub(super) fn summaries(line: &str) -> impl Iterator<Item = Summary> {
    let starts = line.match_indices("Plan:");
    starts.filter_map(|(at, _)| landmarks::summary(&line[at..]))
}

/// Those that follow a `#`, or are all of the line. An address in a sentence is none.
pub(super) fn headers(line: &str) -> impl Iterator<Item = ResourceChange> {
    let places = PHRASES.iter().flat_map(|phrase| line.match_indices(phrase));
    places.filter_map(|(at, phrase)| {
        let start = line.ceil_char_boundary(at.saturating_sub(LONGEST_ADDRESS));
        let address = match line[start..at].rsplit_once("# ") {
            Some((_, address)) => address,
            None if start == 0 && line[at + phrase.len()..].len() <= ", as requested".len() => {
                return header::parse(line).map(|header| header.change);
            }
            None => return None,
        };
        let ending = if phrase.contains("replaced") || phrase.contains("tainted") {
            " must be replaced"
        } else {
            phrase
        };
        let header = header::parse(&format!("{}{ending}", address.replace("\\\"", "\"")));
        let header = header.or_else(|| header::parse(&format!("{address}{ending}")));
        header.map(|header| header.change)
    })
}

pub(super) fn has_json(line: &str) -> bool {
    line.contains('"') && JSON_WORDS.iter().any(|word| line.contains(word))
}

pub(super) fn has_plan(line: &str) -> bool {
    summaries(line).next().is_some() || headers(line).next().is_some() || has_json(line)
}

/// An error after a log's prefix, as in `db | Error: …` or PowerShell's `terraform : Error: …`.
pub(super) fn error(line: &str) -> Option<Diagnostic> {
    let (prefix, summary) = line.split_once(" Error: ")?;
    let is_prefix = prefix.len() <= LONGEST_PREFIX
        && prefix.ends_with(['|', '│', ']', ':'])
        && !prefix.contains(['"', '=', '#'])
        // The log of `TF_LOG` has errors that Terraform recovers from.
        && !prefix.contains("[DEBUG]")
        && !prefix.contains("[TRACE]");
    (is_prefix && landmarks::exit_code(summary).is_none()).then(|| Diagnostic::error(summary))
}
