//! A move the safe way is never an exposure, and the same move the other way is never missed.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{assert_says, items, plan, report, risk_kinds, seeded, update};

fn exposes(address: &str, before: &Value, after: &Value) -> bool {
    let report = report(plan([update(address, before.clone(), after.clone())]));
    items(&report["changes"])
        .iter()
        .any(|change| risk_kinds(change).contains(&"exposure"))
}

/// A network, and one inside it.
fn nested_ranges() -> impl Strategy<Value = [String; 2]> {
    (any::<u128>(), 0..=32u32, 0..=32u32, any::<bool>()).prop_map(|(bits, a, b, is_v6)| {
        [a.min(b), a.max(b)].map(|prefix| match is_v6 {
            true => format!("{}/{}", std::net::Ipv6Addr::from_bits(bits), prefix * 4),
            false => format!("{}/{prefix}", std::net::Ipv4Addr::from_bits(bits as u32)),
        })
    })
}

#[test]
fn a_narrower_network_rule_is_no_exposure_and_a_wider_one_is() {
    let ports = any::<[u16; 4]>().prop_map(|mut ports| {
        ports.sort_unstable();
        ports
    });
    seeded(150, (nested_ranges(), ports), |(ranges, ports)| {
        let sides = [
            (&ranges[0], ports[0], ports[3]),
            (&ranges[1], ports[1], ports[2]),
        ];
        type Shape = fn(&str, u16, u16) -> Value;
        let shapes: [(&str, Shape); 3] = [
            (
                "aws_security_group.a",
                |range, from, to| json!({"ingress": [{"cidr_blocks": [range], "protocol": "tcp", "from_port": from, "to_port": to}]}),
            ),
            (
                "google_compute_firewall.a",
                |range, from, to| json!({"source_ranges": [range], "allow": [{"protocol": "tcp", "ports": [format!("{from}-{to}")]}]}),
            ),
            (
                "azurerm_network_security_rule.a",
                |range, from, to| json!({"direction": "Inbound", "access": "Allow", "protocol": "Tcp", "source_address_prefix": range, "destination_port_range": format!("{from}-{to}")}),
            ),
        ];
        for (address, shape) in shapes {
            let [wide, narrow] = sides.map(|(range, from, to)| shape(range, from, to));
            prop_assert!(!exposes(address, &wide, &narrow), "{address}");
            prop_assert!(exposes(address, &narrow, &wide), "{address}");
        }
        Ok(())
    });
}

#[test]
fn a_narrower_policy_is_no_exposure() {
    const STEPS: [&[&str]; 4] = [
        &[
            "*",
            "arn:aws:iam::111122223333:root",
            "arn:aws:iam::111122223333:role/a",
        ],
        &["*", "s3:*", "s3:Put*", "s3:PutObject"],
        &[
            "*",
            "arn:aws:s3:::a*",
            "arn:aws:s3:::a/*",
            "arn:aws:s3:::a/b",
        ],
        &["", "*", "repo:a/*", "repo:a/b"],
    ];
    let steps = prop::collection::vec(prop::array::uniform4((0..4usize, 0..4usize)), 1..4);
    seeded(200, (steps, any::<bool>()), |(statements, drops_one)| {
        let document = |pick: fn(usize, usize) -> usize, skipped: usize| {
            let statement = |steps: &[(usize, usize); 4]| {
                let [who, what, on, subject] = [0, 1, 2, 3].map(|field| {
                    STEPS[field][pick(steps[field].0, steps[field].1).min(STEPS[field].len() - 1)]
                });
                let mut statement = json!({"Effect": "Allow", "Principal": {"AWS": who}, "Action": what, "Resource": on});
                if !subject.is_empty() {
                    statement["Condition"] = json!({"StringLike": {"ci:sub": subject}});
                }
                statement
            };
            let all = Vec::from_iter(statements.iter().skip(skipped).map(statement));
            json!({"policy": json!({"Statement": all}).to_string()})
        };
        let (wide, narrow) = (
            document(usize::min, 0),
            document(usize::max, drops_one.into()),
        );
        prop_assert!(
            !exposes("aws_s3_bucket_policy.a", &wide, &narrow),
            "{wide} {narrow}"
        );
        Ok(())
    });
}

#[test]
fn a_longer_time_or_a_safer_step_is_no_risk() {
    seeded(
        60,
        (1..4000u32, 1..4000u32, 0..4usize, 0..4usize),
        |(a, b, x, y)| {
            let side = |days: u32, step: usize| {
                let tls = ["TLS1_0", "TLS1_1", "TLS1_2", "TLS1_3"][step];
                json!({"retention_days": days, "backup_retention": format!("P{days}D"), "min_tls_version": tls})
            };
            let (worse, better) = (side(a.min(b), x.min(y)), side(a.max(b), x.max(y)));
            let report = report(plan([update("acme_store.a", worse, better)]));
            prop_assert_eq!(risk_kinds(&report["changes"][0]), [""; 0]);
            Ok(())
        },
    );
}

#[test]
fn no_known_risk_is_said_only_of_what_was_judged() {
    let headline =
        |before, after| report(plan([update("aws_sqs_queue.a", before, after)]))["verdict"].clone();
    assert_says(
        &headline(json!({"description": "a"}), json!({"description": "b"})),
        &["no known risk"],
    );
    assert_says(
        &headline(json!({"colour": "a"}), json!({"colour": "b"})),
        &["has not judged `colour`"],
    );
}

#[test]
fn a_policy_that_is_not_known_until_the_apply_is_not_low() {
    let mut change = update(
        "aws_iam_policy.a",
        json!({"policy": r#"{"Statement":[]}"#}),
        json!({}),
    );
    change["change"]["after_unknown"] = json!({"policy": true});
    let report = report(plan([change]));
    assert_eq!(report["verdict"]["severity"], "medium");
    assert_says(&report["verdict"], &["cannot be told until the apply"]);
}

#[test]
fn what_a_sensitive_rule_or_policy_holds_is_not_quoted() {
    let policy = |action| {
        json!({"Statement": [{"Effect": "Allow", "Action": action, "Resource": "otter"}]})
            .to_string()
    };
    let rule = |range| json!([{"cidr_blocks": [range], "protocol": "tcp", "from_port": 22, "to_port": 22}]);
    for (address, name, old, new) in [
        (
            "aws_iam_policy.a",
            "policy",
            json!(policy("a:B")),
            json!(policy("a:*")),
        ),
        (
            "aws_security_group.a",
            "ingress",
            rule("10.77.0.0/16"),
            rule("0.0.0.0/0"),
        ),
    ] {
        let mut change = update(address, json!({name: old}), json!({name: new}));
        change["change"]["after_sensitive"] = json!({name: true});
        change["change"]["before_sensitive"] = json!({name: true});
        let report = report(plan([change]));
        assert_eq!(risk_kinds(&report["changes"][0]), ["exposure"]);
        assert!(
            !report.to_string().contains("otter") && !report.to_string().contains("10.77"),
            "{report}"
        );
    }
}

#[test]
fn these_moves_are_told_from_their_look_alikes() {
    let source = |range| {
        let condition = json!({"IpAddress": {"aws:SourceIp": range}});
        let statement = json!({"Effect": "Allow", "Action": "s3:GetObject", "Principal": "*", "Condition": condition});
        json!({"policy": json!({"Statement": [statement]}).to_string()})
    };
    let tls = |name| json!({"ssl_policy": format!("ELBSecurityPolicy-{name}")});
    let span = |end| json!({"start_ip_address": end, "end_ip_address": end});
    let from = |range| json!({"rule": [{"source_ips": [range]}]});
    let action = |word| json!({"rule_action": word});
    for (address, safe, open) in [
        (
            "aws_s3_bucket_policy.a",
            source("1.2.3.0/24"),
            source("0.0.0.0/0"),
        ),
        (
            "aws_lb_listener.a",
            tls("TLS13-1-2-2021-06"),
            tls("2016-08"),
        ),
        ("aws_network_acl_rule.a", action("deny"), action("allow")),
        (
            "azurerm_mssql_firewall_rule.a",
            span("10.0.0.1"),
            span("0.0.0.0"),
        ),
        ("unheard_of.a", from("1.2.3.4/32"), from("0.0.0.0/0")),
    ] {
        assert!(exposes(address, &safe, &open), "{address}");
        assert!(!exposes(address, &open, &safe), "{address}");
    }
}

#[test]
fn an_applications_own_variable_is_not_judged_by_its_name() {
    let with = |value| json!({"environment": [{"variables": {"AUDIT_LOG": value}}]});
    let report = report(plan([update(
        "aws_lambda_function.a",
        with("true"),
        with("false"),
    )]));
    assert!(risk_kinds(&report["changes"][0]).is_empty());
    assert_eq!(items(&report["changes"][0]["not_judged"]).len(), 1);
}

#[test]
fn a_permission_that_goes_from_one_list_is_lost_though_another_list_has_its_name() {
    let with = |secrets: &[&str]| json!({"object_id": "a", "key_permissions": ["Get"], "secret_permissions": secrets});
    let address = "azurerm_key_vault_access_policy.a";
    let report = report(plan([update(address, with(&["Get"]), with(&[]))]));
    assert_eq!(risk_kinds(&report["changes"][0]), ["access-loss"]);
}
