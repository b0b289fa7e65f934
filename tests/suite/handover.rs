//! What happens to a finished report before a view gets it: the last masking, and the trip to the page.

use whyplan_analysis::Report;

use crate::support::{all_reports, large_plan, report, typed};

#[test]
fn a_report_is_whole_again_after_going_in_parts() {
    let large = report(large_plan(1000));
    for report in all_reports()
        .iter()
        .map(|(_, report)| report)
        .chain([&large])
        .map(typed)
    {
        let joined = report
            .clone()
            .into_parts()
            .fold(None, |so_far, part| Report::with_part(so_far, &part));
        assert_eq!(joined, Some(report));
    }
}

#[test]
fn the_last_masking_reaches_every_string_but_the_vocabulary() {
    fn check(name: &str, json: &serde_json::Value) {
        const VOCABULARY: &[&str] = &[
            "kind",
            "action",
            "order",
            "severity",
            "confidence",
            "edit",
            "cause",
            "form",
            "language",
        ];
        match json {
            serde_json::Value::String(text) => {
                assert!(text == "?" || VOCABULARY.contains(&name), "{name}")
            }
            serde_json::Value::Array(items) => items.iter().for_each(|item| check(name, item)),
            serde_json::Value::Object(fields) => {
                fields.iter().for_each(|(name, field)| check(name, field))
            }
            _ => {}
        }
    }
    for (_, report) in all_reports() {
        let mut report = typed(&report);
        report.for_each_text(&mut |text| *text = "?".into());
        check("", &serde_json::from_str(&report.to_json()).unwrap());
    }
}
