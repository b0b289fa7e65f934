//! Takes the values out of a fix's code, as `publish` lays that out.

use super::names::{Attributes, Names};
use super::paths::{GONE, schema_part, split_name};
use crate::kinds::Language;
use crate::model::Fix;

pub fn cleared(fix: &Fix, names: &Names, attributes: &Attributes) -> String {
    match fix.language {
        Language::Hcl => hcl(&fix.code, names, attributes),
        Language::Shell => {
            let commands = fix.code.lines().map(|line| command(line, names));
            commands.collect::<Vec<_>>().join("\n")
        }
        // There is no telling where such code has its values.
        _ => GONE.into(),
    }
}

fn hcl(code: &str, names: &Names, attributes: &Attributes) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut kept: Vec<String> = Vec::new();
    let mut blocks: Vec<&str> = Vec::new();
    let mut lines = code.lines();
    while let Some(line) = lines.next() {
        let text = line.trim();
        let is_requirement = blocks.starts_with(&["terraform", "required_providers"]);
        let argument = line.split_once(" = ");
        match argument.filter(|_| !is_requirement && !text.starts_with('#')) {
            Some((name, value)) => {
                let block = blocks.last().copied().unwrap_or_default();
                let shown = allowed(block, name.trim(), value, names, attributes);
                let shown = shown.unwrap_or_else(|| format!("\"{GONE}\""));
                kept.push(format!("{name} = {shown}"));
                // A value of several lines ends with the next that is indented no further.
                if value.ends_with(['{', '[', '(']) || value.starts_with("<<") {
                    lines.find(|inner| !inner.is_empty() && indent(inner) <= indent(line));
                }
                continue;
            }
            None if text.is_empty() || text.starts_with('#') => {}
            None if text.ends_with('{') => blocks.push(split_name(text).0),
            None if text == "}" => _ = blocks.pop(),
            None if is_requirement => {}
            None => continue,
        }
        kept.push(line.to_owned());
    }
    kept.join("\n")
}

fn allowed(
    block: &str,
    name: &str,
    value: &str,
    names: &Names,
    attributes: &Attributes,
) -> Option<String> {
    if (block, name) == ("lifecycle", "ignore_changes") {
        let path = value.strip_prefix('[')?.strip_suffix(']')?;
        return Some(format!("[{}]", schema_part(path)));
    }
    // A switch is our advice, unless it restores an attribute that changes.
    if matches!(value, "true" | "false" | "null" | "[]") {
        return (!attributes.has(name)).then(|| value.to_owned());
    }
    names.reference(value)
}

/// Keeps the subcommand, addresses, and flags that take a plain word or an address.
fn command(line: &str, names: &Names) -> String {
    if line.starts_with('#') {
        return line.to_owned();
    }
    let is_plain = |word: &str| (word.bytes()).all(|byte| matches!(byte, b'a'..=b'z' | b'-'));
    let mut is_subcommand = true;
    let mut kept = Vec::new();
    for word in words(line) {
        is_subcommand &= is_plain(word);
        let bare = word
            .replace(r"'\''", "\0")
            .replace('\'', "")
            .replace('\0', "'");
        let flag = bare
            .starts_with('-')
            .then(|| bare.split_once('=').unwrap_or((&bare, "")));
        let is_address = |text: &str| names.reference(text).is_some_and(|kept| kept == text);
        let is_allowed = match flag {
            Some((flag, value)) => is_plain(flag) && (is_plain(value) || is_address(value)),
            None => is_subcommand || is_address(&bare),
        };
        kept.push(if is_allowed { word } else { GONE });
    }
    kept.join(" ")
}

/// Splits at the spaces that are outside single quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    line.split(move |letter| {
        is_quoted ^= letter == '\'' && !is_escaped;
        is_escaped = letter == '\\' && !is_quoted;
        letter == ' ' && !is_quoted
    })
}
