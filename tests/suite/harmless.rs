//! A change is folded away only where the input shows that it does nothing.

use serde_json::{Value, json};

use crate::support::{assert_says, entry, plan, report, risk_kinds, update};

fn edited(resource_type: &str, attribute: &str, old: Value, new: Value) -> Value {
    let object = |value| json!({"arn": "arn:aws:x:eu-north-1:101010101010:own", attribute: value});
    report(plan([update(
        &format!("{resource_type}.a"),
        object(old),
        object(new),
    )]))
}

fn is_folded(report: &Value) -> bool {
    let is_noise = report["stories"][0]["noise"] == true;
    assert!(
        is_noise || report["verdict"]["severity"] != "none",
        "{report}"
    );
    is_noise
}

fn cause(report: &Value) -> &Value {
    &report["changes"][0]["cause"]
}

fn tagged(key: &str, old: &str, new: &str) -> Value {
    edited(
        "aws_ebs_volume",
        "tags",
        json!({key: old}),
        json!({key: new}),
    )
}

#[test]
fn only_a_tag_that_describes_is_folded() {
    assert!(is_folded(&tagged("cost_center", "12", "34")));
    assert!(is_folded(&tagged("Terraform", "false", "true")));
    for (key, old, new) in [
        ("BackupPlan", "daily", "none"),
        ("karpenter.sh/discovery", "blue", "green"),
        ("Quarantine", "false", "true"),
    ] {
        let report = tagged(key, old, new);
        assert!(!is_folded(&report), "{key}");
        assert_says(cause(&report), &["switches behaviour"]);
    }
    let unheard_of = tagged("Flavour", "lime", "plum");
    assert!(!is_folded(&unheard_of));
    assert_says(&unheard_of["stories"], &["does not know what reads them"]);
}

#[test]
fn tags_in_a_list_and_labels_in_a_cluster_select_the_object() {
    assert!(!is_folded(&edited(
        "acme_droplet",
        "tags",
        json!(["owner"]),
        json!(["team"])
    )));
    let labels = |team| json!([{"labels": {"team": team}}]);
    assert!(!is_folded(&edited(
        "kubernetes_pod",
        "metadata",
        labels("a"),
        labels("b")
    )));
}

#[test]
fn a_tag_that_a_policy_tests_is_no_description() {
    let team = |name| json!({"tags": {"Team": name}});
    let mut plan = plan([update("aws_ebs_volume.a", team("red"), team("blue"))]);
    assert!(is_folded(&report(&plan)));
    let policy = json!({"Condition": {"StringEquals": {"aws:ResourceTag/team": "red"}}});
    let tester = json!({"address": "aws_iam_policy.red", "values": {"policy": policy.to_string()}});
    plan["prior_state"] = json!({"values": {"root_module": {"resources": [tester]}}});
    let report = report(plan);
    assert!(!is_folded(&report));
    assert_says(cause(&report), &["`aws_iam_policy.red` tests this tag"]);
}

#[test]
fn an_argument_that_goes_unknown_beside_a_tag_edit_is_not_folded() {
    let beside_tags = |attribute: &str| {
        let (old, new) = (
            json!({"tags": {"Owner": "a"}, attribute: "old"}),
            json!({"tags": {"Owner": "b"}}),
        );
        let more = json!({"after_unknown": {attribute: true}});
        report(plan([entry(
            "aws_sns_topic.a",
            &["update"],
            old,
            new,
            more,
        )]))
    };
    assert!(is_folded(&beside_tags("last_modified")));
    let report = beside_tags("kms_master_key_id");
    assert!(!is_folded(&report));
    assert_eq!(cause(&report)["attribute"], "kms_master_key_id");
}

#[test]
fn quotes_count_in_yaml_wherever_some_parser_reads_the_bare_word_as_no_string() {
    let quoted = |word: &str| {
        let (old, new) = (
            format!("a: 1\nb: {word}\n"),
            format!("a: 1\nb: \"{word}\"\n"),
        );
        edited("helm_release", "values", json!([old]), json!([new]))
    };
    for word in [
        "off",
        "Y",
        "TRUE",
        "~",
        "12",
        "1_000",
        "22:22",
        "2031-05-06",
    ] {
        assert!(!is_folded(&quoted(word)), "{word}");
    }
    for word in ["north", "1.2.3", "512Mi"] {
        assert!(is_folded(&quoted(word)), "{word}");
    }
}

#[test]
fn a_file_is_its_bytes() {
    let rewritten =
        |old: &str, new: &str| edited("aws_s3_object", "content", json!(old), json!(new));
    let reordered = rewritten(
        "deny: 10.1.0.0/16\nallow: all\n",
        "allow: all\ndeny: 10.1.0.0/16\n",
    );
    assert_eq!(cause(&reordered)["kind"], "edit");
    assert_eq!(
        cause(&rewritten(r#"{"a":1,"b":2}"#, "a: 1\nb: 2\n"))["kind"],
        "edit"
    );

    let json = rewritten(r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#);
    assert!(!is_folded(&json));
    assert_says(
        cause(&json),
        &["equivalent", "possible", "unless a program depends"],
    );
}

#[test]
fn a_respelled_boot_script_still_restarts_its_machine() {
    let report = edited(
        "aws_instance",
        "user_data",
        json!("#!/bin/sh\nserve"),
        json!("#!/bin/sh\nserve\n"),
    );
    assert_eq!(risk_kinds(&report["changes"][0]), ["downtime"]);
}

#[test]
fn a_short_name_stands_only_for_an_id_in_the_objects_own_account_and_region() {
    let widened = |id: &str| edited("aws_sns_topic", "key", json!("alias/mail"), json!(id));
    assert!(is_folded(&widened(
        "arn:aws:kms:eu-north-1:101010101010:alias/mail"
    )));
    for foreign in [
        "arn:aws:kms:eu-north-1:202020202020:alias/mail",
        "arn:aws:kms:us-west-1:101010101010:alias/mail",
    ] {
        assert_eq!(cause(&widened(foreign))["kind"], "edit", "{foreign}");
    }

    let in_project = |own: Value| {
        let object = |network| json!({"id": own, "network": network});
        report(plan([update(
            "google_x.a",
            object("core"),
            object("projects/hub/global/networks/core"),
        )]))
    };
    assert!(is_folded(&in_project(json!("projects/hub/global/x/a"))));
    assert_eq!(
        cause(&in_project(json!("projects/spoke/global/x/a")))["kind"],
        "edit"
    );
    let unplaced = in_project(json!("a"));
    assert!(!is_folded(&unplaced));
    assert_says(
        cause(&unplaced),
        &["unless the full id is in another account"],
    );
}

#[test]
fn a_refresh_only_plan_is_rated_by_what_it_finds_gone() {
    let refreshed = |kind: &str| {
        report(format!(
            "Note: Objects have changed outside of Terraform\n\n  # {kind}.a has been deleted\n  \
             - resource \"{kind}\" \"a\" {{\n      - id = \"a\" -> null\n    }}\n\n\
             This is a refresh-only plan, so Terraform will not take any actions to undo\nthese.\n"
        ))["verdict"]
            .clone()
    };
    assert_says(
        &refreshed("aws_dynamodb_table"),
        &["high", "finds `aws_dynamodb_table.a` deleted"],
    );
    assert_eq!(refreshed("acme_widget")["severity"], "medium");
    assert_eq!(refreshed("null_resource")["severity"], "low");
}
