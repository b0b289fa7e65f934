//! Which fix comes first after a change outside Terraform.

use serde_json::{Value, json};

use crate::support::{delete, fix_codes, plan, report, update};

fn advice(address: &str, saved: Value, live: Value, others: &[Value]) -> Vec<String> {
    let mut plan = plan([&[update(address, live.clone(), saved.clone())], others].concat());
    plan["resource_drift"] = json!([update(address, saved, live)]);
    fix_codes(&report(plan), address)
}

/// An object that is safer, and one that is less so.
fn pairs() -> [(&'static str, Value, Value); 5] {
    [
        (
            "aws_db_instance.books",
            json!({"publicly_accessible": false}),
            json!({"publicly_accessible": true}),
        ),
        (
            "aws_db_instance.books",
            json!({"backup_retention_period": 14}),
            json!({"backup_retention_period": 0}),
        ),
        (
            "aws_cloudwatch_log_group.books",
            json!({"retention_in_days": 0}),
            json!({"retention_in_days": 30}),
        ),
        (
            "azurerm_storage_account.books",
            json!({"min_tls_version": "TLS1_2"}),
            json!({"min_tls_version": "TLS1_0"}),
        ),
        (
            "acme_shelf.books",
            json!({"deletion_protection": true}),
            json!({"deletion_protection": false}),
        ),
    ]
}

#[test]
fn drift_to_less_safety_is_only_to_be_applied_away() {
    let opened = (
        "acme_rule.books",
        json!({"ranges": ["10.0.0.0/8"]}),
        json!({"ranges": ["10.0.0.0/8", "0.0.0.0/0"]}),
    );
    for (address, safe, weak) in pairs().into_iter().chain([opened]) {
        assert_eq!(
            advice(address, safe, weak, &[]),
            ["terraform apply"],
            "{address}"
        );
    }
}

#[test]
fn drift_to_more_safety_is_to_be_kept() {
    for (address, safe, weak) in pairs() {
        let codes = advice(address, weak, safe, &[]);
        assert!(
            codes[0].starts_with("resource") && !codes[0].contains("ignore_changes"),
            "{codes:?}"
        );
    }
}

#[test]
fn drift_of_unknown_direction_is_adopted_only_second() {
    let codes = advice(
        "acme_shelf.books",
        json!({"colour": "red"}),
        json!({"colour": "blue"}),
        &[],
    );
    assert_eq!(codes[0], "terraform apply");
    assert!(codes[1].contains(r#"colour = "blue""#));
}

#[test]
fn an_autoscalers_work_is_left_alone_unless_a_protection_went_too() {
    let group = "aws_autoscaling_group.books";
    let scaled = advice(
        group,
        json!({"desired_capacity": 2}),
        json!({"desired_capacity": 9}),
        &[],
    );
    assert!(scaled[0].contains("ignore_changes"));
    let saved = json!({"desired_capacity": 2, "termination_protection": true});
    let live = json!({"desired_capacity": 9, "termination_protection": false});
    assert_eq!(advice(group, saved, live, &[])[0], "terraform apply");
}

#[test]
fn the_apply_leaves_out_a_destroy_elsewhere() {
    let [(address, safe, weak), ..] = pairs();
    let codes = advice(
        address,
        safe,
        weak,
        &[delete("aws_s3_bucket.scans", json!({}))],
    );
    assert_eq!(codes, ["terraform apply '-target=aws_db_instance.books'"]);
}

#[test]
fn a_tag_that_another_resource_sets_is_not_ignored_for_the_whole_provider() {
    let ignores = |others: &[Value]| {
        let codes = advice(
            "aws_vpc.books",
            json!({"tags": {}}),
            json!({"tags": {"Shelf": "7"}}),
            others,
        );
        codes.iter().any(|code| code.contains("ignore_tags"))
    };
    assert!(ignores(&[]));
    assert!(!ignores(&[update(
        "aws_subnet.books",
        json!({"tags": {"Shelf": "1"}}),
        json!({"tags": {"Shelf": "2"}})
    )]));
}
