//! The command as a shell sees it: streams, statuses and colour.
#![allow(clippy::unwrap_used)]

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

fn plan(address: &str, count: usize) -> String {
    let change = |index| json!({"address": format!("{address}{index}"), "change": {"actions": ["delete"], "before": {"note": "\u{1b}[2J\u{7}"}}});
    json!({"format_version": "1.2", "resource_changes": (0..count).map(change).collect::<Vec<_>>()})
        .to_string()
}

fn whyplan(arguments: &[&str], variables: &[(&str, &str)]) -> Command {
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

fn run(mut command: Command, input: &str) -> Output {
    let mut child = command.spawn().unwrap();
    // The command may end without reading, as it does on bad usage.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn stdout(arguments: &[&str], variables: &[(&str, &str)], input: &str) -> String {
    let output = run(whyplan(arguments, variables), input);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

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
        let output = run(whyplan(arguments, &[]), "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(
            String::from_utf8(output.stderr).unwrap().contains(cause),
            "{cause}"
        );
    }
}

/// Runs with `config` as `whyplan.toml` in a working folder of its own.
fn run_configured(
    name: &str,
    config: &str,
    arguments: &[&str],
    input: &str,
) -> (i32, String, String) {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("whyplan.toml"), config).unwrap();
    let mut command = whyplan(arguments, &[]);
    command.current_dir(folder);
    let output = run(command, input);
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn the_gate_takes_a_severity_or_risk_kinds_and_fails_on_partial_input() {
    let status = |gate: &str, input: &str| {
        let output = run(whyplan(&["--fail-on", gate], &[]), input);
        assert!(
            output.status.code() == Some(2) || !output.stdout.is_empty(),
            "the report is written all the same"
        );
        output.status.code().unwrap()
    };
    let (volume, placeholder) = (plan("aws_ebs_volume.v", 1), plan("null_resource.n", 1));
    assert_eq!(
        [
            status("high", &volume),
            status("downtime,data-loss", &volume),
            status("low", &placeholder)
        ],
        [1; 3]
    );
    assert_eq!(
        [status("downtime", &volume), status("medium", &placeholder)],
        [0; 2]
    );
    assert_eq!(
        status(
            "critical",
            &placeholder.replacen('{', r#"{"errored":true,"#, 1)
        ),
        1
    );
    assert_eq!(status("data-loss", "  # a_b.c will be created\n"), 1);
    assert_eq!(status("hihg", &volume), 2);
}

#[test]
fn an_accepted_finding_passes_the_gate_and_stays_visible() {
    let config = "fail_on = [\"high\"]\n[[accept]]\naddress = \"aws_ebs_volume.scratch*\"\nrisk = \"data-loss\"\nreason = \"Rebuilt nightly\"\n";
    for format in ["text", "markdown", "json"] {
        let (status, stdout, _) = run_configured(
            "accept",
            config,
            &["--format", format],
            &plan("aws_ebs_volume.scratch", 2),
        );
        assert!(
            status == 0
                && stdout.contains("Rebuilt nightly")
                && stdout.contains("accepts 2 findings"),
            "{stdout}"
        );
        assert!(stdout.to_lowercase().contains("critical"));
    }
    assert_eq!(
        run_configured("accept", config, &[], &plan("aws_ebs_volume.orders", 1)).0,
        1
    );
    assert_eq!(
        run_configured(
            "accept",
            &config.replace("data-loss", "downtime"),
            &[],
            &plan("aws_ebs_volume.scratch", 1)
        )
        .0,
        1
    );
}

#[test]
fn a_team_can_teach_a_type() {
    let config = "[facts.resource.acme_widget]\nnoun = \"ledger\"\nholds = \"all its entries\"\n";
    let (_, stdout, _) = run_configured("facts", config, &[], &plan("acme_widget.w", 1));
    assert!(
        stdout.starts_with("CRITICAL") && stdout.contains("this ledger and all its entries"),
        "{stdout}"
    );
}

#[test]
fn a_mistyped_key_or_a_missing_reason_is_an_error() {
    for (config, cause) in [
        ("failon = []", "failon"),
        ("fail_on = [\"hihg\"]", "hihg"),
        ("[facts.resource.a_b]\nhold = \"x\"", "hold"),
        ("[[accept]]\naddress = \"a\"", "reason"),
        ("[[accept]]\naddress = \"a\"\nreason = \" \"", "reason"),
        (
            "[[accept]]\naddress = \"a\"\nreason = \"b\"\nrisks = []",
            "risks",
        ),
    ] {
        let (status, _, stderr) = run_configured("mistyped", config, &[], &plan("a_b.c", 1));
        assert!(status == 2 && stderr.contains(cause), "{stderr}");
    }
}

/// Never edit `stored-1.toml`: it stands for the files that users have kept.
#[test]
fn a_stored_configuration_with_every_key_still_works() {
    let (status, stdout, stderr) = run_configured(
        "stored",
        include_str!("stored-1.toml"),
        &["--format", "markdown"],
        &plan("acme_ledger.old", 1),
    );
    assert!(
        status == 0
            && stdout.contains("https://example.com/whyplan/#r=1.")
            && stdout.contains("Migrated"),
        "{stdout}{stderr}"
    );
}

#[test]
fn a_link_needs_a_viewer_says_what_it_discloses_and_opens_again() {
    let input = plan("aws_ebs_volume.v", 1);
    let (status, _, stderr) = run_configured("link", "", &["--format", "link"], &input);
    assert!(status == 2 && stderr.contains("--viewer-url"));
    let (_, link, stderr) = run_configured(
        "link",
        "",
        &["--format", "link", "--viewer-url", "https://example.com/"],
        &input,
    );
    assert!(stderr.contains("addresses") && stderr.contains("--no-values"));
    let json = stdout(&["--format", "json"], &[], &input);
    assert_eq!(
        [
            stdout(&["--format", "json"], &[], &link),
            stdout(&["--format", "json"], &[], &json)
        ],
        [json.as_str(); 2]
    );
    assert!(
        json.contains("[2J")
            && !stdout(&["--format", "json", "--no-values"], &[], &input).contains("[2J")
    );
}

#[test]
fn kinds_are_explained_and_shells_completed() {
    assert!(stdout(&["explain", "deferred-read"], &[], "").contains("`depends_on`"));
    assert!(stdout(&["explain"], &[], "").contains("`second-apply`"));
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| stdout(&["completions", shell], &[], "").contains("fail-on"))
    );
    assert!(stdout(&["--help"], &[], "").contains("Examples:"));
}
