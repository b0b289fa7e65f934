//! Causes, risks and leads on plans made for one point each, with the near miss beside it.

use serde_json::{Value, json};
use whyplan_analysis::{Input, analyse};

use crate::support::{assert_says, change, delete, entry, items, plan, report, risk_kinds, update};

fn replace(address: &str, order: [&str; 2], before: Value, edit: Value) -> Value {
    let mut after = before.clone();
    after
        .as_object_mut()
        .unwrap()
        .extend(edit.as_object().unwrap().clone());
    let paths: Vec<[&String; 1]> = edit
        .as_object()
        .unwrap()
        .keys()
        .map(|name| [name])
        .collect();
    entry(
        address,
        &order,
        before,
        after,
        json!({"replace_paths": paths}),
    )
}

const DESTROY_FIRST: [&str; 2] = ["delete", "create"];
const CREATE_FIRST: [&str; 2] = ["create", "delete"];

fn only(entry: Value) -> Value {
    report(plan([entry]))["changes"][0].clone()
}

fn on_release(plan: &Value, provider: &str, version: &str) -> Value {
    let inputs = vec![
        Input::new(None, plan.to_string().into()),
        Input::provider_version(provider, version),
    ];
    serde_json::from_str::<Value>(&analyse(inputs).unwrap().to_json()).unwrap()["changes"][0]
        .clone()
}

#[test]
fn a_destroy_obeys_the_old_state() {
    let database =
        |old: Value, edit: Value| only(replace("aws_db_instance.a", DESTROY_FIRST, old, edit));
    assert_eq!(
        database(
            json!({"skip_final_snapshot": true}),
            json!({"skip_final_snapshot": false})
        )["severity"],
        "critical"
    );
    let saved = database(
        json!({"skip_final_snapshot": false, "final_snapshot_identifier": "x"}),
        json!({"engine": "b"}),
    );
    assert_eq!(
        (&saved["severity"], risk_kinds(&saved)),
        (&json!("high"), vec!["data-loss", "downtime"])
    );
    assert_says(
        &database(
            json!({"deletion_protection": true}),
            json!({"deletion_protection": false}),
        )["risks"],
        &["apply-failure", "too late"],
    );
    assert_eq!(
        only(delete("aws_s3_bucket.a", json!({"force_destroy": true})))["severity"],
        "critical"
    );
    assert_eq!(
        risk_kinds(&only(delete(
            "aws_s3_bucket.a",
            json!({"force_destroy": false})
        ))),
        ["data-loss", "apply-failure"]
    );
    assert_eq!(
        only(delete(
            "google_sql_database.a",
            json!({"deletion_policy": "ABANDON"})
        ))["risks"],
        json!([])
    );
    assert_says(
        &only(delete(
            "acme_thing.a",
            json!({"deletion_policy": "PREVENT"}),
        ))["risks"],
        &[r#"`"PREVENT"` in the state"#],
    );
}

#[test]
fn a_lost_database_outranks_a_placeholder_and_its_tags_are_no_risk() {
    let report = report(plan([
        replace(
            "null_resource.a",
            DESTROY_FIRST,
            json!({}),
            json!({"triggers": {"a": "1"}}),
        ),
        update(
            "aws_db_instance.tagged",
            json!({"tags": {"owner": "ann"}}),
            json!({"tags": {"owner": "bo"}}),
        ),
        delete("azurerm_mssql_database.lost", json!({"name": "a"})),
    ]));
    let stories: Vec<String> = items(&report["stories"])
        .iter()
        .map(|story| format!("{} {}", story["root"], story["severity"]).replace('"', ""))
        .collect();
    assert_eq!(
        stories[1..],
        ["null_resource.a low", "aws_db_instance.tagged none"]
    );
}

#[test]
fn a_container_takes_its_contents_with_it() {
    for address in [
        "azurerm_resource_group.a",
        "kubernetes_namespace_v1.a",
        "google_project.a",
    ] {
        assert!(
            risk_kinds(&only(delete(address, json!({})))).contains(&"data-loss"),
            "{address}"
        );
    }
}

#[test]
fn the_order_of_a_replacement_decides_between_a_gap_and_a_collision() {
    let risks = |order, edit| {
        risk_kinds(&only(replace(
            "aws_autoscaling_group.a",
            order,
            json!({"name": "a"}),
            edit,
        )))
        .join(" ")
    };
    assert!(risks(DESTROY_FIRST, json!({"context": "b"})).contains("downtime"));
    assert_eq!(
        risks(CREATE_FIRST, json!({"context": "b"})),
        "apply-failure"
    );
    assert_eq!(risks(CREATE_FIRST, json!({"name": "b"})), "");
}

#[test]
fn removing_an_allowance_loses_access_and_removing_a_denial_exposes() {
    let policy =
        |statements: Value| json!({"policy": json!({"Statement": statements}).to_string()});
    let (allow, deny) = (
        json!({"Effect": "Allow", "Action": ["a", "b"]}),
        json!({"Effect": "Deny", "Action": "c"}),
    );
    let risks = |after| {
        risk_kinds(&only(update(
            "aws_iam_policy.a",
            policy(json!([allow, deny])),
            policy(after),
        )))
        .join(" ")
    };
    assert_eq!(
        risks(json!([{"Effect": "Allow", "Action": ["a"]}, deny])),
        "access-loss"
    );
    assert_eq!(risks(json!([allow])), "exposure");
    assert_eq!(
        only(delete(
            "azurerm_network_security_rule.a",
            json!({"access": "Deny"})
        ))["risks"],
        json!([])
    );
}

#[test]
fn a_type_that_is_not_listed_gets_a_marked_guess_from_the_end_of_its_name() {
    let guessed = only(delete("acme_storage_bucket.a", json!({})));
    assert_eq!(
        [
            &guessed["unknown_type"],
            &guessed["risks"][0]["confidence"],
            &guessed["severity"]
        ],
        [&json!(true), &json!("possible"), &json!("high")]
    );
    assert_says(&guessed["risks"], &["a guess"]);
    assert!(
        !risk_kinds(&only(delete("acme_storage_bucket_label.a", json!({})))).contains(&"data-loss")
    );
}

#[test]
fn a_lead_is_never_the_cause_and_never_fires_on_a_release_with_the_fix() {
    let preference = |value| json!([{"certificate_transparency_logging_preference": value}]);
    let plan = plan([replace(
        "aws_acm_certificate.a",
        CREATE_FIRST,
        json!({"options": preference("ENABLED")}),
        json!({"options": preference("DISABLED")}),
    )]);
    let old = on_release(&plan, "aws", "4.23.0");
    assert_says(
        &old["versions"],
        &["aws 4.58.0", "update in place", "you have 4.23.0"],
    );
    assert_eq!(old["cause"]["kind"], "edit");
    assert!(
        !on_release(&plan, "aws", "4.58.0")
            .to_string()
            .contains("4.58.0")
    );
}

#[test]
fn two_owners_of_one_list_never_converge() {
    let group = || {
        update(
            "aws_security_group.a",
            json!({"id": "sg-1", "ingress": [{"from_port": 22}]}),
            json!({"id": "sg-1", "ingress": []}),
        )
    };
    let rule = |id| {
        entry(
            "aws_security_group_rule.b",
            &["no-op"],
            json!({"security_group_id": id}),
            json!({"security_group_id": id}),
            Value::Null,
        )
    };
    let contested = report(plan([group(), rule("sg-1")]))["changes"][0].clone();
    assert_says(&contested["cause"], &["drift", "aws_security_group_rule.b"]);
    assert!(risk_kinds(&contested).contains(&"second-apply"));
    assert_eq!(
        report(plan([group(), rule("sg-2")]))["changes"][0]["cause"]["kind"],
        "edit"
    );
}

#[test]
fn each_instance_follows_its_own_twin() {
    let keys = ["a", "b", "c"];
    let sources = keys.map(|key| {
        let more = json!({"after_unknown": {"id": true}, "replace_paths": [["size"]]});
        entry(
            &format!("x_source.s[\"{key}\"]"),
            &DESTROY_FIRST,
            json!({"id": "1", "size": 1}),
            json!({"size": 2}),
            more,
        )
    });
    let users = keys.map(|key| {
        entry(
            &format!("x_user.u[\"{key}\"]"),
            &["update"],
            json!({"from": "1"}),
            json!({}),
            json!({"after_unknown": {"from": true}}),
        )
    });
    let mut plan = plan(sources.into_iter().chain(users));
    plan["configuration"] = json!({"root_module": {"resources": [
        {"type": "x_user", "name": "u", "expressions": {"from": {"references": ["x_source.s", "each.key"]}}}
    ]}});
    let report = report(plan);
    for key in keys {
        assert_eq!(
            change(&report, &format!("x_user.u[\"{key}\"]"))["cause"]["root"],
            format!("x_source.s[\"{key}\"]")
        );
    }
}

#[test]
fn fifty_instances_with_one_change_are_one_story() {
    let instances = (0..50).map(|index| {
        update(
            &format!("aws_instance.a[{index}]"),
            json!({"instance_type": "a"}),
            json!({"instance_type": "b"}),
        )
    });
    let report = report(plan(instances));
    assert_eq!(items(&report["stories"]).len(), 1);
    assert_says(
        &report["stories"][0]["title"],
        &["`aws_instance.a[*]`", "and 46 more"],
    );
}

#[test]
fn a_rename_needs_the_same_object_and_a_group_gets_all_its_blocks() {
    let create = |address: &str, name| {
        entry(
            address,
            &["create"],
            Value::Null,
            json!({"name": name}),
            Value::Null,
        )
    };
    let old = |index, name| delete(&format!("a_b.q[{index}]"), json!({"name": name}));
    let report = report(plan([
        old(0, "y"),
        old(1, "x"),
        old(2, "gone"),
        create("a_b.q[\"x\"]", "x"),
        create("a_b.q[\"y\"]", "y"),
        create("a_b.q[\"z\"]", "z"),
    ]));
    let blocks = "moved {\n  from = a_b.q[0]\n  to   = a_b.q[\"y\"]\n}\n\nmoved {\n  from = a_b.q[1]\n  to   = a_b.q[\"x\"]\n}";
    assert_eq!(report["changes"][0]["fixes"][0]["code"], blocks);
    assert_eq!(
        [
            &change(&report, "a_b.q[2]")["cause"]["kind"],
            &change(&report, "a_b.q[\"z\"]")["cause"]["kind"]
        ],
        ["edit", "edit"]
    );
}

#[test]
fn counters_say_which_version_the_apply_makes() {
    for (address, counter, old) in [
        ("aws_mq_configuration.a", "latest_revision", json!(3)),
        ("helm_release.a", "metadata", json!([{"revision": 3}])),
    ] {
        let raised = entry(
            address,
            &["update"],
            json!({"data": "a", counter: old}),
            json!({"data": "b"}),
            json!({"after_unknown": {counter: true}}),
        );
        let follower = entry(
            "a_b.follower",
            &["update"],
            json!({"follows": 3}),
            json!({}),
            json!({"after_unknown": {"follows": true}}),
        );
        let mut plan = plan([raised, follower]);
        plan["configuration"] = json!({"root_module": {"resources": [{
            "mode": "managed",
            "type": "a_b",
            "name": "follower",
            "expressions": {"follows": {"references": [format!("{address}.{counter}"), address]}},
        }]}});
        let report = report(plan);
        let raised = change(&report, address);
        assert_eq!(
            [&raised["versions"][0]["kind"], &raised["versions"][0]["to"]],
            ["counter", "4"],
            "{address}"
        );
    }
    let flat = report(
        "~ aws_mq_configuration.a\n    data: \"a\" => \"b\"\n    latest_revision: \"3\" => \"0\"\n",
    );
    assert_says(
        &flat["changes"][0]["versions"],
        &["Nothing resets", "version `4`"],
    );
}

#[test]
fn documents_and_encoded_scripts_are_diffed_by_what_they_hold() {
    let yaml = |tag| json!({"values": format!("image:\n  tag: {tag}\nreplicas: 2\n")});
    let row = &only(update("a_b.c", yaml("v1.8"), yaml("v1.9")))["diff"][0];
    assert_eq!(
        [&row["path"], &row["decoded"], &row["after"]["changed"]],
        [
            &json!("values.image.tag"),
            &json!(["YAML"]),
            &json!([[4, 5]])
        ]
    );
    let script =
        |line| json!({"user_data": crate::support::gzip_base64(&format!("#!/bin/sh\n{line}\n"))});
    let row = &only(update("a_b.c", script("echo 1"), script("echo 2")))["diff"][0];
    assert_eq!(
        [&row["decoded"], &row["lines"][2]["line"]["text"]],
        [&json!(["base64", "gzip"]), &json!("echo 2")]
    );
}

#[test]
fn a_headline_counts_what_may_be_lost_apart_from_what_is() {
    let headline = |queues, buckets| {
        let queue = |index| delete(&format!("aws_sqs_queue.q{index}"), json!({"name": "q"}));
        let guarded = json!({"bucket": "b", "force_destroy": false});
        let bucket = |index| delete(&format!("aws_s3_bucket.b{index}"), guarded.clone());
        let changes = (0..queues).map(queue).chain((0..buckets).map(bucket));
        report(plan(changes))["verdict"]["headline"].clone()
    };
    let sure = "This plan destroys the data in `aws_sqs_queue.q0`";
    assert_eq!(headline(3, 0), format!("{sure} and 2 other resources."));
    assert_eq!(
        headline(1, 2),
        format!("{sure} and perhaps 2 other resources.")
    );
    assert_eq!(
        headline(2, 3),
        format!("{sure}, 1 other resource and perhaps 3 more.")
    );
    assert_eq!(
        headline(0, 2),
        "This plan may destroy the data in `aws_s3_bucket.b0` and 1 other resource."
    );
}
