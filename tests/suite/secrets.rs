//! No secret reaches the report, wherever the plan keeps it and however a copy is written.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{assert_says, delete, entry, gzip_base64, plan, report, seeded, update};

const SECRET: &str = "Tundra7Walrus41";

/// Also looks inside any base64 that the report shows.
#[track_caller]
fn assert_hidden(report: &Value, secret: &str) {
    let text = report.to_string();
    assert!(!text.contains(secret), "{secret} is in {text}");
    assert!(
        !text.contains("H4sI"),
        "gzip data is shown undecoded in {text}"
    );
    for run in text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/=".contains(letter))
    {
        let decoded = STANDARD.decode(run).unwrap_or_default();
        assert!(
            !String::from_utf8_lossy(&decoded).contains(secret),
            "{secret} is in {run}"
        );
    }
}

/// A plan that shows `copy` unmarked, in a create, an update, a delete and an output.
fn showing(copy: &str) -> Value {
    let mut plan = plan([
        entry(
            "a_b.new",
            &["create"],
            Value::Null,
            json!({"note": copy, "deep": [{"note": copy}]}),
            Value::Null,
        ),
        update(
            "a_b.changed",
            json!({"note": "none"}),
            json!({"note": copy}),
        ),
        delete("a_b.gone", json!({"note": copy})),
    ]);
    plan["output_changes"] =
        json!({"note": {"actions": ["create"], "before": null, "after": copy}});
    plan
}

fn with_variable(mut plan: Value, secret: &str) -> Value {
    plan["variables"] = json!({"v": {"value": secret}});
    plan["configuration"] = json!({"root_module": {"variables": {"v": {"sensitive": true}}}});
    plan
}

#[test]
fn a_secret_is_found_wherever_the_plan_keeps_it() {
    let state = |resource: Value| json!({"values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [resource]}]}}});
    let constant = json!({"constant_value": SECRET});
    let places = [
        (
            "prior_state",
            state(
                json!({"address": "module.m.data.a_b.c", "values": {"v": SECRET}, "sensitive_values": {"v": true}}),
            ),
        ),
        (
            "prior_state",
            state(json!({"address": "module.m.a_b.c", "values": {"admin_password": SECRET}})),
        ),
        (
            "prior_state",
            state(json!({"address": "module.m.random_password.c", "values": {"result": SECRET}})),
        ),
        (
            "prior_state",
            json!({"values": {"outputs": {"o": {"sensitive": true, "value": {"a": [SECRET]}}}}}),
        ),
        (
            "resource_drift",
            json!([entry(
                "a_b.d",
                &["update"],
                json!({"v": SECRET}),
                json!({}),
                json!({"before_sensitive": {"v": true}})
            )]),
        ),
        (
            "configuration",
            json!({"root_module": {"variables": {"v": {"sensitive": true, "default": SECRET}}}}),
        ),
        (
            "configuration",
            json!({"provider_config": {"p": {"name": "p", "expressions": {"token": constant}}}}),
        ),
        (
            "configuration",
            json!({"root_module": {"resources": [{"type": "a_b", "name": "w", "expressions": {"password_wo": constant}}]}}),
        ),
        (
            "configuration",
            json!({"root_module": {"module_calls": {"m": {"expressions": {"v": constant}, "module": {"variables": {"v": {"sensitive": true}}}}}}}),
        ),
        (
            "action_invocations",
            json!([{"address": "action.a.b", "config_values": {"v": SECRET}, "config_sensitive": {"v": true}}]),
        ),
    ];
    let copy = format!("see {SECRET} here");
    assert!(
        report(showing(&copy)).to_string().contains(SECRET),
        "with nothing to mark it, the text shows"
    );
    for (field, value) in places {
        let mut plan = showing(&copy);
        plan[field] = value;
        let report = report(plan);
        assert_hidden(&report, SECRET);
        assert_says(&report, &["see (sensitive) here"]);
    }
    let mut plan = showing(&copy);
    let unchanged = entry(
        "a_b.same",
        &["no-op"],
        json!({"v": SECRET}),
        json!({"v": SECRET}),
        json!({"before_sensitive": {"v": true}}),
    );
    plan["resource_changes"]
        .as_array_mut()
        .unwrap()
        .push(unchanged);
    assert_hidden(&report(plan), SECRET);
}

#[test]
fn a_copy_is_masked_in_any_encoding() {
    let script = format!("#!/bin/sh\nlogin {SECRET}\n");
    for copy in [
        format!("https://example.com/{SECRET}/hook"),
        json!({"a": {"b": [SECRET]}}).to_string(),
        json!({SECRET: 1}).to_string(),
        json!({"inner": json!({"b": SECRET}).to_string()}).to_string(),
        format!("a:\n  b: {SECRET}\n"),
        STANDARD.encode(SECRET),
        STANDARD.encode(&script),
        STANDARD.encode(STANDARD.encode(&script)),
        gzip_base64(&script),
        format!("Basic {}", STANDARD.encode(format!("me:{SECRET}"))),
        format!(
            "#cloud-config\nwrite_files:\n  - content: {}\n",
            gzip_base64(&script)
        ),
    ] {
        assert_hidden(&report(with_variable(showing(&copy), SECRET)), SECRET);
    }
    let escaped = report(with_variable(showing("x/p%40ss%2Fw0rd%21/y"), "p@ss/w0rd!"));
    assert_hidden(&escaped, "w0rd");
}

#[test]
fn the_old_value_of_a_sensitive_variable_is_masked_by_its_place() {
    let forms: [fn(&str) -> String; 4] = [
        |secret| format!("login {secret} now"),
        |secret| secret.to_owned(),
        |secret| json!({"a": 1, "login": secret}).to_string(),
        |secret| gzip_base64(&format!("#!/bin/sh\nlogin {secret}\nrun\n")),
    ];
    for form in forms {
        let changed = update(
            "a_b.c",
            json!({"note": form("Meadow9Falcon")}),
            json!({"note": form(SECRET)}),
        );
        let report = report(with_variable(plan([changed]), SECRET));
        assert_hidden(&report, "Meadow9Falcon");
        assert_hidden(&report, SECRET);
    }
}

#[test]
fn a_mark_on_one_side_hides_both_and_the_keys_of_a_map() {
    let more = json!({"after_sensitive": {"map": true}, "replace_paths": [["map", "inner-key"]]});
    let changed = entry(
        "a_b.c",
        &["delete", "create"],
        json!({"map": {"inner-key": "old1"}}),
        json!({"map": {"inner-key": "new1"}}),
        more,
    );
    let report = report(plan([changed]));
    ["old1", "new1", "inner-key"]
        .iter()
        .for_each(|secret| assert_hidden(&report, secret));
}

#[test]
fn password_like_names_are_masked_without_marks_however_short() {
    let object = |secret: &str| {
        json!({
            "master_password": secret,
            "env": [{"name": "API_TOKEN", "value": secret}, {"name": "MODE", "value": "fast"}],
            "values": json!({"oauth": {"clientSecret": secret}}).to_string(),
            "script": format!("#!/bin/sh\nexport DB_PASS={secret}\n"),
        })
    };
    let report = report(plan([
        update("a_b.c", object("q7z"), object("x9k")),
        delete("a_b.d", object("j5w")),
    ]));
    ["q7z", "x9k", "j5w"]
        .iter()
        .for_each(|secret| assert_hidden(&report, secret));
    assert_says(&report, &["fast"]);
}

#[test]
fn the_parts_of_a_secret_document_and_of_a_key_are_secret() {
    assert_hidden(
        &report(with_variable(
            showing(&format!("use {SECRET}")),
            &json!({"login": SECRET}).to_string(),
        )),
        SECRET,
    );
    let line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7";
    let indented = format!("files:\n  - |\n    start\n    {line}\n    end\n");
    assert_hidden(
        &report(with_variable(
            showing(&indented),
            &format!("start\n{line}\nend"),
        )),
        line,
    );
}

#[test]
fn a_secret_in_an_instance_key_or_a_message_is_masked() {
    let mut plan = with_variable(
        plan([delete(
            &format!("aws_ebs_volume.c[\"{SECRET}\"]"),
            json!({}),
        )]),
        SECRET,
    );
    plan["checks"] = json!([{"address": {"to_display": "check.a"}, "status": "fail", "instances": [
        {"address": {"to_display": "check.a"}, "status": "fail", "problems": [{"message": format!("bad: {SECRET}")}]}
    ]}]);
    assert_hidden(&report(plan), SECRET);
}

#[test]
fn a_fix_that_would_need_a_masked_key_is_not_offered() {
    let tainted = |key: &str| {
        let address = format!("a_b.c[\"{key}\"]");
        let mut change = entry(
            &address,
            &["delete", "create"],
            json!({}),
            json!({}),
            Value::Null,
        );
        change["action_reason"] = json!("replace_because_tainted");
        report(with_variable(plan([change]), SECRET))["changes"][0]["fixes"].clone()
    };
    assert_says(&tainted("web"), &["untaint"]);
    assert_eq!(tainted(SECRET), json!([]));
}

#[test]
fn a_secret_that_is_a_common_word_mangles_no_address() {
    for word in ["prod", "production", "Primary1"] {
        let address = format!("module.{word}.aws_db_instance.{word}");
        let report = report(with_variable(plan([delete(&address, json!({}))]), word));
        assert_eq!(report["changes"][0]["address"], address);
    }
}

#[test]
fn only_parameters_under_aws_service_are_public() {
    let shown = |name: &str| {
        let marks = json!({"before_sensitive": {"ami": true}, "after_sensitive": {"ami": true}});
        let mut plan = plan([entry(
            "a_b.c",
            &["update"],
            json!({"ami": "ami-00000001"}),
            json!({"ami": "ami-00000002"}),
            marks,
        )]);
        let parameter = json!({"address": "data.aws_ssm_parameter.p", "values": {"name": name, "value": "ami-00000002"}, "sensitive_values": {"value": true}});
        plan["prior_state"] = json!({"values": {"root_module": {"resources": [parameter]}}});
        report(plan).to_string().contains("ami-0000000")
    };
    assert!(shown("/aws/service/ami"));
    assert!(!shown("/team/aws/service/ami"));
}

#[test]
fn a_marked_value_stays_masked_when_it_is_reshaped() {
    let secret = "Heron moss\nlichen Tarn";
    for copy in [
        format!(
            "note: |\n    {}\nmode: fast\n",
            secret.replace('\n', "\n    ")
        ),
        format!("# {}\n", secret.replace('\n', "\r\n# ")),
        secret.to_uppercase().replace(' ', "_"),
        STANDARD.encode(secret.to_lowercase()),
    ] {
        let shown = report(with_variable(showing(&copy), secret));
        let shown = json!(shown.to_string().to_lowercase());
        assert_hidden(&shown, "heron");
        assert_hidden(&shown, "lichen");
    }
}

#[test]
fn a_marked_value_stays_masked_as_a_key() {
    for secret in ["heronmoss", "lichen", "heron.moss.fern", "Tarn7"] {
        for key in [secret.to_owned(), secret.to_uppercase()] {
            let changes = [
                delete(
                    &format!("module.m[\"{key}\"].a_b.c"),
                    json!({"map": {&key: 1}}),
                ),
                update(
                    &format!("a_b.d[\"{key}\"]"),
                    json!({"map": {}}),
                    json!({"map": {&key: 1}}),
                ),
            ];
            assert_hidden(&report(with_variable(plan(changes), secret)), &key);
        }
    }
}

#[test]
fn the_name_of_a_secret_stays_as_an_instance_key() {
    let address = "a_b.c[\"db-login\"]";
    let report = report(plan([delete(
        address,
        json!({"env": [{"secret": "db-login"}]}),
    )]));
    assert_eq!(report["changes"][0]["address"], address);
}

#[test]
fn no_fix_names_a_tag_whose_key_is_secret() {
    let reverted = |key: &str| {
        let [saved, live] = [json!({"tags": {}}), json!({"tags": {key: "x"}})];
        let mut plan = plan([update("aws_vpc.main", live.clone(), saved.clone())]);
        plan["resource_drift"] = json!([update("aws_vpc.main", saved, live)]);
        report(with_variable(plan, "heronmoss"))
    };
    assert_says(&reverted("team"), &["keys = [\"team\"]"]);
    assert_hidden(&reverted("heronmoss"), "heronmoss");
    assert_hidden(&reverted("for heronmoss"), "heronmoss");
}

#[test]
fn a_place_in_a_list_or_a_record_gives_a_secret_away() {
    let objects: [fn(&str) -> Value; 9] = [
        |secret| json!({"args": ["serve", "--db-password", secret, "visible"]}),
        |secret| json!({"args": ["redis-cli", "-a", secret, "visible"]}),
        |secret| json!({"command": ["redis-cli"], "args": ["-a", secret], "n": "visible"}),
        |secret| json!({"header": [{"header_name": "X-Api-Key", "header_value": secret}], "n": "visible"}),
        |secret| json!({"header": [{"name": "Authorization", "values": [secret]}], "n": "visible"}),
        |secret| json!({"set": [{"name": "visible", "secret": true, "value": secret}]}),
        |secret| json!({"set": [{"ParameterKey": "DbPassword", "ParameterValue": secret}], "n": "visible"}),
        |secret| json!({"env": {"SMTP_PASSWORD_STAGING": secret, "MODE": "visible"}}),
        |secret| json!({"object": {"kind": "Secret", "data": {"a": secret}, "n": "visible"}}),
    ];
    for object in objects {
        let report = report(plan([
            update("a_b.c", object("q7z"), object("x9k")),
            delete("a_b.d", object("j5w")),
        ]));
        for secret in ["q7z", "x9k", "j5w"] {
            assert_hidden(&report, secret);
        }
        assert_says(&report, &["visible"]);
    }
}

#[test]
fn no_part_of_a_generated_password_shows() {
    let texts = [
        "A=1\nDB_PASSWORD=§\nB=2\n",
        "export DB_PASSWORD=\"§\"\nrun\n",
        "a: 1\n---\nenv:\n- name: DB_PASSWORD\n  value: §\n",
        "[db]\npassword = §\n",
        "serve --password '§' --fast",
        "curl -H \"X-Api-Key: §\" https://example.com",
        "CREATE USER a IDENTIFIED BY '§';",
    ];
    let signs = || r"[!@#%&*()_=+\[\]{}<>:?;,.|~^/-]{0,2}";
    seeded(100, [signs(), signs(), signs()], |[start, middle, end]| {
        let password = format!("{start}Heron{middle}52moss{end}");
        let notes = texts.map(|text| text.replace('§', &password));
        for note in notes {
            let shown = report(plan([delete("a_b.c", json!({"note": note}))])).to_string();
            prop_assert!(
                !shown.contains("Heron") && !shown.contains("52moss"),
                "{note}"
            );
        }
        Ok(())
    });
}

#[test]
fn each_of_many_secrets_is_found() {
    let secret = |number: usize| format!("Heron{number}Moss");
    let all: Vec<String> = (0..20_000).map(secret).collect();
    let mut plan = showing(&[0, 7, 1234, 19_999].map(secret).join(" and "));
    plan["prior_state"] = json!({"values": {"outputs": {"o": {"sensitive": true, "value": all}}}});
    assert_hidden(&report(plan), "Heron");
}
