//! What every fuzz target checks.

use whyplan_analysis::{Input, Report, analyse};

/// Any input gives an error or a report that opens again, and never a panic.
pub fn check(bytes: Vec<u8>) {
    if let Ok(report) = analyse(vec![Input::new(None, bytes)]) {
        assert_eq!(Report::from_json(&report.to_json()).as_ref(), Ok(&report));
        report.without_values();
    }
}
