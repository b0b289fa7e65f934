//! The code of every fix is well-formed, whatever the plan's names hold.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{all_reports, delete, entry, items, plan, report};

const ODD_KEYS: &[&str] = &[
    "it's",
    "$(touch x) `y`",
    "say \\\"hi\\\"",
    "$${a} %%{b}",
    "two\\nlines",
    "back\\\\slash",
    "東京 ☃",
];

fn fixes(report: &Value) -> impl Iterator<Item = &Value> {
    items(&report["changes"])
        .iter()
        .flat_map(|change| items(&change["fixes"]))
}

/// The words that a shell would hand to `terraform` or `tofu`.
fn shell_words(code: &str) -> Vec<String> {
    let script =
        format!("terraform() {{ printf '%s\\0' \"$@\"; }}; tofu() {{ terraform \"$@\"; }}; {code}");
    let output = Command::new("sh").args(["-c", &script]).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{code}"
    );
    String::from_utf8(output.stdout)
        .unwrap()
        .split_terminator('\0')
        .map(str::to_owned)
        .collect()
}

fn assert_well_formed(name: &str, report: &Value) -> usize {
    for fix in fixes(report) {
        let code = fix["code"].as_str().unwrap();
        if fix["language"] == "hcl" {
            hcl_edit::parser::parse_body(code)
                .unwrap_or_else(|error| panic!("{name}: {error}\n{code}"));
        } else {
            let is_for_a_tool = code.starts_with("terraform ") || code.starts_with("tofu ");
            assert!(
                is_for_a_tool && !shell_words(code).is_empty(),
                "{name}: {code}"
            );
        }
    }
    fixes(report).count()
}

#[test]
fn every_fix_for_every_fixture_parses() {
    assert!(
        all_reports()
            .iter()
            .map(|(name, report)| assert_well_formed(name, report))
            .sum::<usize>()
            > 50
    );
}

#[test]
fn ignore_changes_names_only_what_terraform_can_address() {
    let ignored = |saved: Value, live: Value| {
        let mut drifted = plan([entry(
            "a_b.c",
            &["update"],
            live.clone(),
            saved.clone(),
            Value::Null,
        )]);
        drifted["resource_drift"] = json!([entry("a_b.c", &["update"], saved, live, Value::Null)]);
        let report = report(drifted);
        fixes(&report)
            .find_map(|fix| {
                Some(
                    fix["code"]
                        .as_str()?
                        .split_once("ignore_changes = ")?
                        .1
                        .lines()
                        .next()?
                        .to_owned(),
                )
            })
            .unwrap()
    };
    assert_eq!(
        ignored(
            json!({"tags": {"Team": "a"}}),
            json!({"tags": {"Team": "b"}})
        ),
        r#"[tags["Team"]]"#
    );
    assert_eq!(
        ignored(json!({"input": {"a": 1}}), json!({"input": {"a": 2}})),
        "[input]"
    );
    assert_eq!(
        ignored(
            json!({"ingress": [{"port": 1}]}),
            json!({"ingress": [{"port": 2}]})
        ),
        "[ingress]"
    );
    assert_eq!(
        ignored(
            json!({"settings": [{"size": 1}]}),
            json!({"settings": [{"size": 2}]})
        ),
        "[settings[0].size]"
    );
}

#[test]
fn odd_keys_survive_in_commands_and_in_hcl() {
    for key in ODD_KEYS {
        let address = format!("module.m[\"{key}\"].aws_ebs_volume.a[\"{key}\"]");
        let mut tainted = entry(
            &address,
            &["delete", "create"],
            json!({}),
            json!({}),
            Value::Null,
        );
        tainted["action_reason"] = json!("replace_because_tainted");
        let tainted = report(plan([tainted]));
        assert_eq!(
            shell_words(tainted["changes"][0]["fixes"][0]["code"].as_str().unwrap()),
            ["untaint", &address.replace('\'', "\\u0027")]
        );
        assert_well_formed(key, &tainted);

        let created = entry(
            &format!("a_b.new[\"{key}\"]"),
            &["create"],
            Value::Null,
            json!({"name": "n"}),
            Value::Null,
        );
        let renamed = report(plan([delete("a_b.old", json!({"name": "n"})), created]));
        assert!(
            renamed["changes"][0]["fixes"][0]["code"]
                .as_str()
                .unwrap()
                .contains(&format!("to   = a_b.new[\"{key}\"]"))
        );
        assert_well_formed(key, &renamed);

        let (saved, live) = (
            json!({"tags": {}, "note": "a"}),
            json!({"tags": {*key: "${x}"}, "note": format!("${{x}} \"{key}")}),
        );
        let mut drifted = plan([entry(
            "aws_vpc.a",
            &["update"],
            live.clone(),
            saved.clone(),
            Value::Null,
        )]);
        drifted["resource_drift"] =
            json!([entry("aws_vpc.a", &["update"], saved, live, Value::Null)]);
        assert!(assert_well_formed(key, &report(drifted)) >= 3);
    }
}

#[test]
fn a_command_is_for_the_tool_that_made_the_plan() {
    let report = crate::support::report_of("core/opentofu", &["plan.txt"]);
    let mut codes = fixes(&report).map(|fix| &fix["code"]);
    assert!(codes.any(|code| code == "tofu untaint random_pet.worker"));
    assert!(!report.to_string().contains("`terraform "));
}
