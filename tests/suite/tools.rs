//! A fix is written for the tool and the release that made the plan.

use serde_json::{Value, json};

use crate::support::{delete, entry, fix_codes, plan, replace, report};

const OLD: &str = "aws_sqs_queue.mail";

fn made_by(tool: &str, release: Option<&str>, mut plan: Value) -> Value {
    plan["terraform_version"] = release.into();
    if tool == "tofu" {
        plan["resource_changes"][0]["provider_name"] = "registry.opentofu.org/hashicorp/aws".into();
    }
    report(plan)
}

#[test]
fn removed_has_the_form_of_the_release() {
    let (bare, whole) = (
        "removed { from = aws_sqs_queue.mail }",
        "removed { from = aws_sqs_queue.mail lifecycle { destroy = false } }",
    );
    for (tool, release, wanted) in [
        (
            "terraform",
            Some("1.6.6"),
            "terraform state rm aws_sqs_queue.mail",
        ),
        ("terraform", Some("1.7.0"), whole),
        ("terraform", None, whole),
        ("tofu", Some("1.6.3"), "tofu state rm aws_sqs_queue.mail"),
        ("tofu", Some("1.8.2"), bare),
        ("tofu", Some("1.10.0"), whole),
        ("tofu", None, "tofu state rm aws_sqs_queue.mail"),
    ] {
        let mut gone = delete(OLD, json!({"name": "mail"}));
        gone["action_reason"] = "delete_because_no_resource_config".into();
        assert_eq!(
            fix_codes(&made_by(tool, release, plan([gone])), OLD),
            [wanted],
            "{tool} {release:?}"
        );
    }
}

#[test]
fn moved_gives_way_to_a_command_where_the_release_lacks_it() {
    let new = "module.post.aws_sqs_queue.mail";
    for (tool, release, source, start) in [
        (
            "terraform",
            "0.15.5",
            "./post",
            "terraform state mv aws_sqs_queue.mail module.post",
        ),
        ("terraform", "1.1.0", "./post", "moved {"),
        (
            "terraform",
            "1.2.3",
            "example/post/aws",
            "terraform state mv",
        ),
        ("terraform", "1.3.0", "example/post/aws", "moved {"),
        ("tofu", "1.6.0", "example/post/aws", "moved {"),
    ] {
        let values = json!({"name": "mail"});
        let mut plan = plan([
            delete(OLD, values.clone()),
            entry(new, &["create"], Value::Null, values, Value::Null),
        ]);
        plan["configuration"] =
            json!({"root_module": {"module_calls": {"post": {"source": source, "module": {}}}}});
        let codes = fix_codes(&made_by(tool, Some(release), plan), OLD);
        assert!(codes[0].starts_with(start), "{release}: {codes:?}");
    }
}

#[test]
fn a_shifted_count_is_moved_by_commands_before_moved_exists() {
    let (first, second) = ("aws_sqs_queue.all[0]", "aws_sqs_queue.all[1]");
    let (early, late) = (json!({"name": "q-early"}), json!({"name": "q-late"}));
    let changes = [
        replace(first, &["delete", "create"], "name", early, late.clone()),
        delete(second, late),
    ];
    let codes = fix_codes(&made_by("terraform", Some("1.0.4"), plan(changes)), first);
    assert!(
        codes[0].ends_with(r#"toset(["late"]) name = "q-${each.key}" }"#),
        "{codes:?}"
    );
    assert!(
        codes[1]
            .ends_with(r#"terraform state mv 'aws_sqs_queue.all[1]' 'aws_sqs_queue.all["late"]'"#)
    );
}
