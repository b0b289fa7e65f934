//! What every fuzz target checks.

use whyplan_analysis::{Input, Report, analyse};

/// Any input gives an error or a report that opens again, and never a panic.
pub fn check(bytes: Vec<u8>) {
    check_all(vec![Input::new(None, bytes)]);
}

pub fn check_all(inputs: Vec<Input>) {
    if let Ok(report) = analyse(inputs) {
        assert_eq!(Report::from_json(&report.to_json()).as_ref(), Ok(&report));
        report.without_values();
    }
}
