//! `create_before_destroy` is offered only where it can work, and reported where it cannot.

use serde_json::{Value, json};

use crate::support::{assert_says, change, fix_codes, plan, replace, report, risk_kinds};

/// `forcing` goes from `"a"` to `"b"`, and `kept` stays.
fn replaced(address: &str, actions: &[&str], forcing: &str, kept: Value) -> Value {
    let (mut before, mut after) = (kept.clone(), kept);
    (before[forcing], after[forcing]) = ("a".into(), "b".into());
    replace(address, actions, forcing, before, after)
}

fn offers(report: &Value, address: &str) -> bool {
    let codes = fix_codes(report, address);
    codes
        .iter()
        .any(|code| code.contains("create_before_destroy = true"))
}

fn is_offered(address: &str, forcing: &str, kept: Value) -> bool {
    offers(
        &report(plan([replaced(
            address,
            &["delete", "create"],
            forcing,
            kept,
        )])),
        address,
    )
}

fn collides(address: &str, forcing: &str, kept: Value) -> bool {
    let report = report(plan([replaced(
        address,
        &["create", "delete"],
        forcing,
        kept,
    )]));
    risk_kinds(change(&report, address)).contains(&"apply-failure")
}

#[test]
fn what_the_old_object_holds_rules_out_creating_first() {
    for (address, forcing, kept) in [
        (
            "aws_nat_gateway.egress",
            "subnet_id",
            json!({"allocation_id": "eipalloc-77"}),
        ),
        (
            "aws_instance.mail",
            "ami",
            json!({"private_ip": "10.9.0.25"}),
        ),
        (
            "aws_lambda_function.resize",
            "package_type",
            json!({"function_name": "resize"}),
        ),
        (
            "azurerm_linux_virtual_machine.mail",
            "name",
            json!({"network_interface_ids": ["nic-4"]}),
        ),
        (
            "google_compute_instance.mail",
            "name",
            json!({"network_interface": [{"access_config": [{"nat_ip": "192.0.2.8"}]}]}),
        ),
        (
            "kubernetes_service_v1.mail",
            "wait",
            json!({"metadata": [{"name": "mail"}]}),
        ),
    ] {
        assert!(!is_offered(address, forcing, kept.clone()), "{address}");
        assert!(collides(address, forcing, kept), "{address}");
        assert!(is_offered(address, forcing, json!({})), "{address}");
        assert!(!collides(address, forcing, json!({})), "{address}");
    }
}

#[test]
fn a_type_that_is_not_known_is_not_told_to_create_first() {
    assert!(!is_offered("acme_gateway.edge", "size", json!({})));
}

#[test]
fn a_value_that_the_text_hides_may_be_held() {
    let text = |signs: &str| {
        report(format!(
            "  # aws_nat_gateway.egress must be replaced\n{signs} resource \"aws_nat_gateway\" \"egress\" {{\n      \
             ~ subnet_id = \"subnet-1\" -> \"subnet-2\" # forces replacement\n        \
             # (3 unchanged attributes hidden)\n    }}\n"
        ))
    };
    assert!(!offers(&text("-/+"), "aws_nat_gateway.egress"));
    assert_says(
        &text("+/-")["changes"][0]["risks"],
        &["`allocation_id` if it is set", "possible"],
    );
}

#[test]
fn the_setting_must_also_suit_the_siblings_and_the_dependencies() {
    let order = ["delete", "create"];
    let free = || replaced("aws_instance.pool[0]", &order, "ami", json!({}));
    let fixed = replaced(
        "aws_instance.pool[1]",
        &order,
        "ami",
        json!({"private_ip": "10.9.0.7"}),
    );
    assert!(!offers(
        &report(plan([free(), fixed])),
        "aws_instance.pool[0]"
    ));

    let key = replaced(
        "aws_key_pair.ops",
        &order,
        "public_key",
        json!({"key_name": "ops"}),
    );
    let mut plan = plan([free(), key]);
    assert!(offers(&report(&plan), "aws_instance.pool[0]"));
    let uses = json!({"key_name": {"references": ["aws_key_pair.ops.key_name"]}});
    let pool =
        json!({"mode": "managed", "type": "aws_instance", "name": "pool", "expressions": uses});
    plan["configuration"] = json!({"root_module": {"resources": [pool]}});
    let report = report(&plan);
    assert!(!offers(&report, "aws_instance.pool[0]"));
    assert_says(
        &change(&report, "aws_instance.pool[0]")["risks"],
        &["spreads to `aws_key_pair.ops`"],
    );
}

#[test]
fn a_name_is_free_in_another_scope() {
    assert!(!collides(
        "aws_sqs_queue.mail",
        "region",
        json!({"name": "mail"})
    ));
    assert!(collides(
        "aws_sqs_queue.mail",
        "fifo_queue",
        json!({"name": "mail"})
    ));
    assert!(collides(
        "aws_s3_bucket.mail",
        "region",
        json!({"bucket": "mail"})
    ));
    assert!(!collides(
        "azurerm_storage_table.mail",
        "storage_account_id",
        json!({"name": "mail"})
    ));
    // The facts do not have this parent, and the object has none of those that they do.
    assert!(!collides(
        "azurerm_dns_a_record.mail",
        "dns_zone_id",
        json!({"name": "mail"})
    ));
}
