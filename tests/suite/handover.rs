//! A finished report's trip from the worker to the page.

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
