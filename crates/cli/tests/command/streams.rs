//! What goes to each stream, and in what form.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{NEWER, assert_holds, assert_refused, plan, run, stdout, whyplan};

#[test]
fn text_leads_with_the_verdict_and_wraps_to_the_width() {
    let text = stdout(&[], &[("COLUMNS", "60")], &plan("aws_ebs_volume.v", 1));
    assert!(
        text.starts_with("CRITICAL  This plan destroys the data in"),
        "{text}"
    );
    assert!(
        text.lines()
            .all(|line| line.chars().count() <= 60 || line.contains("https://")),
        "{text}"
    );
}

#[test]
fn json_is_one_document_and_takes_a_stated_provider_version() {
    let report: Value = serde_json::from_str(&stdout(
        &["--format", "json", "--provider", "aws=v5.1.0", "-"],
        &[],
        &plan("aws_vpc.v", 2),
    ))
    .unwrap();
    assert_eq!(report["summary"]["destroy"], 2);
    assert_eq!(report["inputs"][0]["providers"][0]["version"], "5.1.0");
}

#[test]
fn a_plan_cannot_drive_the_terminal() {
    let text = stdout(&["--verbose"], &[], &plan("a_b.c", 1));
    assert!(
        text.contains(r"\u001b[2J") && !text.contains(['\u{1b}', '\u{7}']),
        "{text}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("colour.json");
    std::fs::write(&file, plan("a_b.c", 1)).unwrap();
    // script(1) gives the command a real terminal.
    let on_terminal = |no_color: &str| {
        let mut script = Command::new("script");
        script
            .args(["-qec", "\"$WHYPLAN\" \"$PLAN\"", "/dev/null"])
            .env_remove("CI")
            .env_remove("CLICOLOR_FORCE");
        script
            .envs([
                ("TERM", "xterm"),
                ("NO_COLOR", no_color),
                ("WHYPLAN", env!("CARGO_BIN_EXE_whyplan")),
            ])
            .env("PLAN", &file);
        let text = String::from_utf8(script.stdin(Stdio::null()).output().unwrap().stdout).unwrap();
        assert!(text.contains("a_b.c0"), "{text}");
        text.contains('\u{1b}')
    };
    assert!(on_terminal(""));
    assert!(!on_terminal("1"));
    assert!(!stdout(&[], &[("TERM", "xterm")], &plan("a_b.c", 1)).contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    for format in ["text", "json"] {
        let mut child = whyplan(&["--format", format], &[]).spawn().unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all(plan("aws_ebs_volume.v", 300).as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}

#[test]
fn bad_usage_and_bad_input_exit_with_2_and_write_only_to_stderr() {
    let cases: [(&[&str], &str); 4] = [
        (&["--format", "yaml"], "yaml"),
        (&["--provider", "aws=5"], "5.25.0"),
        (&["missing.json"], "cannot read missing.json"),
        (&[], "empty"),
    ];
    for (arguments, cause) in cases {
        assert_refused(&run(whyplan(arguments, &[]), ""), &[cause]);
    }
}

#[test]
fn a_link_needs_a_viewer_says_what_it_discloses_and_opens_again() {
    let input = plan("aws_ebs_volume.v", 1);
    let no_viewer = run(whyplan(&["--format", "link"], &[]), &input);
    assert_refused(&no_viewer, &["--viewer-url"]);

    let flags = ["--format", "link", "--viewer-url", "https://example.com/"];
    let link = run(whyplan(&flags, &[]), &input);
    assert_holds(&link.stderr, &["addresses", "--no-values"]);
    let json = stdout(&["--format", "json"], &[], &input);
    assert_eq!(stdout(&["--format", "json"], &[], &link.stdout), json);
    assert_eq!(stdout(&["--format", "json"], &[], &json), json);

    assert!(json.contains("[2J"));
    assert!(!stdout(&["--format", "json", "--no-values"], &[], &input).contains("[2J"));
}

#[test]
fn a_newer_report_or_its_link_shows_each_new_name_and_its_text() {
    let flags = ["--format", "link", "--viewer-url", "https://example.com/"];
    let names: Vec<&str> = NEWER
        .split('"')
        .filter(|text| text.starts_with("new-"))
        .collect();
    assert!(names.contains(&"new-risk"));
    for input in [NEWER, &stdout(&flags, &[], NEWER)] {
        let text = stdout(&[], &[], input);
        assert_holds(&text, &names);
        assert_holds(&text, &["It was asked for.", "It costs more.", "A budget"]);
    }
}

#[test]
fn a_new_name_or_rule_cannot_drive_the_terminal() {
    let hostile = NEWER
        .replace("\"new-", r#""\u001b[2J\u0007"#)
        .replace("\"later-", r#""\u001b[2J\u0007"#);
    let outcome = run(whyplan(&["--fail-on", "high"], &[]), &hostile);
    for text in [outcome.stdout, outcome.stderr] {
        assert_holds(&text, &[r"\u001b[2J"]);
        assert!(!text.contains(['\u{1b}', '\u{7}']), "{text}");
    }
}
