//! Plants a canary in every value and key of the corpus, and looks for it in all that
//! `--no-values` prints.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Map, Value};

const CANARY: &str = "kestrel";
/// No count, line or release in a report has these digits.
const NUMBER: u64 = 7_373_730_000;
/// Where a plan has the attributes of an object, or a value with no schema at all.
const OBJECTS: [&str; 3] = ["before", "after", "values"];
const BARE_VALUES: [&str; 4] = ["value", "constant_value", "default", "message"];

#[test]
fn no_format_shows_a_canary_of_plan_json() {
    let mut rules = BTreeSet::new();
    for (case, json) in plans("plan.json") {
        // A file may hold several plans.
        let mut documents = serde_json::Deserializer::from_str(&json).into_iter();
        let mut plan: Value = documents.next().unwrap().unwrap();
        plant_in_plan(&mut plan, false);
        let report = check(
            &case,
            &plan.to_string(),
            &["text", "json", "markdown", "html", "link"],
        );
        let changes = report["changes"].as_array().unwrap().iter();
        rules.extend(changes.map(|change| change["cause"]["rule"].to_string()));
    }
    assert!(rules.len() > 15, "the canaries spoil the plans: {rules:?}");
}

/// The other formats are views of the JSON, and the test above has them.
#[test]
fn no_report_shows_a_canary_of_plan_text() {
    let mut planted = 0;
    for (case, text) in plans("plan.txt") {
        let lines: Vec<String> = text.lines().map(plant_in_line).collect();
        let report = check(&case, &lines.join("\n"), &["json"]);
        planted += usize::from(report.to_string().contains(CANARY));
    }
    assert!(planted > 50, "{planted}");
}

/// Strips both the plan and its stored report, and returns that report with its values.
fn check(case: &str, plan: &str, formats: &[&str]) -> Value {
    let digits = &NUMBER.to_string()[..6];
    let stored = printed(plan, &["--format=json"]);
    for (role, input) in [("plan", plan), ("report", &stored)] {
        for format in formats {
            let viewer = "--viewer-url=https://example.com/";
            let mut text = printed(input, &["--no-values", "-v", viewer, "--format", format]);
            if *format == "link" {
                text = text
                    .lines()
                    .map(|link| printed(link, &["--format=json"]))
                    .collect();
            }
            let leak = [CANARY, digits].iter().find_map(|sign| text.find(sign));
            let context =
                leak.map(|at| &text[text.floor_char_boundary(at.saturating_sub(150))..at]);
            assert_eq!(context, None, "{format} of the {role} of {case}");
        }
    }
    serde_json::from_str(&stored).unwrap()
}

fn printed(input: &str, flags: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyplan"));
    command
        .arg("-")
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{flags:?} of {input}");
    String::from_utf8(output.stdout).unwrap()
}

/// Each case that has this file, with its content.
fn plans(file: &str) -> Vec<(String, String)> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus");
    let children = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let cases = children(&corpus).flat_map(|group| children(&group.path()));
    let read = |case: fs::DirEntry| {
        let content = fs::read_to_string(case.path().join(file)).ok()?;
        Some((case.file_name().into_string().ok()?, content))
    };
    cases.filter_map(read).collect()
}

/// Ends each quoted key and value of an attribute's line with the canary.
fn plant_in_line(line: &str) -> String {
    let is_attribute = line.contains(" = ") || line.contains(" => ") || line.ends_with("\",");
    if !is_attribute || line.contains('\\') || line.trim_start().starts_with('#') {
        return line.to_owned();
    }
    let plant = |(position, piece): (usize, &str)| match position % 2 {
        1 if !piece.is_empty() => [piece, CANARY].concat(),
        _ => piece.to_owned(),
    };
    line.split('"')
        .enumerate()
        .map(plant)
        .collect::<Vec<_>>()
        .join("\"")
}

/// Each value and each key that is no attribute gets the canary, and equal ones stay equal.
fn plant(value: &mut Value, has_schema: bool) {
    match value {
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(mut document) if document.is_object() || document.is_array() => {
                plant(&mut document, false);
                *text = document.to_string();
            }
            _ if text.is_empty() => {}
            _ => match text.parse::<u32>() {
                Ok(number) => *text = (NUMBER + u64::from(number)).to_string(),
                Err(_) => text.push_str(CANARY),
            },
        },
        Value::Number(number) => *number = (NUMBER + number.as_u64().unwrap_or(0) % 10_000).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, has_schema)),
        Value::Object(entries) if has_schema => {
            for entry in entries.values_mut() {
                let holds_blocks = entry.is_array();
                plant(entry, holds_blocks);
            }
        }
        Value::Object(entries) => {
            let planted = std::mem::take(entries).into_iter().map(|(key, mut entry)| {
                plant(&mut entry, false);
                (key + CANARY, entry)
            });
            *entries = planted.collect::<Map<_, _>>();
        }
        Value::Null | Value::Bool(_) => {}
    }
}

fn plant_in_plan(part: &mut Value, is_output: bool) {
    match part {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| plant_in_plan(item, is_output)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if OBJECTS.contains(&name.as_str()) && field.get("root_module").is_none() {
                    plant(field, !is_output);
                } else if BARE_VALUES.contains(&name.as_str()) && field.get("references").is_none()
                {
                    plant(field, false);
                } else if name == "after_unknown" {
                    // Marks have the keys of the value that they are about.
                    plant(field, !is_output);
                } else {
                    plant_in_plan(field, is_output || name == "output_changes");
                }
            }
        }
        _ => {}
    }
}
