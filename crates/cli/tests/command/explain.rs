//! How a user learns more: `explain`, the ids in a report, `--help` and completions.

use whyplan_analysis::rule_pages;

use crate::support::{NEWER, assert_holds, assert_refused, run, stdout, whyplan};

#[test]
fn a_kind_is_explained_and_listed() {
    let page = stdout(&["explain", "deferred-read"], &[], "");
    assert!(page.starts_with("Cause. A data source"), "{page}");
    assert_holds(&page, &["`depends_on`"]);
    assert_holds(&stdout(&["explain"], &[], ""), &["`second-apply`: Risk."]);
}

#[test]
fn every_rule_is_explained_and_listed() {
    let index = stdout(&["explain"], &[], "");
    assert!(!rule_pages().is_empty());
    for rule in rule_pages() {
        assert_holds(&index, &[&format!("- `{}`: ", rule.id)]);
        let page = stdout(&["explain", rule.id], &[], "");
        assert_holds(&page, &["\nWHAT IT FINDS\n", "\nTHE FIX\n"]);
        assert!(!page.contains("```"), "{page}");
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest_if_one_is_near() {
    let explain = |name| run(whyplan(&["explain", name], &[]), "");
    assert_refused(&explain("taintd"), &["`taintd`", "mean `tainted`?"]);
    assert_refused(&explain("DATA_LOSS"), &["mean `data-loss`?"]);
    assert_refused(&explain("zzz"), &["`zzz`. `whyplan explain` lists"]);
}

#[test]
fn a_report_names_each_rule_and_says_once_how_to_look_it_up() {
    let text = stdout(&[], &[("COLUMNS", "120")], NEWER);
    let findings = [
        "It was asked for. [later-request]",
        "It costs more. [later-price]",
        "The tier rises. [later-tier]",
    ];
    assert_holds(&text, &findings);
    let markdown = stdout(&["--format", "markdown"], &[], NEWER);
    assert_holds(
        &markdown,
        &["`later-request`", "`later-price`", "`later-tier`"],
    );
    for view in [text, markdown] {
        assert_eq!(view.matches("`whyplan explain RULE`").count(), 1, "{view}");
    }

    let first_release = include_str!("../../../../tests/stored/1-cascade.json");
    assert!(!stdout(&[], &[], first_release).contains("whyplan explain"));
}

#[test]
fn shells_complete_flags_and_names() {
    for shell in ["bash", "zsh", "fish"] {
        assert_holds(&stdout(&["completions", shell], &[], ""), &["fail-on"]);
    }
    let script = stdout(&["completions", "zsh"], &[], "");
    assert_holds(&script, &["second-apply", "tainted"]);
    assert_holds(&stdout(&["--help"], &[], ""), &["Examples:"]);
}
