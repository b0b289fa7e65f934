//! What is not a whole plan never reads as "no changes".

use serde_json::json;

use crate::support::{fixture, try_report};

#[track_caller]
fn assert_refused(input: &[u8], cause: &str) {
    let error = try_report(&[input]).expect_err("a report");
    assert!(error.contains(cause), "{error}");
    assert!(error.contains("show -json"), "{error}");
}

#[test]
fn each_wrong_input_names_its_cause_and_the_right_command() {
    assert_refused(b"", "empty");
    assert_refused(b" \r\n", "empty");
    assert_refused(br#"{"format_version":"1.0"}"#, "a state");
    assert_refused(
        br#"{"format_version":"1.0","terraform_version":"1.9.8","values":{"root_module":{}}}"#,
        "a state",
    );
    assert_refused(
        br#"{"version":4,"serial":3,"lineage":"x","resources":[]}"#,
        "a state",
    );
    assert_refused(
        br#"{"format_version":"1.0","provider_schemas":{}}"#,
        "not a plan",
    );
    assert_refused(b"{}", "not a plan");
    assert_refused(b"[1, 2]", "not a plan");
    assert_refused(
        br#"{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}"#,
        "encrypted",
    );
    assert_refused(br#"{"planned_values": {,}}"#, "line 1, column 21");
    assert_refused(b"Good morning", "No plan");
    assert_refused(b"variable \"pin\" {}", "sources but no plan");
    assert_refused(&fixture("aws/tag-drift/terraform.lock.hcl"), "no plan");
}

#[test]
fn json_that_is_cut_anywhere_is_refused() {
    let whole = fixture("core/sensitive-values/plan.json");
    for length in (1..whole.trim_ascii_end().len()).step_by(37) {
        assert_refused(&whole[..length], "cut off");
    }
    let units = fixture("core/terragrunt-units/plan.json");
    assert_refused(&units[..units.len() - 50], "cut off");
}

#[test]
fn a_plan_whose_changes_were_filtered_out_is_refused() {
    let mut plan: serde_json::Value =
        serde_json::from_slice(&fixture("aws/benign-pure-create/plan.json")).unwrap();
    plan.as_object_mut().unwrap().remove("resource_changes");
    assert_refused(plan.to_string().as_bytes(), "no `resource_changes`");
}

#[test]
fn an_error_never_quotes_the_input() {
    let secret = "Walrus41Old";
    for plan in [
        json!({"format_version": "1.2", "resource_changes": secret}),
        json!({"format_version": "1.2", "resource_changes": [{"address": secret, "change": {"actions": ["create"]}}]}),
        json!({"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": {"actions": secret}}]}),
    ] {
        let error = try_report(&[plan.to_string().as_bytes()]).unwrap_err();
        assert!(
            error.contains("looks like plan JSON") && !error.contains(secret),
            "{error}"
        );
    }
}

#[test]
fn a_later_major_format_and_deep_nesting_are_refused() {
    assert!(
        try_report(&[br#"{"format_version":"2.0","planned_values":{}}"#])
            .unwrap_err()
            .contains("newer whyplan")
    );
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let plan = format!(
        r#"{{"format_version":"1.2","resource_changes":[{{"address":"a.b","change":{{"actions":["create"],"after":{deep}}}}}]}}"#
    );
    assert_refused(plan.as_bytes(), "128 levels");
    let modules = r#"{"child_modules":["#.repeat(100) + &"]}".repeat(100);
    for fields in [
        format!(
            r#""resource_changes":[{{"address":"a.b","change":{{"actions":["no-op"],"after":{deep}}}}}]"#
        ),
        format!(r#""resource_changes":{deep}"#),
        format!(r#""planned_values":{{"outputs":{deep}}}"#),
        format!(r#""planned_values":{{"root_module":{modules}}}"#),
    ] {
        assert_refused(
            format!(r#"{{"format_version":"1.2",{fields}}}"#).as_bytes(),
            "128 levels",
        );
    }
}

#[test]
fn a_source_that_does_not_fit_the_plan_gives_a_warning_and_changes_nothing_else() {
    let plan = fixture("aws/dynamodb-hash-key/plan.json");
    let mut report = try_report(&[&plan, b"pin = \"Walrus41Old\""]).unwrap();
    assert_eq!(
        report["warnings"].take(),
        json!([
            "The sources are not used, because no folder among them has this plan's resources. Give the root module's folder."
        ])
    );
    let mut alone = try_report(&[&plan]).unwrap();
    alone["warnings"].take();
    assert_eq!(report, alone);
}
