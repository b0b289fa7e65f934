//! A fix writes a value where it is set, and never into lines that another instance shares.

use serde_json::{Value, json};

use crate::support::{assert_says, change, entry, fix_codes, plan, replace, report, update};

const STREAM: &str = "aws_kinesis_stream";

fn refers(references: &[&str]) -> Value {
    json!({"references": references})
}

fn constant(value: impl Into<Value>) -> Value {
    json!({"constant_value": value.into()})
}

fn block(kind: &str, expressions: Value) -> Value {
    json!({"mode": "managed", "type": kind, "name": "this", "expressions": expressions})
}

/// A call of a module with one stream, whose name is the variable `label`.
fn call(source: &str, label: Value) -> Value {
    let stream = block(STREAM, json!({"name": refers(&["var.label"])}));
    json!({"source": source, "expressions": {"label": label}, "module": {"resources": [stream]}})
}

fn renamed(address: &str, old: &str, new: &str) -> Value {
    replace(
        address,
        &["delete", "create"],
        "name",
        json!({"name": old}),
        json!({"name": new}),
    )
}

fn untouched(address: &str, values: Value) -> Value {
    entry(address, &["no-op"], values.clone(), values, Value::Null)
}

fn configured(changes: Vec<Value>, mut root: Value, variables: Value) -> Value {
    let mut plan = plan(changes);
    for (name, value) in variables.as_object().unwrap() {
        root["variables"][name] = json!({});
        plan["variables"][name] = json!({"value": value});
    }
    plan["configuration"] = json!({"root_module": root});
    plan
}

/// The plan's first change takes back drift.
fn drifted(mut plan: Value) -> Value {
    let first = &plan["resource_changes"][0];
    let (saved, live) = (
        first["change"]["after"].clone(),
        first["change"]["before"].clone(),
    );
    plan["resource_drift"] = json!([update(first["address"].as_str().unwrap(), saved, live)]);
    plan
}

#[test]
fn a_modules_variable_is_set_in_its_call_even_if_the_module_is_called_twice() {
    let (clicks, views) = (
        "module.clicks.aws_kinesis_stream.this",
        "module.views.aws_kinesis_stream.this",
    );
    let root = json!({"module_calls": {
        "clicks": call("./stream", constant("taps")),
        "views": call("./stream", constant("views")),
    }});
    let changes = vec![
        renamed(clicks, "clicks", "taps"),
        untouched(views, json!({"name": "views"})),
    ];
    let report = report(configured(changes, root, json!({})));
    assert_eq!(
        fix_codes(&report, clicks)[0],
        r#"module "clicks" { # ... label = "clicks" }"#
    );
    assert_says(
        &change(&report, clicks)["fixes"][1]["cost"],
        &["It also applies to", views],
    );
}

#[test]
fn a_value_is_followed_through_a_nested_call_and_the_text_around_it() {
    let address = "module.site.module.feed.aws_kinesis_stream.this";
    let inner = json!({"module_calls": {"feed": call("../stream", refers(&["var.town"]))}});
    let site =
        json!({"source": "./site", "expressions": {"town": constant("bergen")}, "module": inner});
    let changes = vec![renamed(address, "feed-oslo-1", "feed-bergen-1")];
    let report = report(configured(
        changes,
        json!({"module_calls": {"site": site}}),
        json!({}),
    ));
    assert_eq!(
        fix_codes(&report, address)[0],
        r#"module "site" { # ... town = "oslo" }"#
    );
}

#[test]
fn one_instance_of_a_call_gets_its_own_entry_of_the_variable() {
    let address = r#"module.feed["north"].aws_kinesis_stream.this"#;
    let mut feed = call("./stream", refers(&["each.value.label", "each.value"]));
    feed["for_each_expression"] = refers(&["var.feeds"]);
    let changes = vec![
        renamed(address, "arctic", "polar"),
        untouched(
            r#"module.feed["south"].aws_kinesis_stream.this"#,
            json!({"name": "cape"}),
        ),
    ];
    let feeds = json!({"feeds": {"north": {"label": "polar"}, "south": {"label": "cape"}}});
    let report = report(configured(
        changes,
        json!({"module_calls": {"feed": feed}}),
        feeds,
    ));
    let code = &fix_codes(&report, address)[0];
    assert!(
        code.ends_with(r#"feeds = { # ... north = { # ... label = "arctic" } }"#),
        "{code}"
    );
}

#[test]
fn a_call_whose_value_is_not_shown_gets_advice_and_the_module_no_literal() {
    let address = "module.clicks.aws_kinesis_stream.this";
    let root = json!({"module_calls": {"clicks": call("./stream", refers(&["local.label"]))}});
    let report = report(configured(
        vec![renamed(address, "clicks", "taps")],
        root,
        json!({}),
    ));
    let code = &fix_codes(&report, address)[0];
    assert!(
        code.starts_with(r#"module "clicks" { # ... # Change label"#) && !code.contains('='),
        "{code}"
    );
    assert_says(
        &change(&report, address)["fixes"][0]["cost"],
        &["Set `name` to `\"clicks\"`"],
    );
}

fn shards(address: &str) -> Value {
    update(
        address,
        json!({"max_record_size_in_kib": 8}),
        json!({"max_record_size_in_kib": 2}),
    )
}

#[test]
fn a_counted_block_gets_a_value_for_one_index_only() {
    let address = "aws_kinesis_stream.this[1]";
    let root =
        json!({"resources": [block(STREAM, json!({"max_record_size_in_kib": constant(2)}))]});
    let changes = vec![
        shards(address),
        untouched(
            "aws_kinesis_stream.this[0]",
            json!({"max_record_size_in_kib": 2}),
        ),
    ];
    let report = report(drifted(configured(changes, root, json!({}))));
    assert!(
        fix_codes(&report, address)[1]
            .contains("max_record_size_in_kib = count.index == 1 ? 8 : 2")
    );
}

#[test]
fn a_literal_in_a_module_that_is_called_twice_is_only_advice_that_names_the_other() {
    let (ours, theirs) = (
        "module.a.aws_kinesis_stream.this",
        "module.b.aws_kinesis_stream.this",
    );
    let module =
        json!({"resources": [block(STREAM, json!({"max_record_size_in_kib": constant(2)}))]});
    let root = json!({"module_calls": {
        "a": {"source": "./stream", "module": module},
        "b": {"source": "./other/../stream/", "module": module},
    }});
    let changes = vec![
        shards(ours),
        untouched(theirs, json!({"max_record_size_in_kib": 2})),
    ];
    let report = report(drifted(configured(changes, root, json!({}))));
    assert!(!fix_codes(&report, ours)[1].contains('='));
    assert_says(
        &change(&report, ours)["fixes"][1]["cost"],
        &["would also change", theirs],
    );
}

#[test]
fn a_variable_is_edited_unless_another_resource_reads_it() {
    let address = "aws_kinesis_stream.this";
    let stream = block(
        STREAM,
        json!({"max_record_size_in_kib": refers(&["var.width"])}),
    );
    let queue = block(
        "aws_sqs_queue",
        json!({"delay_seconds": refers(&["var.width"])}),
    );
    let with = |blocks: Value| {
        let changes = vec![
            shards(address),
            untouched("aws_sqs_queue.this", json!({"delay_seconds": 2})),
        ];
        report(drifted(configured(
            changes,
            json!({"resources": blocks}),
            json!({"width": 2}),
        )))
    };
    assert!(fix_codes(&with(json!([stream])), address)[1].ends_with("its default width = 8"));
    let shared = with(json!([stream, queue]));
    assert!(fix_codes(&shared, address)[1].ends_with("{ # ... max_record_size_in_kib = 8 }"));
    assert_says(
        &change(&shared, address)["fixes"][1]["cost"],
        &["`var.width` would also change `aws_sqs_queue.this`"],
    );
}

#[test]
fn a_sensitive_variable_is_never_written_out() {
    let address = "aws_kinesis_stream.this[0]";
    let mut stream = block(
        STREAM,
        json!({"name": refers(&["var.names", "count.index"])}),
    );
    stream["count_expression"] = refers(&["var.names"]);
    let names = json!({"names": ["taps", "quince-harbour-71"]});
    let mut plan = configured(
        vec![renamed(address, "clicks", "taps")],
        json!({"resources": [stream]}),
        names,
    );
    assert!(
        fix_codes(&report(&plan), address)[0]
            .ends_with(r#"names = ["clicks", "quince-harbour-71"]"#)
    );
    plan["configuration"]["root_module"]["variables"]["names"]["sensitive"] = true.into();
    assert!(!report(&plan).to_string().contains("quince"));
}

#[test]
fn a_setting_for_the_destroy_goes_to_the_call_too() {
    let address = "module.ledger.aws_db_instance.this";
    let uses = json!({"skip_final_snapshot": refers(&["var.skip"]), "final_snapshot_identifier": refers(&["var.last"])});
    let module = json!({"resources": [block("aws_db_instance", uses)], "variables": {"skip": {"default": true}, "last": {}}});
    let root = json!({"module_calls": {"ledger": {"source": "example/db/aws", "module": module}}});
    let database = |engine| json!({"engine": engine, "skip_final_snapshot": true});
    let changes = vec![replace(
        address,
        &["delete", "create"],
        "engine",
        database("mysql"),
        database("mariadb"),
    )];
    let codes = fix_codes(&report(configured(changes, root, json!({}))), address);
    let wanted = r#"module "ledger" { # ... skip = false last = "ledger-this-final" }"#;
    assert!(codes.iter().any(|code| code == wanted), "{codes:?}");
}

#[test]
fn without_a_configuration_only_a_lone_block_of_the_root_gets_a_literal() {
    let first_code = |address: &str| {
        fix_codes(&report(plan([renamed(address, "clicks", "taps")])), address).remove(0)
    };
    assert!(first_code("aws_kinesis_stream.this").contains(r#"name = "clicks""#));
    for shared in [
        "aws_kinesis_stream.this[0]",
        "module.a.aws_kinesis_stream.this",
    ] {
        assert!(!first_code(shared).contains('='), "{shared}");
    }
}

#[test]
fn a_paste_that_names_no_resource_gets_no_block_for_one() {
    let report = report("  ~ location = \"WestEurope\" -> \"westeurope\" # forces replacement\n");
    let codes = fix_codes(&report, "unnamed.resource");
    assert!(
        !codes.is_empty() && codes.iter().all(|code| !code.contains("unnamed")),
        "{codes:?}"
    );
}
