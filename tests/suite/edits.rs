//! Which edited line leads to a change. In a source, `«old|new»` marks what the edit changes.

use serde_json::{Value, json};
use whyplan_analysis::{Input, Knowledge, Role, Values, analyse_with};

use crate::support::{assert_says, items, plan, report, update};

type Files<'a> = &'a [(&'a str, &'a str)];

fn side(marked: &str, side: usize) -> String {
    let pieces = marked.split(['«', '»']).enumerate();
    pieces
        .map(|(at, piece)| {
            if at % 2 == 0 {
                piece
            } else {
                piece.split('|').nth(side).unwrap()
            }
        })
        .collect()
}

fn inputs(plan: &str, files: Files<'_>, has_sources: bool) -> Vec<Input> {
    let (mut inputs, mut diff) = (vec![Input::new(None, plan.into())], String::new());
    for (name, marked) in files {
        let [old, new] = [0, 1].map(|number| side(marked, number) + "\n");
        if old != new {
            let mut options = diffy::DiffOptions::new();
            options
                .set_original_filename(format!("a/{name}"))
                .set_modified_filename(format!("b/{name}"));
            diff += &options.create_patch(&old, &new).to_string();
        }
        if has_sources && whyplan_analysis::SourceKind::of_name(name).is_some() {
            inputs.push(Input::found(format!("repo/{name}"), None, new.into()));
        }
    }
    inputs.push(Input::in_role(Role::Edit, None, diff.into()));
    inputs
}

fn analysed(inputs: Vec<Input>, values: Values) -> Value {
    let report = analyse_with(inputs, &Knowledge::built_in(), values)
        .unwrap()
        .into_report()
        .unwrap();
    serde_json::from_str(&report.to_json()).unwrap()
}

fn explained(plan: &str, files: Files<'_>) -> Value {
    analysed(inputs(plan, files, true), Values::Shown)
}

/// `FILE:LINE`, `no` or `unknown`, for each change.
fn answers(report: &Value) -> String {
    let answer = |change: &Value| match (change["edited"].as_bool(), &change["edited_at"]) {
        (Some(true), at) => format!("{}:{}", at["file"].as_str().unwrap(), at["line"]),
        (Some(false), _) => "no".into(),
        (None, _) => "unknown".into(),
    };
    Vec::from_iter(items(&report["changes"]).iter().map(answer)).join(" ")
}

/// Plan text in which each address has one changed line.
fn text(changes: &[(&str, &str)]) -> String {
    let update = |(address, line): &(&str, &str)| {
        format!(
            "  # {address} will be updated in-place\n  ~ resource \"a_b\" \"c\" {{\n      ~ {line}\n    }}\n\n"
        )
    };
    let updates: String = changes.iter().map(update).collect();
    format!(
        "{updates}Plan: 0 to add, {} to change, 0 to destroy.\n",
        changes.len()
    )
}

fn resized() -> String {
    text(&[("a_b.c", r#"size = "small" -> "large""#)])
}

fn sized(expression: &str) -> String {
    format!("resource \"a_b\" \"c\" {{\n  size = {expression}\n}}")
}

#[test]
fn a_value_is_followed_through_expressions_entry_by_entry() {
    for (locals, expression, wanted) in [
        (r#"x = "«small|large»""#, "local.x", "locals.tf:2"),
        (
            "m = {\n a = \"«small|large»\"\n b = 1\n}",
            "local.m.a",
            "locals.tf:3",
        ),
        (
            "m = {\n a = \"large\"\n b = «1|2»\n}",
            "local.m[\"a\"]",
            "no",
        ),
        (
            "m = {\n a = \"large\"\n b = «1|2»\n}",
            "lookup(local.m, \"a\", \"x\")",
            "no",
        ),
        (
            "on = «false|true»",
            r#"local.on ? "large" : "small""#,
            "locals.tf:2",
        ),
        (
            "on = true\nother = \"«a|b»\"",
            r#"local.on ? "large" : local.other"#,
            "no",
        ),
        (
            "key = \"«s|l»\"\nm = { s = \"small\", l = \"large\" }",
            "local.m[local.key]",
            "locals.tf:2",
        ),
        (
            "a = { size = \"small\" }\nb = {«| size = \"large\" »}",
            "merge(local.a, local.b).size",
            "locals.tf:3",
        ),
        (
            "l = [\n\"«small|large»\",\n\"x\",\n]",
            "[for item in local.l : trimspace(item)][0]",
            "locals.tf:3",
        ),
        (
            "l = [«\n\"small\",|»\n\"large\",\n]",
            "local.l[0]",
            "locals.tf:3",
        ),
        (
            r#"x = "«SMALL|LARGE»""#,
            r#"replace(lower(local.x), "-", "")"#,
            "locals.tf:2",
        ),
        (r#"x«|    » = "large"«| # bigger»"#, "local.x", "no"),
        (
            "«x = \"large\"\ny = 1|y = 1\nx = \"large\"»",
            "local.x",
            "no",
        ),
        (
            "x = «9007199254740993000001|9007199254740993000002»",
            "f(local.x)",
            "locals.tf:2",
        ),
    ] {
        let (locals, main) = (format!("locals {{\n{locals}\n}}"), sized(expression));
        let report = explained(&resized(), &[("locals.tf", &locals), ("main.tf", &main)]);
        assert_eq!(answers(&report), wanted, "{locals} {expression}");
    }
}

#[test]
fn a_block_that_moves_to_another_file_is_no_edit() {
    let block = sized("\"large\"");
    let files = [
        ("a.tf", &*format!("# A\n«{block}|»")),
        ("b.tf", &*format!("# B\n«|{block}»")),
    ];
    assert_eq!(answers(&explained(&resized(), &files)), "no");
}

#[test]
fn a_variable_file_outranks_a_default() {
    let main = format!(
        "variable \"size\" {{\n  default = \"«small|large»\"\n}}\n{}",
        sized("var.size")
    );
    assert_eq!(
        answers(&explained(&resized(), &[("main.tf", &main)])),
        "main.tf:2"
    );
    let files = [
        ("main.tf", &*main),
        ("terraform.tfvars", "size = \"large\""),
    ];
    assert_eq!(answers(&explained(&resized(), &files)), "no");
}

#[test]
fn only_the_instance_whose_entry_is_edited_is_reached() {
    let main = "variable \"all\" {}\nmodule \"m\" {\n  source = \"./m\"\n  for_each = var.all\n  size = each.value.size\n}";
    let module = format!("variable \"size\" {{}}\n{}", sized("var.size"));
    let values = "all = {\n  x = { size = \"large\" }\n  y = { size = \"«small|large»\" }\n}";
    let line = r#"size = "small" -> "large""#;
    let plan = text(&[
        (r#"module.m["x"].a_b.c"#, line),
        (r#"module.m["y"].a_b.c"#, line),
    ]);
    let report = explained(
        &plan,
        &[
            ("main.tf", main),
            ("m/main.tf", &module),
            ("terraform.tfvars", values),
        ],
    );
    assert_eq!(answers(&report), "no terraform.tfvars:3");
    assert_eq!(
        report["changes"][1]["trace"]["through"],
        json!(["var.all", "module.m[\"y\"].var.size"])
    );
    assert_says(
        &report["verdict"],
        &["1 of 2 changes comes from this edit. 1 does not."],
    );
}

#[test]
fn outputs_dynamic_blocks_files_removals_and_json_syntax_are_followed() {
    let dynamic = "locals {\n  sizes = [\"«small|large»\"]\n}\nresource \"a_b\" \"c\" {\n  dynamic \"size\" {\n    for_each = local.sizes\n    content {\n      name = size.value\n    }\n  }\n}";
    let from_output = format!(
        "module \"m\" {{\n  source = \"./m\"\n}}\n{}",
        sized("module.m.size")
    );
    let from_file = sized(r#"file("${path.module}/size.txt")"#);
    let ignoring = "resource \"a_b\" \"c\" {\n  size = \"large\"\n  lifecycle {\n    ignore_changes = [«size|»]\n  }\n}";
    let cases: [(Files<'_>, &str); 7] = [
        (&[("main.tf", dynamic)], "main.tf:2"),
        (
            &[
                ("main.tf", &from_output),
                (
                    "m/out.tf",
                    "output \"size\" {\n  value = \"«small|large»\"\n}",
                ),
            ],
            "m/out.tf:2",
        ),
        (
            &[("main.tf", &from_file), ("size.txt", "«small|large»")],
            "size.txt:1",
        ),
        (
            &[("main.tf", &from_file), ("other.txt", "«small|large»")],
            "no",
        ),
        (
            &[(
                "main.tf",
                "resource \"a_b\" \"c\" {\n«  size = \"small\"\n|»}",
            )],
            "main.tf:2",
        ),
        (&[("main.tf", ignoring)], "main.tf:4"),
        (
            &[(
                "main.tf.json",
                "{\"resource\": {\"a_b\": {\"c\": {\n\"size\": \"«small|large»\"\n}}}}",
            )],
            "main.tf.json:2",
        ),
    ];
    for (files, wanted) in cases {
        assert_eq!(answers(&explained(&resized(), files)), wanted, "{files:?}");
    }
}

#[test]
fn a_module_from_a_registry_is_followed_once_it_is_installed() {
    let plan = text(&[("module.m.a_b.c", r#"size = "small" -> "large""#)]);
    let call = |version: &str, other: &str| {
        format!(
            "module \"m\" {{\n  source = \"acme/m/cloud\"\n  version = \"{version}\"\n  other = {other}\n}}"
        )
    };
    assert_eq!(
        answers(&explained(
            &plan,
            &[("main.tf", &call("«1.0.0|2.0.0»", "1"))]
        )),
        "main.tf:3"
    );

    let edited = call("1.0.0", "«1|2»");
    let report = explained(&plan, &[("main.tf", &edited)]);
    assert_eq!(answers(&report), "unknown");
    assert_says(
        &report["changes"][0]["trace"],
        &["`module.m`", "terraform init"],
    );

    let manifest = r#"{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}"#;
    let module = sized("\"large\"");
    let files = [
        ("main.tf", &*edited),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/m/main.tf", &module),
    ];
    assert_eq!(answers(&explained(&plan, &files)), "no");
}

#[test]
fn where_the_chain_breaks_no_edit_is_cleared() {
    let other = ("other.tf", "locals {\n  unused = «1|2»\n}");
    let state = format!(
        "data \"terraform_remote_state\" \"s\" {{}}\n{}",
        sized("data.terraform_remote_state.s.outputs.size")
    );
    let given = format!("variable \"size\" {{}}\n{}", sized("var.size"));
    for (main, missing) in [
        (&state, "another configuration"),
        (&given, "TF_VAR_"),
        (&sized("\"medium\""), "another value"),
    ] {
        let report = explained(&resized(), &[("main.tf", main), other]);
        assert_eq!(answers(&report), "unknown", "{main}");
        assert_says(&report["changes"][0]["trace"], &[missing]);
    }
    for setter in [
        (
            "terragrunt.hcl",
            "inputs = {\n  size = \"«small|large»\"\n}",
        ),
        ("ci.yml", "env:\n  TF_VAR_size: «small|large»"),
    ] {
        let report = explained(&resized(), &[("main.tf", &given), setter]);
        assert_eq!(answers(&report), format!("{}:2", setter.0));
    }
}

#[test]
fn without_sources_a_pipeline_may_set_a_value_and_an_ignore_list_does_not() {
    let answer = |file| answers(&analysed(inputs(&resized(), &[file], false), Values::Shown));
    let pipeline = (".gitlab-ci.yml", "variables:\n  TF_VAR_size: «small|large»");
    assert_eq!(answer(pipeline), ".gitlab-ci.yml:2");
    assert_eq!(answer((".gitignore", "«small|large»")), "no");
}

#[test]
fn broken_hcl_and_a_diff_that_does_not_fit_give_a_warning_and_a_report() {
    let main = sized("local.x");
    let report = explained(
        &resized(),
        &[
            ("main.tf", &main),
            ("locals.tf", "locals {\n  x = «1|]»\n}"),
        ],
    );
    assert_says(&report["warnings"], &["`locals.tf`", "line 2"]);
    assert_ne!(answers(&report), "no");

    let mut given = inputs(
        &resized(),
        &[("main.tf", &sized("\"«small|large»\""))],
        false,
    );
    given.push(Input::found(
        "main.tf".into(),
        None,
        sized("\"other\"").into(),
    ));
    let report = analysed(given, Values::Shown);
    assert_says(&report["warnings"], &["does not fit `main.tf` at line 1"]);
    assert_eq!(answers(&report), "main.tf:2");
}

fn with_diff(plan: &str, main: &str, diff: &str) -> Value {
    let inputs = vec![
        Input::new(None, plan.into()),
        Input::found("repo/main.tf".into(), None, main.into()),
        Input::in_role(Role::Edit, None, diff.into()),
    ];
    analysed(inputs, Values::Shown)
}

const RESIZING: &str =
    "@@ -1,3 +1,3 @@\n resource \"a_b\" \"c\" {\n-  size = \"small\"\n+  size = \"large\"\n }\n";

#[test]
fn a_diff_that_is_copied_from_a_terminal_is_the_same_edit() {
    let git = format!("diff --git a/main.tf b/main.tf\n--- a/main.tf\n+++ b/main.tf\n{RESIZING}");
    let each_line = |mark: fn(&str) -> String| git.lines().map(mark).collect::<String>();
    let stamp = "2026-01-02 10:00:00.000000000 +0100";
    for diff in [
        each_line(|line| format!("{line:80}\n")),
        each_line(|line| format!("\x1b[1m{line}\x1b[m\n")),
        format!("--- main.tf    {stamp}\n+++ main.tf {stamp}\n{RESIZING}"),
        format!("--- main.tf (revision 3)\n+++ main.tf (working copy)\n{RESIZING}"),
    ] {
        let report = with_diff(&resized(), &sized("\"large\""), &diff);
        assert_eq!(answers(&report), "main.tf:2", "{diff}");
        assert_eq!(report["warnings"], json!([]));
    }
}

#[test]
fn a_padded_line_that_stays_is_no_edit() {
    let main = sized("<<E\nlarge\nE") + "\n# new";
    let diff =
        "--- main.tf\n+++ main.tf\n@@ -3,4 +3,4 @@\n large  \n E  \n }  \n-# old  \n+# new  \n";
    let plan = text(&[("a_b.c", r#"size = "small" -> "large\n""#)]);
    assert_eq!(answers(&with_diff(&plan, &main, diff)), "no");
}

#[test]
fn a_diff_that_changes_a_source_unseen_clears_nothing() {
    let git = "diff --git a/main.tf b/main.tf\n";
    let renamed = "diff --git a/old.tf b/old.tf.off\nsimilarity index 100%\nrename from old.tf\nrename to old.tf.off\n";
    let unread = "--- a/setup.cfg\n+++ b/setup.cfg\n@@ -1 +1 @@\n-width = 80\n+width = 100\n";
    for (diff, warning) in [
        (
            format!("Only in after: main.tf\n{unread}"),
            "shows no line of `after/main.tf`",
        ),
        (
            format!("{unread}Binary files a/main.tf and b/main.tf differ\n"),
            "shows no line of `b/main.tf`",
        ),
        (
            format!("--- before\n+++ after\n{RESIZING}"),
            "names `after`, but its lines are those of `main.tf`",
        ),
        (
            format!("--- main.tf\n+++ main.tf.new\n{RESIZING}"),
            "turns `main.tf` into `main.tf.new`",
        ),
        (renamed.into(), "turns `old.tf` into `old.tf.off`"),
        (
            format!("{git}index 1..2 100644\nBinary files a/main.tf and b/main.tf differ\n"),
            "shows no line of `main.tf`",
        ),
        (
            format!("{git}index 1..2 100644\n--- a/main.tf\n+++ b/main.tf\n"),
            "shows no line of `main.tf`",
        ),
    ] {
        let report = with_diff(&resized(), &sized("\"large\""), &diff);
        assert_eq!(answers(&report), "unknown", "{diff}");
        assert_says(&report["warnings"], &[warning]);
    }
    for diff in [
        format!("{git}old mode 100644\nnew mode 100755\n"),
        format!("--- a/README.md\n+++ b/README.md\n{RESIZING}"),
        format!("Only in after: notes.txt\n{unread}"),
    ] {
        let report = with_diff(&resized(), &sized("\"large\""), &diff);
        assert_eq!(answers(&report), "no", "{diff}");
    }
}

#[test]
fn without_sources_what_only_reads_as_a_comment_is_still_an_edit() {
    let in_string = sized(r##""${encode("#!/bin/sh «small|large»")}""##);
    let report = analysed(
        inputs(&resized(), &[("main.tf", &in_string)], false),
        Values::Shown,
    );
    assert_eq!(answers(&report), "main.tf:2");

    let script = sized("<<EOT\n    a=1\n    b=2\n    c=3\n    # «first|second»\n    EOT");
    let changed = update(
        "a_b.c",
        json!({"size": "c=3\n# first\n"}),
        json!({"size": "c=3\n# second\n"}),
    );
    let report = analysed(
        inputs(&plan([changed]).to_string(), &[("main.tf", &script)], false),
        Values::Shown,
    );
    assert_eq!(answers(&report), "main.tf:6");
}

#[test]
fn a_replacement_that_the_edit_does_not_force_is_not_handed_on() {
    let plan = r#"
  # a_b.c must be replaced
-/+ resource "a_b" "c" {
      ~ id   = "c-0aa11bb22" -> (known after apply)
      ~ disk = "one" -> "two" # forces replacement
      ~ size = "small" -> "large"
    }

  # a_b.d will be updated in-place
  ~ resource "a_b" "d" {
      ~ target = "c-0aa11bb22" -> (known after apply)
    }

Plan: 1 to add, 1 to change, 1 to destroy.
"#;
    let main = |disk, size| {
        format!(
            "resource \"a_b\" \"c\" {{\n  disk = \"{disk}\"\n  size = \"{size}\"\n}}\nresource \"a_b\" \"d\" {{\n  target = a_b.c.id\n}}"
        )
    };
    let report = explained(plan, &[("main.tf", &main("two", "«small|large»"))]);
    assert_eq!(answers(&report), "main.tf:3 no");
    assert_says(
        &report["changes"][0]["trace"],
        &["replaced without this edit too"],
    );
    assert_eq!(
        answers(&explained(
            plan,
            &[("main.tf", &main("«one|two»", "large"))]
        )),
        "main.tf:2 main.tf:2"
    );
}

#[test]
fn no_secret_of_the_sources_enters_a_report() {
    let digest = |expression| format!("resource \"a_b\" \"c\" {{\n  size = sha1({expression})\n}}");
    let (of_variable, of_entry) = (digest("var.pin"), sized("var.all.size"));
    let cases: [Files<'_>; 5] = [
        &[
            ("main.tf", &of_variable),
            ("v.tf", "variable \"pin\" {\n  sensitive = true\n}"),
            ("terraform.tfvars", "pin = \"«otter|badger»\""),
        ],
        &[
            ("main.tf", &digest("var.db_password")),
            (
                "v.tf",
                "variable \"db_password\" {\n  default = \"«otter|badger»\"\n}",
            ),
        ],
        &[
            ("main.tf", &of_entry),
            ("v.tf", "variable \"all\" {}"),
            (
                "terraform.tfvars",
                "all = { size = \"«small|large»\", password = \"badger-otter\" }",
            ),
        ],
        &[
            ("main.tf", &of_entry),
            ("v.tf", "variable \"all\" {}"),
            (
                "terraform.tfvars",
                "all = { size = \"«small|large»\", x = \"badger7Kq2otter9\" }",
            ),
        ],
        &[(
            "main.tf",
            &sized("\"«small|large»\" # log in as otter, with badger"),
        )],
    ];
    for files in cases {
        let report = explained(&resized(), files);
        assert!(
            !items(&report["changes"][0]["trace"]["lines"]).is_empty(),
            "{files:?}"
        );
        let json = report.to_string();
        assert!(
            !json.contains("otter") && !json.contains("badger"),
            "{json}"
        );
    }
}

#[test]
fn without_values_the_line_is_named_and_not_shown() {
    let files = [("main.tf", &*sized("\"«small|large»\""))];
    let fresh = analysed(inputs(&resized(), &files, true), Values::LeftOut);
    let stripped = crate::support::typed(&explained(&resized(), &files)).without_values();
    for report in [fresh, serde_json::from_str(&stripped.to_json()).unwrap()] {
        assert_eq!(answers(&report), "main.tf:2");
        assert!(!report.to_string().contains("large"));
    }
}

#[test]
fn with_neither_sources_nor_a_diff_an_edit_is_not_the_headline() {
    let report = report(resized());
    assert!(
        !report["stories"][0]["title"]
            .as_str()
            .unwrap()
            .contains("edit")
    );
    assert_says(
        &report["changes"][0]["cause"],
        &["outside Terraform", "The diff would decide"],
    );
}

#[test]
fn a_configuration_with_no_plan_gets_an_outlook_and_no_changes() {
    let thread = "We lose old versions.\n```hcl\nresource \"aws_lambda_layer_version\" \"shared\" {\n  layer_name = \"libs\n}\n```";
    let report = report(thread);
    assert_eq!(
        (&report["verdict"]["complete"], &report["changes"]),
        (&json!(false), &json!([]))
    );
    assert_says(
        &report["notices"][0],
        &["aws_lambda_layer_version.shared", "skip_destroy"],
    );
}
