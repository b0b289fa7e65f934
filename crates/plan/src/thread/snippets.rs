//! The HCL among a thread's prose. It is typed from memory, so a line may not parse.

use crate::model::is_identifier;

const OPENINGS: &[&str] = &[
    "resource \"",
    "data \"",
    "module \"",
    "variable \"",
    "output \"",
    "provider \"",
    "locals {",
    "terraform {",
];
/// A plan indents its own blocks at least this far.
const PLAN_INDENT: usize = 4;
const LONGEST_BLOCK: usize = 500;
const MOST_BLOCKS: usize = 200;
const MOST_REPAIRS: usize = 12;

/// One file of all the blocks that parse or can be mended.
pub fn configuration(text: &str) -> String {
    let mut lines = text.lines().map(unquoted).peekable();
    let mut blocks = Vec::new();
    while let Some(first) = lines.next()
        && blocks.len() < MOST_BLOCKS
    {
        if !is_opening(first) {
            continue;
        }
        let mut block = vec![straightened(first)];
        let mut depth = nesting(first);
        let goes_on = |line: &&str| !line.trim_start().starts_with("```") && !is_opening(line);
        while depth > 0
            && block.len() < LONGEST_BLOCK
            && let Some(line) = lines.next_if(goes_on)
        {
            depth += nesting(line);
            block.push(straightened(line));
        }
        block.extend((0..depth.min(64)).map(|_level| "}".to_owned()));
        blocks.push(mended(block));
    }
    blocks.into_iter().flatten().collect()
}

fn unquoted(line: &str) -> &str {
    let line = line.strip_prefix("> ").unwrap_or(line);
    line.strip_prefix("```")
        .filter(|rest| is_opening(rest))
        .unwrap_or(line)
}

fn is_opening(line: &str) -> bool {
    let content = line.trim_start();
    let start = straightened(&content[..content.floor_char_boundary(16)]);
    line.len() - content.len() < PLAN_INDENT
        && OPENINGS.iter().any(|opening| start.starts_with(opening))
        && content.contains('{')
}

fn straightened(line: &str) -> String {
    line.replace(['“', '”'], "\"").replace('\u{a0}', " ")
}

fn nesting(line: &str) -> isize {
    line.matches('{').count() as isize - line.matches('}').count() as isize
}

/// An argument that does not parse stays set, to a value that is not known.
fn mended(mut lines: Vec<String>) -> Option<String> {
    // Without its signs, a plan's diff would pass for a configuration.
    let is_of_plan = |line: &String| line.contains(" -> ") || line.contains("(known after apply)");
    if lines.iter().any(is_of_plan) {
        return None;
    }
    for _attempt in 0..MOST_REPAIRS {
        let text = lines.join("\n") + "\n";
        let Err(error) = hcl_edit::parser::parse_body(&text) else {
            return Some(text);
        };
        let reported = error.location().line().clamp(1, lines.len()) - 1;
        // A quote that is not closed shows only further down.
        let is_unclosed = |line: &String| line.replace("\\\"", "").matches('"').count() % 2 == 1;
        let at = lines[..reported]
            .iter()
            .position(is_unclosed)
            .unwrap_or(reported);
        let name = lines[at].split('=').next().unwrap_or_default().trim();
        let stand_in = format!("{name} = unreadable()");
        let is_argument = is_identifier(name) && lines[at].contains('=') && lines[at] != stand_in;
        match (at, is_argument && nesting(&lines[at]) == 0) {
            (0, _) => return None,
            (_, true) => lines[at] = stand_in,
            (_, false) => lines[at].clear(),
        }
    }
    None
}
