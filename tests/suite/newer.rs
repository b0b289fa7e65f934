//! A report from a later release, with names and fields that this one does not know.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use whyplan_report::kinds::{CauseKind, RiskKind};
use whyplan_report::link::DEFAULT_LIMIT;
use whyplan_report::markdown::{self, Links};
use whyplan_report::{Report, html};

use crate::support::{opened, root, typed, viewer};

/// Each name that starts with `new-` stands for one that a later release added.
const NEWER: &str = include_str!("../stored/newer.json");

fn newer() -> Value {
    serde_json::from_str(NEWER).unwrap()
}

fn new_names() -> BTreeSet<&'static str> {
    let names = NEWER.split('"').filter(|text| text.starts_with("new-"));
    names.collect()
}

fn schema() -> Value {
    serde_json::from_slice(&std::fs::read(root().join("docs/report.schema.json")).unwrap()).unwrap()
}

#[test]
fn the_schema_allows_new_names_and_the_sample_has_one_in_every_place() {
    let schema = schema();
    jsonschema::validate(&schema, &newer()).unwrap();

    let definitions = schema["$defs"].as_object().unwrap();
    let open_sets = definitions
        .iter()
        .filter(|(_, definition)| definition["anyOf"].is_array());
    let uses = |name| schema.to_string().matches(&format!("/{name}\"")).count();
    let places: usize = open_sets.map(|(name, _)| uses(name)).sum();
    assert_eq!(new_names().len(), places);
}

#[test]
fn new_names_come_through_json_and_links_unchanged() {
    let report = typed(&newer());
    let written: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(written, newer());
    let links = viewer().links(&report, DEFAULT_LIMIT);
    assert_eq!(opened(&links[0].url), report);
}

#[test]
fn markdown_and_html_show_each_new_name_and_its_text() {
    let report = typed(&newer());
    for view in [
        markdown::render(&report, Some(markdown::DEFAULT_LIMIT), &Links::Never),
        html::render(&report, &Links::Never),
    ] {
        let texts = ["It was asked for.", "It costs more.", "The tier rises."];
        for expected in new_names().into_iter().chain(texts) {
            assert!(view.contains(expected), "{expected} is not in {view}");
        }
    }
}

#[test]
fn new_fields_are_passed_over_in_every_record() {
    fn add_field(json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(add_field),
            Value::Object(fields) => {
                fields.values_mut().for_each(add_field);
                fields.insert("later".into(), json!({"kind": [1, null]}));
            }
            _ => {}
        }
    }
    let mut extended = newer();
    add_field(&mut extended);
    jsonschema::validate(&schema(), &extended).unwrap();
    assert_eq!(typed(&extended), typed(&newer()));
}

#[test]
fn a_new_severity_or_an_overlong_name_asks_for_a_newer_whyplan() {
    let open = |old: &str, new: &str| Report::from_json(&NEWER.replace(old, new));
    assert!(open("new-risk", &"x".repeat(40)).is_ok());
    for (old, new, cause) in [
        ("\"low\"", "\"grave\"", "unfamiliar severity"),
        ("new-risk", &"x".repeat(41), "longer than 40 bytes"),
        ("new-order", &"x".repeat(41), "longer than 40 bytes"),
    ] {
        let message = open(old, new).unwrap_err().to_string();
        assert!(message.contains("needs a newer whyplan"), "{message}");
        assert!(message.contains(cause), "{message}");
    }
    let not_a_name = open("\"new-risk\"", "7").unwrap_err().to_string();
    assert!(not_a_name.contains("damaged"), "{not_a_name}");
}

#[test]
fn a_fix_in_a_new_language_loses_its_code_with_the_values() {
    assert!(NEWER.contains("tier: platinum"));
    let stripped = typed(&newer()).without_values().to_json();
    assert!(!stripped.contains("platinum"), "{stripped}");
}

#[test]
fn a_label_never_holds_what_could_disturb_a_view() {
    for name in ["", " ", r"a\u202eb", r"a\nb"] {
        let report = Report::from_json(&NEWER.replace("new-risk", name)).unwrap();
        assert_eq!(report.changes[0].risks[0].kind.label(), "unfamiliar");
    }
}

#[test]
fn outside_a_report_a_new_name_is_refused() {
    assert_eq!(RiskKind::from_name("new-risk"), None);
    for name in ["new-cause", "Unfamiliar"] {
        assert!(serde_json::from_value::<CauseKind>(json!(name)).is_err());
    }
}
