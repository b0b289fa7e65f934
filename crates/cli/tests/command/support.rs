use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// A report whose kinds start with `new-`, and whose rules start with `later-`.
pub const NEWER: &str = include_str!("../../../../tests/stored/newer.json");

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Deletes `count` objects, whose addresses end in a number.
pub fn plan(address: &str, count: usize) -> String {
    let delete = |index| {
        json!({
            "address": format!("{address}{index}"),
            "change": {"actions": ["delete"], "before": {"note": "\u{1b}[2J\u{7}"}},
        })
    };
    let changes: Vec<Value> = (0..count).map(delete).collect();
    json!({"format_version": "1.2", "resource_changes": changes}).to_string()
}

pub fn whyplan(arguments: &[&str], variables: &[(&str, &str)]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyplan"));
    command
        .args(arguments)
        .env_clear()
        .envs(variables.iter().copied());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run(mut command: Command, input: &str) -> Outcome {
    let mut child = command.spawn().unwrap();
    // The command may end without reading, as it does on bad usage.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// What a run that succeeds prints.
pub fn stdout(arguments: &[&str], variables: &[(&str, &str)], input: &str) -> String {
    let outcome = run(whyplan(arguments, variables), input);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout
}

/// Runs with `config` as `whyplan.toml` in a working folder of its own.
pub fn run_configured(name: &str, config: &str, arguments: &[&str], input: &str) -> Outcome {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("whyplan.toml"), config).unwrap();
    let mut command = whyplan(arguments, &[]);
    command.current_dir(folder);
    run(command, input)
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_refused(outcome: &Outcome, causes: &[&str]) {
    assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
    assert_holds(&outcome.stderr, causes);
}
