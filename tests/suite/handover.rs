//! What happens to a finished report before a view gets it: the last masking, and the trip to the page.

use std::cell::Cell;

use serde_json::json;
use whyplan_analysis::{Analysed, Input, Report, analyse_in_steps};

use crate::support::{all_reports, delete, large_plan, plan, report, typed};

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
fn the_early_verdict_is_the_final_one_and_is_masked_too() {
    let secret = "Tr0ub4dor-and-3";
    let lost = delete(
        &format!("aws_db_instance.orders[\"{secret}\"]"),
        json!({"password": secret}),
    );
    let early = Cell::new(None);
    let input = Input::new(None, plan([lost]).to_string().into_bytes());
    let Ok(Analysed::Fresh(report)) = analyse_in_steps(vec![input], &|head| early.set(Some(head)))
    else {
        panic!("no report");
    };
    let early = early.take().unwrap();
    assert_eq!(
        (&early.verdict, &early.summary),
        (&report.verdict, &report.summary)
    );
    assert!(early.verdict.headline.contains("orders") && !early.to_json().contains(secret));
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
