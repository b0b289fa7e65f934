//! Pins the text and Markdown of real plans, so that a change of wording shows in review.
//! `cargo insta review`, or `INSTA_UPDATE=always cargo test`, accepts a change.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Between them, these cover each kind of cause and risk, each input form, and four providers.
const SPREAD: &[&str] = &[
    "aws/asg-desired-capacity-drift",
    "aws/benign-tag-edits",
    "aws/count-index-shift",
    "aws/delete-key-volume-address",
    "aws/instance-type-change",
    "aws/lambda-layer-version",
    "aws/module-depends-on-deferred-read",
    "aws/rds-deletion-protection",
    "aws/rds-encryption-replace",
    "aws/rename-without-moved",
    "aws/security-group-name-collision",
    "core/errored-prevent-destroy",
    "core/forced-three-ways",
    "core/heredoc-and-json",
    "core/odd-keys",
    "core/opentofu",
    "core/outputs-and-checks",
    "core/perpetual-timestamp",
    "core/sensitive-values",
    "core/targeted",
    "core/terragrunt-units",
    "reports/aws-instance-security-groups-by-id",
    "reports/aws-policy-attachment-deferred",
    "reports/azure-resource-id-letter-case",
    "reports/google-sql-disk-grew",
    "reports/kubernetes-aws-auth-node-role-removed",
];

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus")
}

/// What the command prints for the first run of a case.
fn printed(case: &str, flags: &[&str]) -> String {
    let folder = corpus().join(case);
    let labels: Value =
        serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
    let files = labels["runs"][0]["files"].as_array().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_whyplan"))
        .args(files.iter().map(|file| file.as_str().unwrap()))
        .args(flags)
        .current_dir(folder)
        .env_clear()
        .output()
        .unwrap();
    assert!(output.status.success(), "{case}");
    String::from_utf8(output.stdout).unwrap()
}

fn pin(case: &str, view: &str, flags: &[&str]) {
    let name = format!("{}.{view}", case.replace('/', "-"));
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, printed(case, flags));
    });
}

fn pin_text_and_markdown(case: &str) {
    pin(case, "text", &["--verbose"]);
    pin(case, "markdown", &["--format", "markdown"]);
}

#[test]
fn the_founding_cases() {
    for folder in fs::read_dir(corpus().join("founding")).unwrap() {
        let name = folder.unwrap().file_name();
        pin_text_and_markdown(&format!("founding/{}", name.display()));
    }
}

#[test]
fn a_spread_of_the_other_cases() {
    for case in SPREAD {
        pin_text_and_markdown(case);
    }
}

#[test]
fn reports_without_values() {
    for case in [
        "aws/count-index-shift",
        "aws/rds-encryption-replace",
        "core/heredoc-and-json",
        "founding/launch-template-asg-modern",
        "founding/ssm-ami-nested-modules",
    ] {
        pin(case, "no-values", &["--verbose", "--no-values"]);
    }
}
