//! The log of an apply: what became of each change, and what the errors mean.

use serde_json::{Value, json};

use crate::support::{assert_says, change, fixture, items, report, report_of, try_report};

const PLAN: &str = r#"
  # aws_sqs_queue.jobs will be created
  + resource "aws_sqs_queue" "jobs" {
      + name = "jobs"
    }

  # aws_sns_topic.alerts will be created
  + resource "aws_sns_topic" "alerts" {
      + name = "alerts"
    }

Plan: 2 to add, 0 to change, 0 to destroy.
"#;
const BEGUN: &str = "aws_sqs_queue.jobs: Creating...\n";

fn outcomes(report: &Value) -> Value {
    items(&report["changes"])
        .iter()
        .map(|change| change["outcome"].clone())
        .collect()
}

#[test]
fn the_verdict_leads_with_the_damage_with_the_plan_or_without() {
    let joined = report_of("applies/name-collision", &["plan.json", "apply.log"]);
    assert_says(
        &joined["verdict"]["headline"],
        &[
            "The apply stopped half-way.",
            "destroyed and not made again; 2 changes failed; 2 did not start.",
        ],
    );
    assert_eq!(items(&joined["inputs"]).len(), 1);
    let alone = report_of("applies/name-collision", &["apply.log"]);
    assert_says(&alone["verdict"]["headline"], &["2 of them destroyed"]);
    assert_eq!(alone["verdict"]["complete"], false);
}

#[test]
fn a_clean_apply_says_so_and_a_log_that_is_cut_off_tells_nothing_that_it_lacks() {
    let clean = report(format!(
        "{PLAN}{BEGUN}Apply complete! Resources: 2 added, 0 changed, 0 destroyed."
    ));
    assert_eq!(outcomes(&clean), json!(["done", "done"]));
    assert_says(&clean["verdict"]["headline"], &["The apply completed"]);

    let cut = report(format!("{PLAN}{BEGUN}"));
    assert_eq!(outcomes(&cut), json!([null, null]));
    assert_eq!(cut["verdict"]["complete"], false);
}

#[test]
fn a_log_with_no_plan_reads_the_same_under_any_prefix() {
    let error = "Error: Error 409: it exists\n\n  on main.tf line 3, in resource \"aws_sqs_queue\" \"jobs\":\n";
    let logs = [
        String::from_utf8(fixture("applies/name-collision/apply.log")).unwrap(),
        format!("aws_sqs_queue.jobs[\"a b\"]: Creating...\n{error}"),
        error.into(),
    ];
    for log in logs {
        for prefix in ["Step #5 - \"tf apply\": ", "app_1  | ", "[deploy] "] {
            let lines = log.lines().map(|line| format!("{prefix}{line}\n"));
            assert_eq!(
                report(String::from_iter(lines)),
                report(&log),
                "{prefix}{log}"
            );
        }
    }
}

#[test]
fn what_a_provisioner_prints_is_no_apply() {
    let inner = "aws_sqs_queue.jobs (local-exec): aws_vpc.inner: Destroying...\n";
    let report = report(format!("{BEGUN}{}Error: it failed\n", inner.repeat(3)));
    assert_eq!(outcomes(&report), json!(["failed"]));
}

#[test]
fn errors_alone_do_not_tell_that_nothing_was_applied() {
    let headline = |log: &str| report(log)["verdict"]["headline"].clone();
    let error = "Error: Error 409: it exists\n";
    assert_says(&headline(error), &["The run failed."]);
    let planning = format!("Planning failed. Terraform encountered an error.\n\n{error}");
    assert_says(&headline(&planning), &["Planning failed"]);
    for start in ["Error: ", ""] {
        let old = format!("{start}Error applying plan:\n\n* aws_vpc.main: it exists\n");
        assert_says(&headline(&old), &["The apply failed"]);
    }
}

#[test]
fn an_interrupt_fails_what_was_at_work() {
    let report = report(format!(
        "{PLAN}{BEGUN}Interrupt received.\n\nError: operation canceled\n"
    ));
    assert_eq!(outcomes(&report), json!(["failed", "not-started"]));
    assert_says(
        &change(&report, "aws_sqs_queue.jobs")["risks"],
        &["an object that the state lacks"],
    );
}

#[test]
fn a_log_of_other_resources_is_not_joined_with_the_plan() {
    let other = fixture("applies/name-collision/apply.log");
    let report = try_report(&[PLAN.as_bytes(), &other]).unwrap();
    assert!(change(&report, "aws_sqs_queue.jobs")["outcome"].is_null());
    assert_eq!(items(&report["inputs"]).len(), 2);
}

#[test]
fn an_error_that_is_not_in_the_catalogue_is_shown_whole_and_called_not_known() {
    let report = report(format!(
        "{PLAN}{BEGUN}Error: the moon is full\n\n  with aws_sqs_queue.jobs,\n"
    ));
    let risk = &change(&report, "aws_sqs_queue.jobs")["risks"][0];
    assert_eq!(
        [&risk["kind"], &risk["confidence"]],
        ["apply-failure", "certain"]
    );
    assert_says(
        &risk["explanation"],
        &["the moon is full", "does not know this error"],
    );
}

#[test]
fn a_secret_in_an_error_is_masked() {
    for detail in [
        r#"When applying changes to aws_sqs_queue.jobs, provider "aws" produced an unexpected new value: .password: was cty.StringVal("Tr0ub4dor-x91"), but now cty.StringVal("other")."#,
        "dial postgres://admin:Tr0ub4dor-x91@db.example.com/main: refused",
    ] {
        for error in [
            format!("Error: It failed\n\n{detail}"),
            format!("Error: {detail}\n\n  with aws_sqs_queue.jobs,"),
        ] {
            let report = report(format!("{PLAN}{BEGUN}{error}\n")).to_string();
            assert!(!report.contains("Tr0ub4dor"), "{report}");
        }
    }
}

#[test]
fn the_stream_of_a_saved_plans_apply_gives_the_same() {
    let message = |kind: &str, key: &str, body: Value| {
        let mut message = json!({"@level": "info", "type": kind});
        message[key] = body;
        format!("{message}\n")
    };
    let about = |name: &str, action: &str| json!({"resource": {"addr": format!("aws_sqs_queue.{name}")}, "action": action});
    let error = json!({"severity": "error", "summary": "no", "address": "aws_sqs_queue.jobs"});
    let stream = [
        message("version", "terraform", "1.15.5".into()),
        message("planned_change", "change", about("jobs", "replace")),
        message("planned_change", "change", about("mail", "update")),
        message("apply_start", "hook", about("jobs", "delete")),
        message("apply_complete", "hook", about("jobs", "delete")),
        message("apply_start", "hook", about("jobs", "create")),
        message("diagnostic", "diagnostic", error),
    ];
    let report = report(stream.concat());
    assert_eq!(outcomes(&report), json!(["half-done", "not-started"]));
    assert_eq!(report["verdict"]["complete"], true);
}

#[test]
fn an_error_that_names_nothing_goes_to_the_destroy_whose_id_it_has() {
    let buckets = ["logs", "files"].map(|name| {
        let before = json!({"id": format!("shop-{name}")});
        crate::support::delete(&format!("aws_s3_bucket.{name}"), before)
    });
    let log = "aws_s3_bucket.logs: Destroying...\naws_s3_bucket.files: Destroying...\n\
               Error: deleting S3 Bucket (shop-logs): BucketNotEmpty\n\
               Error: deleting S3 Bucket (shop-files): the moon is full\n";
    let plan = crate::support::plan(buckets).to_string();
    let report = try_report(&[plan.as_bytes(), log.as_bytes()]).unwrap();
    let says = |address, words| {
        change(&report, address)["risks"]
            .to_string()
            .contains(words)
    };
    assert!(
        says("aws_s3_bucket.logs", "still holds objects") && !says("aws_s3_bucket.logs", "moon")
    );
    assert!(says("aws_s3_bucket.files", "moon"));
}

#[test]
fn a_state_that_was_not_saved_comes_first() {
    let done = "aws_sqs_queue.jobs: Creation complete after 1s\n";
    let report = report(format!(
        "{PLAN}{BEGUN}{done}Error: Failed to save state\n\nAccess denied.\n"
    ));
    assert_says(&report["verdict"]["headline"], &["could not be saved"]);
    assert_eq!(report["verdict"]["severity"], "high");
    assert_says(&report["notices"], &["1. Save the state first"]);
}

#[test]
fn the_log_of_a_runner_gives_the_same() {
    let read =
        |name| String::from_utf8(fixture(&format!("applies/name-collision/{name}"))).unwrap();
    let (plan, log) = (read("plan.txt"), read("apply.log"));
    let prefixed = |prefix: &str, text: &str| -> String {
        text.lines()
            .map(|line| format!("{prefix}{line}\n"))
            .collect()
    };
    let wanted = outcomes(&try_report(&[plan.as_bytes(), log.as_bytes()]).unwrap());
    let terragrunt = prefixed(
        "12:00:01.000 STDOUT [app] terraform: ",
        &(plan.clone() + &log),
    );
    assert_eq!(outcomes(&report(terragrunt)), wanted);
    let atlantis = format!(
        "Ran Apply for dir: `app` workspace: `default`\n\n**Apply Error**\n```\n{log}```\n"
    );
    for log in [atlantis, prefixed("2026-01-01T10:00:00.0000000Z ", &log)] {
        assert_eq!(
            outcomes(&try_report(&[plan.as_bytes(), log.as_bytes()]).unwrap()),
            wanted
        );
    }
}

#[test]
fn a_log_that_has_lost_its_start_calls_nothing_not_started() {
    let tail = "aws_sqs_queue.other: Still creating...\nError: It failed\n\n  with aws_sqs_queue.jobs,\n\nBadly.\n";
    let report = report(format!("{PLAN}{tail}"));
    assert!(change(&report, "aws_sns_topic.alerts")["outcome"].is_null());
}

#[test]
fn a_command_gets_the_id_from_the_error_as_one_word() {
    assert_says(&report(LOCKED)["notices"], &["force-unlock 0854975c-dbf5"]);
}

const LOCKED: &str = "Error: Error acquiring the state lock\n\nLock Info:\n  ID: 0854975c-dbf5\n  Path: shop.tfstate\n";

#[test]
fn an_error_about_no_change_has_its_cause_and_fixes_apart_from_its_text_and_only_once() {
    let again = LOCKED.replace("shop.tfstate", "shop.tfstate.backup");
    let report = report(format!("{LOCKED}\n{again}\nError: Odd\n"));
    let [first, second, odd] = [0, 1, 2].map(|index| &report["notices"][index]);
    assert!(first["message"].as_str().unwrap().ends_with("shop.tfstate"));
    assert_says(&first["explanation"], &["lock"]);
    assert_says(&first["fixes"], &["force-unlock 0854975c-dbf5"]);
    assert_says(&second["explanation"], &["the error above"]);
    assert!(second["fixes"].is_null());
    assert_eq!(odd["explanation"], "whyplan does not know this error.");
}

#[test]
fn bare_errors_beside_a_plan_are_not_called_a_failure_of_planning() {
    let inputs = [("a.txt", PLAN), ("b.txt", LOCKED)]
        .map(|(name, text)| whyplan_analysis::Input::new(Some(name.into()), text.into()));
    let headline = whyplan_analysis::analyse(inputs.into())
        .unwrap()
        .verdict
        .headline;
    assert!(
        headline.starts_with("A part of this run failed."),
        "{headline}"
    );
}
