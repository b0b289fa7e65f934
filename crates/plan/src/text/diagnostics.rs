//! Terraform's own errors and warnings, with or without the gutter that colour adds.

use super::landmarks::ends_body;
use super::line::{Cursor, Line};
use crate::model::{Diagnostic, Location};

const MOST_LINES: usize = 30;
/// Errors that a CI system adds, which are not about the plan.
const NOT_TERRAFORMS: &[&str] = &[
    "Process completed with exit code",
    "Terraform exited with code",
    "OpenTofu exited with code",
];
/// Without a gutter nothing marks the end of a message, but these never belong to one.
const AFTER_MESSAGES: &[&str] = &[
    "──",
    "---",
    "Saved the plan",
    "Note: ",
    "Releasing state lock",
    "Terraform used the",
    "OpenTofu used the",
];

/// Reads the diagnostic that `first`, which has been passed, opens.
pub(super) fn read(first: &Line<'_>, cursor: &mut Cursor<'_>) -> Option<Diagnostic> {
    let (is_error, summary) = opening(first.content)?;
    let has_gutter = first.content.starts_with(['│', '|']);
    let mut diagnostic = Diagnostic {
        is_error,
        address: None,
        location: None,
        summary: summary.to_owned(),
        detail: String::new(),
    };
    let mut lines_read = 0;
    while lines_read < MOST_LINES
        && let Some(line) = cursor.peek()
    {
        let text = without_gutter(line.raw.trim());
        let is_outside = if has_gutter {
            !line.content.starts_with(['│', '|'])
        } else {
            is_after_message(&line) || (line.is_blank() && diagnostic.detail.ends_with('.'))
        };
        if is_outside || opening(line.content).is_some() {
            break;
        }
        cursor.pass(&line);
        lines_read += 1;
        // Source lines and the values below them may hold secrets, and the message does without them.
        let is_source = text
            .split_once(':')
            .is_some_and(|(number, _)| number.parse::<u32>().is_ok())
            || text.starts_with(['├', '│']);
        if let Some(address) = text
            .strip_prefix("with ")
            .and_then(|rest| rest.strip_suffix(','))
        {
            diagnostic.address = Some(address.to_owned());
        } else if let Some(place) = text
            .strip_prefix("on ")
            .filter(|place| place.contains(" line "))
        {
            diagnostic.location = diagnostic.location.or_else(|| location(place));
            let check = place
                .split_once("in check \"")
                .and_then(|(_, name)| name.strip_suffix("\":"));
            diagnostic.address = diagnostic
                .address
                .take()
                .or(check.map(|name| format!("check.{name}")));
        } else if !is_source && !text.is_empty() {
            if !diagnostic.detail.is_empty() {
                diagnostic.detail.push(' ');
            }
            diagnostic.detail.push_str(text);
        }
    }
    Some(diagnostic)
}

/// Reads `FILE line NUMBER`, before `, in BLOCK:` or `:`.
fn location(place: &str) -> Option<Location> {
    place.match_indices(" line ").find_map(|(at, word)| {
        let number = place[at + word.len()..].split([',', ':']).next()?;
        Some(Location {
            line: number.parse().ok()?,
            file: place[..at].to_owned(),
        })
    })
}

fn opening(content: &str) -> Option<(bool, &str)> {
    let (kind, summary) = without_gutter(content).split_once(": ")?;
    let is_ours = matches!(kind, "Error" | "Warning")
        && !NOT_TERRAFORMS
            .iter()
            .any(|start| summary.starts_with(start));
    is_ours.then_some((kind == "Error", summary))
}

fn without_gutter(text: &str) -> &str {
    text.strip_prefix(['│', '|']).unwrap_or(text).trim_start()
}

fn is_after_message(line: &Line<'_>) -> bool {
    ends_body(line)
        || super::legacy::header(line).is_some()
        || super::landmarks::says_no_changes(line.content)
        || super::landmarks::is_introduction(line.content)
        || super::landmarks::refreshed(line.content).is_some()
        || super::landmarks::provider_version(line).is_some()
        || AFTER_MESSAGES
            .iter()
            .any(|start| line.raw.trim_start().starts_with(start))
}
