//! `--fail-on`.

use crate::support::{NEWER, plan, run, whyplan};

fn status(gate: &str, input: &str) -> i32 {
    let outcome = run(whyplan(&["--fail-on", gate], &[]), input);
    assert!(
        outcome.status == 2 || !outcome.stdout.is_empty(),
        "the report is written all the same"
    );
    outcome.status
}

#[test]
fn the_gate_takes_a_severity_or_risk_kinds() {
    let volume = plan("aws_ebs_volume.v", 1);
    assert_eq!(status("high", &volume), 1);
    assert_eq!(status("downtime,data-loss", &volume), 1);
    assert_eq!(status("downtime", &volume), 0);
    assert_eq!(status("hihg", &volume), 2);

    let placeholder = plan("null_resource.n", 1);
    assert_eq!(status("low", &placeholder), 1);
    assert_eq!(status("medium", &placeholder), 0);
}

#[test]
fn partial_input_fails_any_gate() {
    let errored = plan("null_resource.n", 1).replacen('{', r#"{"errored":true,"#, 1);
    assert_eq!(status("critical", &errored), 1);
    assert_eq!(status("data-loss", "  # a_b.c will be created\n"), 1);
}

#[test]
fn a_new_action_or_notice_fails_any_gate() {
    let with_known_action = NEWER.replace("new-action", "update");
    let with_known_notice = NEWER.replace("new-notice", "warning");
    assert_eq!(status("critical", &with_known_action), 1);
    assert_eq!(status("critical", &with_known_notice), 1);
}

#[test]
fn a_new_risk_counts_by_its_severity_and_as_any_kind() {
    let report = NEWER
        .replace("new-action", "update")
        .replace("new-notice", "warning");
    assert_eq!(status("low", &report), 1);
    assert_eq!(status("medium", &report), 0);
    assert_eq!(status("downtime", &report), 1);
    assert_eq!(
        status("downtime", &report.replace("new-risk", "rollback")),
        0
    );
    assert_eq!(status("new-risk", &report), 2);
}
