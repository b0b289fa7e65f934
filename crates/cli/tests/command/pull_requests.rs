//! Real plans, each with its diff, against their labels.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Outcome, assert_holds, run, whyplan};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/pull-requests")
        .join(name)
}

fn run_in(folder: &Path, arguments: &[&str]) -> Outcome {
    let mut command = whyplan(arguments, &[]);
    command.current_dir(folder);
    run(command, "")
}

fn with_sources(name: &str, more: &[&str]) -> Outcome {
    run_in(
        &case(name),
        &[&["plan.json.gz", "after", "--diff", "change.diff"], more].concat(),
    )
}

fn words(list: &Value) -> Vec<&str> {
    let items = list
        .as_array()
        .map_or(std::slice::from_ref(list), Vec::as_slice);
    items.iter().filter_map(Value::as_str).collect()
}

#[test]
fn each_change_has_its_line_its_cause_and_its_risks() {
    let (mut checked, mut misses) = (0, Vec::new());
    for folder in fs::read_dir(case(""))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let Ok(labels) = fs::read(folder.join("case.json")) else {
            continue;
        };
        let labels: Value = serde_json::from_slice(&labels).unwrap();
        for labelled in labels["runs"].as_array().unwrap() {
            let arguments = [
                vec!["--format=json"],
                words(&labelled["flags"]),
                words(&labelled["files"]),
            ]
            .concat();
            let report: Value = serde_json::from_str(&run_in(&folder, &arguments).stdout).unwrap();
            for (address, wanted) in labelled["changes"].as_object().unwrap() {
                let mut changes = report["changes"].as_array().unwrap().iter();
                let change = changes
                    .find(|change| change["address"] == *address)
                    .unwrap();
                checked += 1;
                if !fits(change, wanted) {
                    misses.push(format!("{folder:?} {arguments:?} {address}"));
                }
            }
        }
    }
    assert!(checked > 200);
    assert_eq!(misses, [""; 0]);
}

fn fits(change: &Value, wanted: &Value) -> bool {
    let at = &change["edited_at"];
    let place = format!("{}:{}", at["file"].as_str().unwrap_or_default(), at["line"]);
    let is_placed = match wanted.get("edited_at") {
        None => true,
        Some(Value::Null) => change["edited"] == json!(false),
        Some(places) => words(places).contains(&place.as_str()),
    };
    let risks: Vec<&Value> = change["risks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|risk| &risk["kind"])
        .collect();
    let has = |kind: &&str| risks.iter().any(|found| found == kind);
    if !words(&wanted["risks"]).iter().all(has) || words(&wanted["not_risks"]).iter().any(has) {
        return false;
    }
    let causes = words(&wanted["cause"]);
    is_placed && (causes.is_empty() || causes.contains(&change["cause"]["kind"].as_str().unwrap()))
}

#[test]
fn the_terminal_and_the_comment_split_what_is_from_the_edit() {
    for format in ["text", "markdown"] {
        let printed = with_sources("merged-but-unapplied", &["--format", format]).stdout;
        assert_holds(
            &printed,
            &[
                "2 of 4 changes come",
                "`terraform.tfvars:2` → `var.office_cidr`",
                "+ office_cidr = ",
            ],
        );
        let at = |words| printed.find(words).unwrap();
        assert!(
            at("Not from this edit") < at("range_key") && at("range_key") < at("From this edit")
        );
    }
}

#[test]
fn a_fix_names_the_line_of_the_callers_variable() {
    let printed = with_sources("tfvars-replaces-nested-table", &[]).stdout;
    assert_holds(&printed, &["# terraform.tfvars, line "]);
}

#[test]
fn the_gate_fails_a_plan_that_does_more_than_its_diff_asks() {
    for (name, status) in [
        ("local-port", 0),
        ("tfvars-replaces-nested-table", 0),
        ("mixed-drift-queue-timeout", 1),
        ("mixed-drift-same-resource", 1),
        ("empty-diff-drift-only", 1),
    ] {
        assert_eq!(
            with_sources(name, &["--fail-on=unedited"]).status,
            status,
            "{name}"
        );
    }
    let without_diff = run_in(&case("local-port"), &["plan.txt", "--fail-on=unedited"]);
    assert_eq!(without_diff.status, 1);
    assert_holds(&without_diff.stderr, &["--since or --diff"]);
}
