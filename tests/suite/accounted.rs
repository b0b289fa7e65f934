//! Every summary, unit, error and header of a log ends in the report, or in a warning.

use serde_json::{Value, json};

use crate::support::{assert_says, delete, items, plan, report};

const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";
const SUMMARY: &str = "Plan: 0 to add, 0 to change, 1 to destroy.\n";
const DESTROY: &str = r#"Terraform will perform the following actions:

  # shop_basket.old will be destroyed
  - resource "shop_basket" "old" {
      - id = "wicker" -> null
    }

Plan: 0 to add, 0 to change, 1 to destroy.
"#;

fn prefixed(prefix: &str, text: &str) -> String {
    let lines = text.lines();
    lines.map(|line| format!("{prefix}{line}\n")).collect()
}

fn of_unit(unit: &str, text: &str) -> String {
    prefixed(&format!("11:22:33.444 STDOUT [{unit}] tofu: "), text)
}

fn as_json(id: &str) -> String {
    let change = delete("shop_basket.old", json!({"id": id}));
    format!("{}\n", plan([change]))
}

#[track_caller]
fn assert_complete(log: impl ToString, destroys: usize) -> Value {
    let log = log.to_string();
    let report = report(&log);
    let context = format!("{log}\n{}", report["warnings"]);
    assert_eq!(report["verdict"]["complete"], true, "{context}");
    assert_eq!(report["summary"]["destroy"], destroys, "{context}");
    report
}

#[track_caller]
fn assert_incomplete(log: impl ToString, warning: &str) -> Value {
    let log = log.to_string();
    let report = report(&log);
    assert_eq!(report["verdict"]["complete"], false, "{log}");
    assert_says(&report["warnings"], &[warning]);
    report
}

fn units(report: &Value) -> Vec<&Value> {
    let inputs = items(&report["inputs"]).iter();
    inputs.map(|input| &input["unit"]).collect()
}

#[test]
fn an_error_makes_a_whole_plan_incomplete_however_it_is_written() {
    for error in [
        "Error: No disk space left\n",
        "╷\n│ Error: No disk space left\n╵\n",
        "Γò╖\nΓöé Error: No disk space left\nΓò╡\n",
        "â•·\nâ”‚ Error: No disk space left\n",
        "tofu : Error: No disk space left\n",
        "queues-1  | │ Error: No disk space left\n",
    ] {
        for log in [format!("{DESTROY}{error}"), format!("{error}{NO_CHANGES}")] {
            let report = assert_incomplete(log, "stopped with an error");
            assert_says(&report["notices"], &["No disk space left"]);
        }
    }
    let failed_init = "- Installing acme/shop v1.2.3...\nError: Backend is gone\n";
    assert_incomplete(failed_init, "stopped with an error");
}

#[test]
fn source_lines_stay_out_of_an_error_in_another_code_page() {
    let error = "Γöé Error: Bad pin\nΓöé \nΓöé   on a.tf line 2:\nΓöé    2: pin = var.pin\n\
                 Γöé     Γö£ΓöÇΓöÇ\nΓöé     Γöé var.pin is \"Otter77\"\nΓöé \nΓöé Too short.\n";
    assert_eq!(
        report(error)["notices"][0]["message"],
        "Bad pin (a.tf, line 2)\nToo short."
    );
}

#[test]
fn what_only_looks_like_an_error_is_none() {
    for line in [
        "I expected Error: something, but it passed.",
        "error_message = \"Check: Error: too long\"",
        "[DEBUG] provider: Error: throttled, retrying",
        "Error: Process completed with exit code 2.",
    ] {
        assert_complete(format!("{DESTROY}{line}\n"), 1);
    }
    let failed_step = format!("{DESTROY}##[error]Process completed with exit code 1.\n");
    assert_incomplete(failed_step, "reports a failure");
}

#[test]
fn an_applys_error_is_shown_and_is_not_the_plans() {
    let apply = "data.shop_till.one: Read complete after 0s [id=1]\n\
                 shop_basket.old: Destroying... [id=wicker]\n\nError: Still in use\n";
    let report = assert_complete(format!("{DESTROY}{apply}"), 1);
    assert_eq!(report["notices"][0]["kind"], "error");
    let next_stack = "shop_basket.old: Destroying...\nApply complete!\nError: Locked\n";
    assert_incomplete(format!("{DESTROY}{next_stack}"), "stopped with an error");
}

#[test]
fn a_terragrunt_unit_that_fails_or_is_missing_shows() {
    let whole = of_unit("shop", DESTROY);
    let listing = "11:22:30.000 INFO   - Unit shop\n- Unit till\n\n";
    let summary = |rows| format!("{whole}\n❯❯ Run Summary  2 units  3s\n   ─────\n{rows}\n");
    for (log, warning) in [
        (format!("{listing}{whole}"), "no plan for `till`"),
        (summary("   Succeeded    2"), "no plan for 1 unit"),
        (summary("   Succeeded (1)\n   Early Exits (1)"), "failure"),
        (format!("{whole}ERRO[0002] exit status 1\n"), "failure"),
        (
            format!("{whole}time=now level=error msg=\"A hook failed\"\n"),
            "failure",
        ),
        (
            whole.clone() + &of_unit("till", "Acquiring state lock."),
            "no plan for `till`",
        ),
        (
            whole.clone() + &of_unit("till", "Error: Locked"),
            "`till`: The run stopped",
        ),
    ] {
        assert_incomplete(log, warning);
    }
    assert_complete(summary("   Succeeded    1\n   Excluded     1"), 1);
    assert_complete(format!("{listing}{NO_CHANGES}{NO_CHANGES}"), 0);
    let dependency = "11:22:31.000 INFO   [../vpc] tofu: Initializing the backend...\n";
    assert_complete(format!("{dependency}{whole}"), 1);
}

#[test]
fn the_error_that_terragrunt_repeats_is_shown_once() {
    let end = "11:22:34.000 ERROR  Run failed:\n\n* Failed to execute\n  Error: Locked\n";
    let report = report(of_unit("till", "Error: Locked") + end);
    assert_eq!(units(&report), ["till"]);
    assert_eq!(items(&report["notices"]).len(), 1);
}

#[test]
fn a_chunk_of_terragrunts_json_log_may_end_inside_a_line() {
    let (start, end) = DESTROY.split_at(DESTROY.find("be destroyed").unwrap());
    let log = [start, end]
        .map(|chunk| json!({"level": "stdout", "working-dir": "./shop", "msg": chunk}).to_string());
    assert_eq!(units(&assert_complete(log.join("\n"), 1)), ["shop"]);
}

#[test]
fn each_atlantis_project_counts_and_one_that_fails_or_is_missing_shows() {
    let comment = |second: &str, footer: &str| {
        format!(
            "Ran Plan for 2 projects:\n\n1. dir: `shop` workspace: `blue`\n\
             1. project: `till` dir: `x` workspace: `default`\n---\n\n\
             ### 1. dir: `shop` workspace: `blue`\n```diff\n{DESTROY}```\n{SUMMARY}\n---\n\
             {second}\n### Plan Summary\n\n2 projects, {footer}\n"
        )
    };
    let heading = "### 2. project: `till` dir: `x` workspace: `default`";
    let both = "2 with changes, 0 with no changes, 0 failed";
    let equal = comment(&format!("{heading}\n{DESTROY}"), both);
    let rendered = equal.replace("### ", "").replace('`', "");
    for comment in [equal, rendered] {
        assert_eq!(units(&assert_complete(comment, 2)), ["shop (blue)", "till"]);
    }
    for (second, warning) in [
        (
            "**Plan Error**\n```\nexit status 127\n```",
            "`till`: Planning",
        ),
        ("**Plan Failed**: It is locked.", "`till`: Planning"),
        (SUMMARY, "`till`: The `Plan:` line"),
        ("", "no plan for `till`"),
    ] {
        assert_incomplete(comment(&format!("{heading}\n{second}"), both), warning);
    }
    assert_complete(
        comment("", "1 with changes, 1 with no changes, 0 failed"),
        1,
    );
}

#[test]
fn equal_plans_both_count_unless_something_shows_that_they_are_one() {
    let twice = assert_complete(DESTROY.repeat(2), 2);
    assert_says(&twice["warnings"], &["both count"]);
    let unique = DESTROY.replace("wicker", "bsk-0f3a9c41d27be5");
    assert_complete(format!("## blue\n{unique}## green\n{unique}"), 2);
    for copy in [
        unique.repeat(2),
        format!("{DESTROY}{}", prefixed("> ", DESTROY)),
        format!("{DESTROY}Saved the plan to: out\n{DESTROY}"),
        format!("{DESTROY}{DESTROY}Do you want to perform these actions?\n"),
    ] {
        assert_eq!(assert_complete(copy, 1)["warnings"], json!([]));
    }
}

#[test]
fn forms_of_one_plan_count_once_and_forms_of_two_plans_twice() {
    let json = as_json("wicker");
    let once = assert_complete(format!("{DESTROY}Warning: Old option\n{json}"), 1);
    assert_eq!(once["inputs"][0]["form"], "json");
    assert_says(&once["notices"], &["Old option"]);
    assert_complete(format!("{SUMMARY}{json}"), 1);
    for log in [
        as_json("steel") + DESTROY,
        format!("$ tofu -chdir=a show -json\n{json}$ tofu -chdir=b plan\n{DESTROY}"),
        format!("{DESTROY}Note: You didn't use the -out option\n{json}"),
        format!("{json}\u{feff}{json}"),
        format!("blue | {json}green | {json}"),
    ] {
        assert_complete(log, 2);
    }
    let targeted = format!("{DESTROY}Warning: Resource targeting is in effect\n{json}");
    assert_incomplete(targeted, "`-target`");
}

#[test]
fn json_that_cannot_be_read_beside_a_plan_shows() {
    let json = as_json("steel");
    let wrapped = json!({"stdout": json}).to_string();
    for other in [&json[..json.len() / 2], &json[1..], &wrapped] {
        assert_incomplete(format!("{DESTROY}{other}\n"), "plan JSON that is cut off");
    }
}

#[test]
fn a_summary_or_a_header_needs_its_plan() {
    for (line, warning) in [
        (
            "| till | Plan: 0 to add, 0 to change, 4 to destroy |",
            "4 to destroy",
        ),
        ("<b># shop_till.one must be replaced</b>", "`shop_till.one`"),
        ("- shop_till.one will be destroyed", "`shop_till.one`"),
    ] {
        assert_incomplete(format!("{DESTROY}{line}\n"), warning);
        assert_incomplete(format!("Warning: Old option\n{line}\n{DESTROY}"), warning);
    }
    let folded = format!("<summary>{}</summary>\n", SUMMARY.trim());
    assert_incomplete(
        format!("## blue\n{DESTROY}## green\n{folded}"),
        "1 to destroy",
    );
    assert_incomplete(
        format!("## green\n{SUMMARY}## blue\n{DESTROY}"),
        "1 to destroy",
    );
    for echo in [
        &folded,
        SUMMARY,
        "See `# shop_basket.old will be destroyed`\n",
    ] {
        assert_complete(format!("## blue\n{echo}{DESTROY}## Summary\n{echo}"), 1);
    }
}

#[test]
fn a_plan_that_stops_early_is_not_hidden_by_the_next() {
    for start in [
        "Terraform will perform the following actions:\n",
        "Terraform used the selected providers to generate the following execution\n",
        "## blue\nshop_till.one: Refreshing state... [id=1]\n## green\n",
    ] {
        assert_incomplete(format!("{start}{NO_CHANGES}"), "no `Plan:` line");
    }
}

#[test]
fn the_summarys_other_counts_are_checked_too() {
    for (summary, warning) in [
        ("1 to destroy, 2 to forget.", "2 to forget"),
        ("1 to destroy. Actions: 3 to invoke.", "3 to invoke"),
    ] {
        assert_incomplete(DESTROY.replace("1 to destroy.", summary), warning);
    }
}

#[test]
fn parallel_jobs_are_parted_by_their_prefixes() {
    let [blue, green] = ["[blue] ", "[green] "].map(|prefix| prefixed(prefix, DESTROY));
    let lines = blue.lines().zip(green.lines());
    let log: String = lines.map(|(one, two)| format!("{one}\n{two}\n")).collect();
    assert_eq!(units(&assert_complete(log, 2)), ["blue", "green"]);
}

#[test]
fn compact_warnings_are_read() {
    let warnings = "\nWarnings:\n\n- Old option\n  on a.tf line 3 (and 2 more)\n";
    let report = assert_complete(format!("{DESTROY}{warnings}"), 1);
    assert_eq!(report["notices"][0]["message"], "Old option");
    let targeted = format!("{DESTROY}{warnings}- Resource targeting is in effect\n");
    assert_incomplete(targeted, "`-target`");
}

#[test]
fn versions_count_before_and_after_json_in_one_paste() {
    let json = as_json("wicker");
    for versions in [
        "provider \"registry.opentofu.org/acme/shop\" {\n  version = \"1.2.3\"\n}\n",
        "Terraform v1.9.0\n+ provider registry.terraform.io/acme/shop v1.2.3\n",
    ] {
        for paste in [format!("{json}{versions}"), format!("{versions}{json}")] {
            let report = assert_complete(&paste, 1);
            let provider = &report["inputs"][0]["providers"][0];
            assert_eq!(provider["version"], "1.2.3", "{paste}");
        }
    }
}

#[test]
fn utf_16_that_powershell_appends_is_read() {
    let appended = DESTROY.replace('\n', "\r\n");
    let appended: String = appended.chars().flat_map(|letter| [letter, '\0']).collect();
    assert_complete(format!("{NO_CHANGES}{appended}"), 1);
}
