//! The published JSON Schema is the one that the types give, and real reports follow it.

use std::fs;

use whyplan_report::Report;

use crate::support::{all_reports, root};

fn assert_generated(path: &str, content: &str) {
    let path = root().join(path);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, content).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap() == content,
        "{} is stale: run the tests with UPDATE_DOCS=1",
        path.display()
    );
}

#[test]
fn the_generated_docs_are_current() {
    assert_generated(
        "docs/report.schema.json",
        &(serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap() + "\n"),
    );
    let kinds = fs::read_to_string(root().join("crates/cli/kinds.md")).unwrap();
    assert_generated(
        "docs/kinds.md",
        &format!("<!-- Generated from crates/cli/kinds.md. -->\n{kinds}"),
    );
    assert_generated("docs/rules.md", &rules_manual());
}

/// The page fetches this file too, and finds a rule by its heading.
fn rules_manual() -> String {
    let mut manual = String::from(
        "<!-- Generated from the pages in crates/analysis/src/rules. -->\n# Rules\n\n\
         Each cause, risk and version note in a report names the rule that found it. \
         `whyplan explain ID` prints a rule's page. The rules stand in order of precedence.\n",
    );
    for rule in whyplan_analysis::rule_pages() {
        manual += &format!("\n## {}\n\n{}", rule.id, rule.page);
    }
    manual
}

#[test]
fn every_report_follows_the_schema_and_opens_again_unchanged() {
    let schema =
        serde_json::from_slice(&fs::read(root().join("docs/report.schema.json")).unwrap()).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    for (name, report) in all_reports() {
        validator
            .validate(&report)
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let reopened = Report::from_json(&report.to_string()).unwrap().to_json();
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&reopened).unwrap(),
            report,
            "{name}"
        );
    }
}
