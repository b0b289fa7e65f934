//! `whyplan.toml`.

use crate::support::{NEWER, assert_holds, assert_refused, plan, run_configured};

#[test]
fn an_accepted_finding_passes_the_gate_and_stays_visible() {
    let config = r#"
        fail_on = ["high"]
        [[accept]]
        address = "aws_ebs_volume.scratch*"
        risk = "data-loss"
        reason = "Rebuilt nightly"
    "#;
    let scratch = plan("aws_ebs_volume.scratch", 2);
    for format in ["text", "markdown", "json"] {
        let outcome = run_configured("accept", config, &["--format", format], &scratch);
        assert_eq!(outcome.status, 0);
        assert_holds(&outcome.stdout, &["Rebuilt nightly", "accepts 2 findings"]);
        assert_holds(&outcome.stdout.to_lowercase(), &["critical"]);
    }
    let status = |config: &str, input: &str| run_configured("accept", config, &[], input).status;
    assert_eq!(status(config, &plan("aws_ebs_volume.orders", 1)), 1);
    assert_eq!(
        status(&config.replace("data-loss", "downtime"), &scratch),
        1
    );
}

#[test]
fn a_rule_passes_the_gate_only_for_its_own_finding() {
    let config = "fail_on = ['low']\n[[accept]]\nrule = 'tainted'\nreason = 'Agreed'";
    let status_where_it_is = |rule: &str| {
        let report = NEWER
            .replace("new-action", "update")
            .replace("new-notice", "warning")
            .replace(rule, "tainted");
        run_configured("rule", config, &[], &report).status
    };
    let (of_the_risk, of_the_cause) = ("later-price", "later-request");
    assert_eq!(status_where_it_is(of_the_risk), 0);
    assert_eq!(status_where_it_is(of_the_cause), 1);
}

#[test]
fn a_team_can_teach_a_type() {
    let config = "[facts.resource.acme_widget]\nnoun = 'ledger'\nholds = 'all its entries'";
    let text = run_configured("facts", config, &[], &plan("acme_widget.w", 1)).stdout;
    assert!(text.starts_with("CRITICAL"), "{text}");
    assert_holds(&text, &["this ledger and all its entries"]);
}

#[test]
fn a_mistyped_key_or_name_or_a_missing_reason_is_an_error() {
    let accept = |keys: &str| format!("[[accept]]\n{}", keys.replace(", ", "\n"));
    let defect = "[[facts.defect]]\nresources = ['a_b']\nattributes = ['c']\n\
                  explanation = 'Wrong.'\nsource = 'https://example.com/'\nlooks_like = 'drfit'";
    let cases: [(&str, &[&str]); 11] = [
        ("failon = []", &["failon"]),
        ("fail_on = ['hihg']", &["hihg"]),
        ("[facts.resource.a_b]\nhold = 'x'", &["hold"]),
        (defect, &["drfit"]),
        (&accept("address = 'a'"), &["reason"]),
        (&accept("address = 'a', reason = ' '"), &["empty reason"]),
        (
            &accept("address = 'a', reason = 'b', risks = []"),
            &["risks"],
        ),
        (
            &accept("address = 'a', reason = 'b', risk = 'los'"),
            &["`los`"],
        ),
        (&accept("reason = 'b', risk = 'data-loss'"), &["`address`"]),
        (
            &accept("reason = 'b', rule = 'taintd'"),
            &["no rule `taintd`", "Did you mean `tainted`?"],
        ),
        (
            &accept("reason = 'b', rule = 'data-loss'"),
            &["risk = \"data-loss\""],
        ),
    ];
    for (config, causes) in cases {
        let outcome = run_configured("mistyped", config, &[], &plan("a_b.c", 1));
        assert_refused(&outcome, causes);
    }
}

/// Never edit `stored-1.toml`: it stands for the files that users have kept.
#[test]
fn a_stored_configuration_with_every_key_still_works() {
    let outcome = run_configured(
        "stored",
        include_str!("../stored-1.toml"),
        &["--format", "markdown"],
        &plan("acme_ledger.old", 1),
    );
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_holds(
        &outcome.stdout,
        &["https://example.com/whyplan/#r=1.", "Migrated"],
    );
}
