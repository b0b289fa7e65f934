//! What plan JSON can hold, beyond what the corpus labels.

use serde_json::{Value, json};

use crate::support::{
    assert_says, change, delete, entry, fixture, items, plan, report, report_of, texts,
};

fn corpus_plan(case: &str) -> Value {
    serde_json::from_slice(&fixture(&format!("{case}/plan.json"))).unwrap()
}

#[test]
fn numbers_are_compared_and_shown_exactly() {
    let report = report_of("core/heredoc-and-json", &["plan.json"]);
    assert_says(
        &change(&report, "terraform_data.quota")["diff"][0],
        &[
            "123456789012345678901234567890",
            "123456789012345678901234567891",
        ],
    );
    assert_says(
        &change(&report, "terraform_data.sequence")["diff"][0],
        &["9007199254740992", "9007199254740993"],
    );
}

#[test]
fn moves_imports_and_forgets_are_counted_and_marked() {
    let report = report_of("core/import-and-forget", &["plan.json"]);
    assert_eq!(
        [&report["summary"]["import"], &report["summary"]["forget"]],
        [3, 1]
    );
    assert_eq!(change(&report, "random_id.suffix")["imported"], true);
    let report = report_of("core/moved-blocks", &["plan.json"]);
    assert_eq!(
        change(&report, "random_pet.database")["moved_from"],
        "random_pet.db"
    );
    assert_says(
        &change(&report, "random_uuid.typo")["cause"],
        &["does not declare"],
    );
}

#[test]
fn outputs_checks_actions_and_drift_each_have_a_place() {
    let report = report_of("core/outputs-and-checks", &["plan.json"]);
    let outputs: Vec<_> = items(&report["outputs"])
        .iter()
        .map(|output| format!("{} {}", output["action"], output["name"]))
        .collect();
    assert_eq!(
        outputs,
        [
            r#""create" "names""#,
            r#""delete" "old_name""#,
            r#""update" "replicas""#
        ]
    );
    assert_says(
        &report["notices"],
        &["check.redundant", "At least two replicas"],
    );
    assert_says(&report["verdict"], &["1 check failed"]);
    assert_says(
        &report_of("core/actions", &["plan.json"])["notices"],
        &["action.local_command.announce"],
    );
    let refresh = report_of("core/refresh-only", &["plan.json"]);
    assert_eq!(refresh["drift"][0]["matters"], true);
    assert_says(&refresh["verdict"], &["only refreshes"]);
}

#[test]
fn drift_matters_only_where_the_plan_reverts_it() {
    let mattering = |case| {
        items(&report_of(case, &["plan.json"])["drift"])
            .iter()
            .filter(|drift| drift["matters"] == true)
            .count()
    };
    assert_eq!(
        [
            mattering("aws/provider-upgrade-5-to-6"),
            mattering("aws/benign-tag-edits"),
            mattering("aws/tag-drift")
        ],
        [0, 0, 1]
    );
}

#[test]
fn several_documents_give_one_verdict_with_a_name_for_each() {
    let report = report_of("core/terragrunt-units", &["plan.json"]);
    assert_eq!(items(&report["inputs"]).len(), 3);
    assert_eq!(change(&report, "random_id.network")["unit"], "plan 1");
    assert_eq!(change(&report, "terraform_data.service")["unit"], "plan 2");
}

#[test]
fn an_unfamiliar_action_is_a_warning_and_never_harmless() {
    let report = report(plan([
        entry("a_b.c", &["archive"], json!({}), json!({}), Value::Null),
        delete("null_resource.d", json!({})),
    ]));
    assert_eq!(
        [
            &report["changes"][0]["action"],
            &report["changes"][1]["action"]
        ],
        ["unknown", "delete"]
    );
    assert_eq!(report["verdict"]["complete"], false);
    assert_eq!(report["verdict"]["severity"], "high");
    assert_says(&report["warnings"], &["`archive`"]);
}

#[test]
fn an_unfamiliar_field_or_reason_is_a_warning_and_the_rest_is_read() {
    for pointer in ["", "/resource_changes/0", "/resource_changes/0/change"] {
        let mut plan = corpus_plan("aws/dynamodb-hash-key");
        plan.pointer_mut(pointer).unwrap()["novelty"] = json!([1]);
        let report = report(plan);
        assert_says(&report["warnings"], &["`novelty`"]);
        assert_eq!(
            [
                &report["verdict"]["complete"],
                &report["verdict"]["severity"]
            ],
            [&json!(false), &json!("critical")]
        );
    }
    let mut plan = corpus_plan("aws/dynamodb-hash-key");
    plan["resource_changes"][0]["action_reason"] = json!("replace_on_tuesdays");
    assert_says(&report(plan)["warnings"], &["replace_on_tuesdays"]);
}

#[test]
fn a_targeted_plan_shows_even_where_the_format_does_not_say_so() {
    let mut targeted = corpus_plan("core/targeted");
    targeted.as_object_mut().unwrap().remove("complete");
    assert_says(&report(targeted)["warnings"], &["-target"]);
    assert_eq!(
        report_of("core/opentofu", &["plan.json"])["verdict"]["complete"],
        true
    );
}

#[test]
fn deferred_resources_make_the_plan_incomplete() {
    let mut deferring = plan([]);
    deferring["deferred_changes"] = json!([{"reason": "instance_count_unknown", "resource_change": delete("a_b.c[*]", json!({}))}]);
    let report = report(deferring);
    assert_says(&report["warnings"], &["a_b.c[*]", "instance_count_unknown"]);
    assert!(
        !report["verdict"]["headline"]
            .as_str()
            .unwrap()
            .starts_with("No changes")
    );
}

#[test]
fn a_replacement_that_forgets_the_old_object_destroys_nothing() {
    for actions in [["create", "forget"], ["forget", "create"]] {
        let more = json!({"replace_paths": [["size"]]});
        let report = report(plan([entry(
            "aws_ebs_volume.a",
            &actions,
            json!({"size": 1}),
            json!({"size": 2}),
            more,
        )]));
        assert_eq!(
            [&report["summary"]["add"], &report["summary"]["destroy"]],
            [1, 0]
        );
        assert_eq!(report["changes"][0]["risks"], json!([]));
    }
}

#[test]
fn a_replace_path_may_step_into_a_set_by_value() {
    let more = json!({"replace_paths": [["disk", {"size": 1}]]});
    let report = report(plan([entry(
        "a_b.c",
        &["delete", "create"],
        json!({"disk": [{"size": 1}]}),
        json!({"disk": [{"size": 2}]}),
        more,
    )]));
    assert_eq!(texts(&report["changes"][0]["forced_by"]), ["disk"]);
    assert_eq!(report["changes"][0]["diff"][0]["forces"], true);
}

#[test]
fn destroying_a_type_that_is_not_known_is_not_called_safe() {
    let report = report(plan([delete("acme_widget.a", json!({"id": "1"}))]));
    assert_eq!(report["verdict"]["severity"], "medium");
    assert_says(&report["verdict"], &["does not know"]);
}
