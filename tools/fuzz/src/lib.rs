//! What every fuzz target checks.

use whyplan_analysis::{Arriving, Input, Report, analyse};

/// Any input gives an error or a report that opens again, and never a panic. In chunks it gives the same.
pub fn check(bytes: Vec<u8>) {
    let mut file = Arriving::new(bytes.len());
    bytes.chunks(777).for_each(|chunk| file.append(chunk));
    let [chunked, whole] = [file.into_input(None), Input::new(None, bytes)]
        .map(|input| analyse(vec![input]).map_err(|error| error.to_string()));
    assert_eq!(chunked, whole);
    if let Ok(report) = whole {
        assert_eq!(Report::from_json(&report.to_json()).as_ref(), Ok(&report));
    }
}
