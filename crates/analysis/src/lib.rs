//! Explains a Terraform or OpenTofu plan: why each change is there, what it puts at risk, and what to do.
//!
//! This crate touches no file, network or clock. The same input gives the same [`Report`], natively
//! and in wasm, and a report holds no secret.
//!
//! ```
//! use whyplan_analysis::{Input, analyse};
//!
//! let plan = br#"{"format_version": "1.2", "planned_values": {}}"#;
//! let report = analyse(vec![Input::new(None, plan.to_vec())])?;
//! assert!(report.to_json().contains("No changes"));
//! # Ok::<(), whyplan_analysis::ReadError>(())
//! ```

mod assemble;
mod causes;
mod changes;
mod content;
mod diff;
mod fixes;
mod graph;
mod knowledge;
mod needles;
mod risks;
mod secrets;
mod shapes;
mod stories;
mod unit;
mod verdict;
mod versions;

use whyplan_plan::Read;
pub use whyplan_plan::{Input, ReadError};
pub use whyplan_report::Report;
use whyplan_report::link::{self, Fragment};

#[doc(hidden)]
pub use crate::knowledge::{Facts, glob};

/// Reads plans, and any lock files beside them, and makes one report of them all. A single
/// input that is a stored report or a link is opened as it is.
pub fn analyse(inputs: Vec<Input>) -> Result<Report, ReadError> {
    analyse_with(inputs, &Facts::default())
}

/// As [`analyse`], with a team's own facts over the built-in ones.
#[doc(hidden)]
pub fn analyse_with(inputs: Vec<Input>, facts: &Facts) -> Result<Report, ReadError> {
    let reopened = match whyplan_plan::read(inputs)? {
        Read::Plans(plans) => return Ok(assemble::report(plans, &facts.over_built_in())),
        Read::Report(json) => Report::from_json(&json),
        Read::Link(fragment) => link::decode(&Fragment::parse(&fragment).payload.unwrap_or_default()),
    };
    reopened
        .map(|report| Report { is_reopened: true, ..report })
        .map_err(|error| ReadError::of_report(error.to_string()))
}
