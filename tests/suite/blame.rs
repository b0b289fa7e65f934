//! A cause is not laid on drift or on a neighbour that cannot have brought it about, and one cause
//! does not hide another.

use serde_json::{Value, json};

use crate::support::{assert_says, change, delete, entry, items, plan, report, update};

/// An object as the state had it, as the refresh found it, and as the plan wants it.
fn drifted(address: &str, [saved, live, planned]: [Value; 3]) -> Value {
    let mut plan = plan([update(address, live.clone(), planned)]);
    plan["resource_drift"] = json!([update(address, saved, live)]);
    report(plan)
}

fn cause(report: &Value) -> &Value {
    &report["changes"][0]["cause"]
}

#[test]
fn an_edited_or_removed_default_tag_is_no_drift() {
    let topic = |own: Value, all: Value| json!({"tags": own, "tags_all": all});
    let old = json!({"Squad": "owls"});
    for new in [json!({"Squad": "larks"}), json!({})] {
        let states = [
            topic(Value::Null, old.clone()),
            topic(old.clone(), old.clone()),
            topic(json!({}), new),
        ];
        let report = drifted("aws_sns_topic.a", states);
        assert_says(cause(&report), &["edit", "tags_all.Squad", "default tags"]);
        assert_eq!(report["changes"][0]["fixes"], json!([]));
    }
    let none = topic(json!({}), json!({}));
    let by_hand = drifted(
        "aws_sns_topic.a",
        [none.clone(), topic(old.clone(), old), none],
    );
    assert_eq!(cause(&by_hand)["kind"], "drift");
}

#[test]
fn only_an_element_that_came_from_outside_is_removed_as_drift() {
    let rule =
        |port: u16, note: Value| json!({"name": port.to_string(), "port": port, "peers": note});
    let rules = |rules: &[Value]| json!({"rule": rules});
    let (kept, gone) = (rule(443, json!([])), rule(25, json!([])));
    let removal = |saved: &[Value]| {
        let states = [
            rules(saved),
            rules(&[gone.clone(), kept.clone()]),
            rules(std::slice::from_ref(&kept)),
        ];
        cause(&drifted("acme_filter.a", states))["kind"].clone()
    };
    assert_eq!(
        removal(&[rule(25, Value::Null), rule(443, Value::Null)]),
        "edit"
    );
    assert_eq!(
        removal(&[rule(25, json!(["x"])), rule(443, Value::Null)]),
        "edit"
    );
    assert_eq!(removal(&[rule(443, Value::Null)]), "drift");
}

#[test]
fn null_that_reads_back_as_empty_is_no_change_outside() {
    let object = |list: Value, size: u8| json!({"list": list, "size": size});
    let report = drifted(
        "a_b.c",
        [
            object(Value::Null, 1),
            object(json!([]), 1),
            object(json!([]), 2),
        ],
    );
    assert_eq!(report["drift"], json!([]));
}

#[test]
fn an_update_with_an_edit_and_a_reverted_hot_fix_tells_both() {
    let function = |memory: u32, timeout: u32| json!({"memory_size": memory, "timeout": timeout});
    let report = drifted(
        "aws_lambda_function.a",
        [function(128, 3), function(128, 60), function(256, 3)],
    );
    assert_says(
        cause(&report),
        &["`timeout`", "outside Terraform", "an edit to `memory_size`"],
    );
    assert_says(&report["stories"], &["together with an edit"]);
    assert!(!report["verdict"].to_string().contains("No edit"));

    let database = |name: &str, note: &str| json!({"name": name, "note": note});
    let more = json!({"replace_paths": [["name"]]});
    let mut plan = plan([entry(
        "a_b.c",
        &["delete", "create"],
        database("x", "hot"),
        database("y", "cold"),
        more,
    )]);
    plan["resource_drift"] = json!([update("a_b.c", database("x", "cold"), database("x", "hot"))]);
    assert_says(
        cause(&crate::support::report(plan)),
        &["edit", "also undoes an outside change to `note`"],
    );
}

#[test]
fn drift_that_an_edit_overwrites_matters() {
    let sized = |size: u8| json!({"size": size});
    assert_eq!(
        drifted("a_b.c", [sized(2), sized(9), sized(3)])["drift"][0]["matters"],
        true
    );
}

/// A replacement because `attribute`, which was `old`, is not known.
fn waiting(address: &str, attribute: &str, old: &str, id: &str) -> Value {
    let more =
        json!({"after_unknown": {"id": true, attribute: true}, "replace_paths": [[attribute]]});
    entry(
        address,
        &["delete", "create"],
        json!({"id": id, attribute: old}),
        json!({}),
        more,
    )
}

#[test]
fn two_that_wait_for_the_same_value_do_not_follow_each_other() {
    let setting = |address| waiting(address, "queue_url", "https://q/mail", "https://q/mail");
    let siblings = report(plan([
        setting("acme_queue_policy.a"),
        setting("acme_queue_redrive.a"),
    ]));
    for sibling in items(&siblings["changes"]) {
        assert_eq!(sibling["cause"]["kind"], "unknown");
    }

    let queue = waiting("acme_queue.a", "name", "https://q/mail", "https://q/mail");
    let family = report(plan([setting("acme_queue_policy.a"), queue]));
    assert_eq!(cause(&family)["follows"], "acme_queue.a");
    assert_eq!(change(&family, "acme_queue.a")["cause"]["kind"], "unknown");
}

#[test]
fn an_unknown_value_comes_from_what_takes_a_destroyed_objects_place() {
    let user = waiting("acme_host.a", "pool_id", "pool-4711", "host-1");
    let old = delete(
        "acme_pool.old",
        json!({"id": "pool-4711", "tier": "gold", "size": 1}),
    );
    let new = |address, tier| {
        let more = json!({"after_unknown": {"id": true}});
        entry(
            address,
            &["create"],
            Value::Null,
            json!({"tier": tier, "size": 2}),
            more,
        )
    };
    let swapped = [
        user.clone(),
        old.clone(),
        new("acme_pool.b", "tin"),
        new("acme_pool.c", "gold"),
    ];
    assert_eq!(cause(&report(plan(swapped)))["follows"], "acme_pool.c");
    assert_eq!(cause(&report(plan([user, old])))["kind"], "unknown");
}

#[test]
fn a_refresh_line_gives_the_old_id_of_an_object_that_is_made_again() {
    let report = report(
        r#"acme_disk.d[0]: Refreshing state... [id=d-1001]
acme_disk.d[1]: Refreshing state... [id=d-2002]

  # acme_mount.m must be replaced
-/+ resource "acme_mount" "m" {
      ~ source = "d-2002" -> (known after apply) # forces replacement
    }

  # acme_disk.d[0] will be created
  + resource "acme_disk" "d" {
      + id = (known after apply)
    }

  # acme_disk.d[1] will be created
  + resource "acme_disk" "d" {
      + id = (known after apply)
    }

Plan: 3 to add, 0 to change, 1 to destroy.
"#,
    );
    assert_eq!(cause(&report)["follows"], "acme_disk.d[1]");
}
