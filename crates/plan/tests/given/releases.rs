//! What only some releases of Terraform, OpenTofu and HCP Terraform write.

use whyplan_plan::{Action, Gap, Order, Plan, Reason, Tool};

use crate::support::{given, paste, refusal};

const KEEPS_OLD: Action = Action::Replace(Order::KeepOld);

fn plan(text: &str) -> Plan {
    let mut plans = given([paste(text)]).plans;
    assert_eq!(plans.len(), 1);
    plans.remove(0)
}

#[track_caller]
fn whole(text: &str) -> Plan {
    let plan = plan(text);
    assert_eq!(plan.gaps, []);
    plan
}

fn stream(action: &str, counts: &str, more: &str) -> String {
    [
        r#""type":"version","tofu":"1.12.0""#,
        &format!(
            r#""type":"planned_change","change":{{"resource":{{"addr":"a_b.c"}},"action":"{action}","reason":"tainted"}}"#
        ),
        &format!(r#""type":"change_summary","changes":{{"change":0,{counts}}}"#),
        more,
    ]
    .map(|fields| format!("{{\"@level\":\"info\",{fields}}}\n"))
    .concat()
}

#[test]
fn opentofu_forgets_and_then_creates() {
    let text = whole(
        "  # a_b.c is tainted, so it must be replaced - older instance will not be destroyed (lifecycle.destroy = false)\n\
         ./+ resource \"a_b\" \"c\" {\n    }\n\
         # a_b.d will be removed from the OpenTofu state but will not be destroyed \n\
         (because lifecycle.destroy = false is set in the configuration)\n\
         . resource \"a_b\" \"d\" {\n}\n\
         Plan: 1 to add, 0 to change, 0 to destroy, 2 to forget.",
    );
    let read = text.changes.iter();
    let read: Vec<_> = read.map(|change| (&change.action, change.reason)).collect();
    assert_eq!(
        read,
        [
            (&KEEPS_OLD, Some(Reason::Tainted)),
            (&Action::Forget, Some(Reason::DestroyTurnedOff))
        ]
    );
    let counts = r#""add":1,"remove":0,"forget":1"#;
    let streamed = whole(&stream("noop", counts, r#""type":"log""#));
    assert_eq!(streamed.changes[0].action, KEEPS_OLD);
}

#[test]
fn terraforms_stream_keeps_the_old_object_only_where_the_counts_agree() {
    let warning = r#""type":"diagnostic","diagnostic":{"severity":"warning","summary":"Some objects will no longer be managed by Terraform","detail":"These:\n - a_b.c\n"}"#;
    for (counts, action) in [
        (r#""add":0,"remove":0"#, KEEPS_OLD),
        (r#""add":1,"remove":0"#, KEEPS_OLD),
        (r#""add":1,"remove":1"#, Action::Replace(Order::NotStated)),
    ] {
        let plan = whole(&stream("replace", counts, warning));
        assert_eq!(plan.changes[0].action, action);
    }
}

#[test]
fn an_import_by_identity_has_json_below_its_header() {
    let plan = whole(
        "  # a_b.c will be updated in-place\n  # imported using resource identity: {\n  #   \"zone\": \"x\"\n  # }\n\
         ~ resource \"a_b\" \"c\" {\n      ~ size = 1 -> 2\n    }\n\
         Plan: 1 to import, 0 to add, 1 to change, 0 to destroy.",
    );
    assert!(plan.changes[0].import.is_some());
    assert_eq!(plan.changes[0].after.attribute("size").text(), Some("2"));
}

#[test]
fn an_action_that_was_asked_for_follows_the_summary() {
    let plan = whole(
        "Terraform will perform the following actions:\n\
         Plan: 0 to add, 0 to change, 0 to destroy. Actions: 1 to invoke.\n\
         # module.m.action.a_b.restart[0] will be invoked\n    action \"a_b\" \"restart\" {\n    }\n",
    );
    assert_eq!(
        plan.invocations[0].address,
        "module.m.action.a_b.restart[0]"
    );
}

#[test]
fn drift_with_no_address_has_its_parts() {
    let plan = whole(
        r#"{"format_version":"0.2","resource_changes":[],"resource_drift":[{"module_address":"module.m[0]",
        "mode":"managed","type":"a_b","name":"c","index":"x","change":{"actions":["delete"]}}]}"#,
    );
    assert_eq!(plan.drift[0].address.text, r#"module.m[0].a_b.c["x"]"#);
}

#[test]
fn a_data_source_is_not_destroyed() {
    let change = r#"{"address":"data.a_b.c","change":{"actions":["delete"],"before":{}}}"#;
    let json = format!(r#"{{"format_version":"0.1","resource_changes":[{change}]}}"#);
    assert!(whole(&json).changes.is_empty());
}

#[test]
fn a_block_with_no_change_shows_a_partial_plan_unless_it_may_have_no_instance() {
    let gaps = |action: &str, block: &str, more: &str| {
        plan(&format!(
            r#"{{"format_version":"1.2"{more},
            "resource_changes":[{{"address":"a_b.c[0]","change":{{"actions":["{action}"]}}}}],
            "configuration":{{"root_module":{{"resources":[{{"type":"a_b","name":"c"}}],
            "module_calls":{{"m":{{"module":{{"resources":[{{"type":"a_b","name":"d"{block}}}]}}}}}}}}}}}}"#
        ))
        .gaps
    };
    let unplanned = Gap::Unplanned(vec!["module.m.a_b.d".into()]);
    assert_eq!(gaps("create", "", ""), [unplanned]);
    assert_eq!(gaps("delete", "", ""), []);
    assert_eq!(gaps("create", "", r#","complete":true"#), []);
    for block in [
        r#","mode":"data""#,
        r#","count_expression":{"constant_value":0}"#,
        r#","expressions":{"e":{"references":["each.key"]}}"#,
    ] {
        assert_eq!(gaps("create", block, ""), [], "{block}");
    }
}

#[test]
fn json_of_a_late_release_with_no_applyable_is_opentofus() {
    for (release, fields, tool) in [
        (
            "1.10.2",
            r#","errored":false,"timestamp":"""#,
            Tool::OpenTofu,
        ),
        (
            "1.7.5",
            r#","errored":false,"timestamp":"""#,
            Tool::Terraform,
        ),
        ("1.10.2", "", Tool::Terraform),
    ] {
        let json = format!(
            r#"{{"format_version":"1.2","terraform_version":"{release}","planned_values":{{}}{fields}}}"#
        );
        assert_eq!(whole(&json).tool, tool, "{json}");
    }
}

#[test]
fn hcp_terraforms_redacted_plan_is_whole_and_its_bookmark_is_named() {
    let redacted = whole(
        r#"{"plan_format_version":"1.1","provider_schemas":{},"provider_format_version":"1.0",
        "resource_changes":[{"address":"a_b.c","change":{"actions":["delete"]}}]}"#,
    );
    assert_eq!(redacted.changes[0].action, Action::Delete);
    let bookmark = paste(r#"{"remote_plan_format":1,"run_id":"run-1","hostname":"h"}"#);
    assert!(refusal([bookmark]).contains("kept in HCP Terraform"));
}
