//! Text as people really paste it, written out.

use serde_json::Value;

use crate::support::{assert_says, change, fixture, items, report, try_report};

const UPDATE: &str = r#"  # aws_instance.web will be updated in-place
  ~ resource "aws_instance" "web" {
      ~ instance_type = "t3.small" -> "t3.large"
    }
"#;
const SUMMARY: &str = "Plan: 0 to add, 1 to change, 0 to destroy.\n";

fn text(path: &str) -> String {
    String::from_utf8(fixture(path)).unwrap()
}

fn addresses(report: &Value) -> Vec<&str> {
    items(&report["changes"])
        .iter()
        .map(|change| change["address"].as_str().unwrap())
        .collect()
}

#[test]
fn a_thread_gives_each_plan_once_and_nothing_of_its_prose_or_hcl() {
    let second = UPDATE.replace("t3.large", "t3.xlarge");
    let quoted: String = format!("{UPDATE}\n{SUMMARY}")
        .lines()
        .map(|line| format!("> {line}\n"))
        .collect();
    let thread = format!(
        "aws_db_instance.main must be replaced, they said. I changed:\n- main.tf\n- aws_vpc.main\n\nas follows.\n```hcl\nresource \"aws_instance\" \"web\" {{\n  ami = \"a\"\n}}\n```\n\
         ```diff\n+ resource \"aws_eip\" \"new\" {{\n+   domain = \"vpc\"\n+ }}\n```\n```\n{UPDATE}\n{SUMMARY}```\n{quoted}\nAnd now:\n```\n{second}\n{SUMMARY}```\n"
    );
    let report = report(thread);
    assert_eq!(addresses(&report), ["aws_instance.web"; 2]);
    assert_eq!(
        [&report["changes"][0]["unit"], &report["changes"][1]["unit"]],
        ["plan 1", "plan 2"]
    );
    assert_eq!(report["verdict"]["complete"], true);
}

#[test]
fn a_heredoc_that_imitates_a_plan_is_only_content() {
    let imitation = "# aws_db_instance.x will be destroyed\n- resource \"aws_db_instance\" \"x\" {\n}\nEOT\nPlan: 9 to add, 9 to change, 9 to destroy.";
    let content: String = imitation
        .lines()
        .map(|line| format!("            {line}\n"))
        .collect();
    let plan = format!(
        "  # a_b.c will be updated in-place\n  ~ resource \"a_b\" \"c\" {{\n      ~ body = <<-EOT\n{content}          + more\n        EOT\n    }}\n{SUMMARY}"
    );
    let report = report(plan);
    assert_eq!(
        (addresses(&report), &report["verdict"]["complete"]),
        (vec!["a_b.c"], &Value::Bool(true))
    );
    assert_says(
        &report["changes"][0]["diff"][0]["lines"],
        &["9 to destroy", "more"],
    );
}

#[test]
fn a_summary_that_disagrees_makes_the_verdict_incomplete() {
    let report = report(format!(
        "{UPDATE}\nPlan: 1 to add, 1 to change, 1 to destroy."
    ));
    assert_eq!(report["verdict"]["complete"], false);
    assert_says(&report["verdict"]["headline"], &["incomplete"]);
    assert_says(
        &report["warnings"],
        &["1 to destroy, but the input shows 0, 1 and 0"],
    );
    assert_eq!(
        self::report("Plan: 0 to add, 0 to change, 3 to destroy.")["verdict"]["complete"],
        false
    );
}

#[test]
fn a_fragment_with_no_header_is_read_as_far_as_it_goes() {
    let headless = report(UPDATE.split_once('\n').unwrap().1);
    assert_eq!(
        (addresses(&headless), &headless["verdict"]["complete"]),
        (vec!["aws_instance.web"], &Value::Bool(false))
    );
    let bare = report("      ~ zone = \"a\" -> \"b\" # forces replacement\n");
    assert_eq!(
        [
            &bare["changes"][0]["action"],
            &bare["changes"][0]["forced_by"][0]
        ],
        ["replace", "zone"]
    );
    assert_says(&bare["warnings"], &["does not name the resource"]);
}

#[test]
fn a_header_in_new_words_is_a_warning() {
    let report = report(format!(
        "{}{SUMMARY}",
        UPDATE.replace("will be updated in-place", "shall be amended")
    ));
    assert_eq!(
        [
            &report["changes"][0]["action"],
            &report["verdict"]["complete"]
        ],
        [&Value::from("update"), &Value::Bool(false)]
    );
    assert_says(&report["warnings"], &["shall be amended"]);
}

#[test]
fn provider_versions_come_from_init_version_and_a_pasted_lock_file() {
    let plan = text("founding/codebuild-queued-timeout-5.25/plan.txt");
    for lines in [
        "- Installing hashicorp/aws v5.25.0...",
        "- Using previously-installed hashicorp/aws v5.25.0",
        "Terraform v1.5.7\non linux_amd64\n+ provider registry.opentofu.org/hashicorp/aws v5.25.0",
        "- Downloading plugin for provider \"aws\" (hashicorp/aws) 5.25.0...",
        &text("founding/codebuild-queued-timeout-5.25/terraform.lock.hcl"),
    ] {
        for paste in [format!("{lines}\n{plan}"), format!("{plan}\n{lines}")] {
            assert_eq!(
                report(paste)["changes"][0]["cause"]["kind"],
                "provider-bug",
                "{lines}"
            );
        }
    }
    let json =
        br#"{"terraform_version":"1.5.7","provider_selections":{"h/hashicorp/aws":"5.25.0"}}"#;
    assert_eq!(
        try_report(&[plan.as_bytes(), json]).unwrap()["changes"][0]["cause"]["kind"],
        "provider-bug"
    );
}

#[test]
fn terragrunt_units_are_named_and_one_that_never_finishes_is_not_forgotten() {
    let log = text("core/terragrunt-units/plan.txt");
    let whole = report(&log);
    assert_eq!(
        [
            &change(&whole, "random_id.network")["unit"],
            &change(&whole, "terraform_data.service")["unit"]
        ],
        ["network", "app"]
    );
    assert_eq!(whole["verdict"]["complete"], true);
    let stalled = report(format!(
        "{log}09:00:00.000 STDOUT [db] terraform: a_b.c: Refreshing state... [id=1]\n"
    ));
    assert_says(&stalled["warnings"], &["`db`"]);
}

#[test]
fn errors_and_failed_checks_are_kept_without_their_source_lines() {
    let failed = report(
        "a_b.c: Refreshing state... [id=1]\n╷\n│ Error: Invalid value\n│ \n│   with a_b.c,\n│   on main.tf line 3, in resource \"a_b\" \"c\":\n│    3:   pin = \"Walrus41\"\n│ \n│ It is too short.\n╵\nError: Process completed with exit code 1.\n",
    );
    assert_eq!(
        (
            items(&failed["notices"]).len(),
            &failed["verdict"]["complete"]
        ),
        (1, &Value::Bool(false))
    );
    assert_eq!(
        failed["notices"][0]["message"],
        "Invalid value (main.tf, line 3)\nIt is too short."
    );
    assert_eq!(
        report(text("core/outputs-and-checks/plan.txt"))["notices"][0]["address"],
        "check.redundant"
    );
}

#[test]
fn json_is_found_between_a_prompt_and_a_wrappers_lines() {
    let json = text("aws/dynamodb-hash-key/plan.json");
    let pretty =
        serde_json::to_string_pretty(&serde_json::from_str::<Value>(&json).unwrap()).unwrap();
    for paste in [
        format!("$ terraform show -json tfplan\n{}$ ", json.trim_end()),
        format!("PS C:\\infra> terraform show -json tfplan | jq\n{pretty}\nPS C:\\infra> "),
        format!(
            "[command]/opt/terraform-bin show -json tfplan\n{json}\n::debug::Terraform exited with code 0.\n::debug::stdout: {json}\n::set-output name=exitcode::0"
        ),
    ] {
        assert_eq!(report(paste), report(&json));
    }
}

#[test]
fn the_flat_diff_reads_sets_maps_and_old_indexes() {
    let report = report(
        "~ aws_security_group.web.1\n    ingress.#: \"1\" => \"1\"\n    ingress.2541437006.from_port: \"22\" => \"0\"\n    ingress.2541437006.protocol: \"tcp\" => \"\"\n    \
         ingress.~617001939.from_port: \"\" => \"443\"\n    ingress.~617001939.protocol: \"\" => \"tcp\"\n    tags.a.b/c: \"x\" => \"y\"\n\nPlan: 0 to add, 1 to change, 0 to destroy.",
    );
    let paths: Vec<&Value> = items(&report["changes"][0]["diff"])
        .iter()
        .map(|row| &row["path"])
        .collect();
    assert_eq!(paths, ["ingress[0].from_port", "tags[\"a.b/c\"]"]);
    assert_eq!(report["verdict"]["complete"], true);
}

#[test]
fn line_numbers_may_grow_wider_however_they_are_set() {
    let clean = String::from_utf8(fixture("aws/instance-ami-cascade/plan.txt")).unwrap();
    let layouts: [fn(usize) -> String; 5] = [
        |number| format!("{number} "),
        |number| format!("{number}: "),
        |number| format!("{number:>6}\t"),
        |number| format!("{number:>4} | "),
        |number| format!("{number:<5}| "),
    ];
    for layout in layouts {
        for first in [1, 60, 80, 970] {
            let lines = clean.lines().zip(first..);
            let numbered: String = lines
                .map(|(line, number)| layout(number) + line + "\n")
                .collect();
            assert_eq!(report(&numbered), report(&clean), "{numbered}");
        }
    }
}
