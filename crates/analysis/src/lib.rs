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
mod risks;
mod secrets;
mod shapes;
mod stories;
mod unit;
mod verdict;
mod versions;

pub use whyplan_plan::{Input, ReadError};
pub use whyplan_report::Report;

/// Reads plans, and any lock files beside them, and makes one report of them all.
pub fn analyse(inputs: Vec<Input>) -> Result<Report, ReadError> {
    Ok(assemble::report(whyplan_plan::read(inputs)?, knowledge::Knowledge::built_in()))
}
