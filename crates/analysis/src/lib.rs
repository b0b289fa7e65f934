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
mod sections;
mod shapes;
mod stories;
mod unit;
mod verdict;
mod versions;

#[doc(hidden)]
pub use whyplan_plan::Arriving;
pub use whyplan_plan::{Input, ReadError};
use whyplan_plan::{Plan, Read};
pub use whyplan_report::Report;
#[doc(hidden)]
pub use whyplan_report::Stored;
use whyplan_report::link::Fragment;

use crate::knowledge::Knowledge;
#[doc(hidden)]
pub use crate::knowledge::{Facts, glob};

/// Reads plans, and any lock files beside them, and makes one report of them all. A single
/// input that is a stored report or a link is opened as it is.
pub fn analyse(inputs: Vec<Input>) -> Result<Report, ReadError> {
    run(inputs, Knowledge::built_in(), None, drop)?.into_report()
}

/// What the inputs came to. A stored report is left unopened, so that the worker needs no code for it.
#[doc(hidden)]
pub enum Analysed {
    Fresh(Box<Report>),
    Stored(Stored),
}

/// As [`analyse`], with a team's own facts over the built-in ones, for a process that ends next:
/// it saves the time of freeing large plans.
#[doc(hidden)]
pub fn analyse_once(inputs: Vec<Input>, facts: &Facts) -> Result<Report, ReadError> {
    run(inputs, &facts.over_built_in(), None, free_if_small)?.into_report()
}

/// For a worker, which ends next too. `on_verdict` gets a report with none of the lists, as soon as
/// the verdict is known.
#[doc(hidden)]
pub fn analyse_in_steps(
    inputs: Vec<Input>,
    on_verdict: &dyn Fn(Report),
) -> Result<Analysed, ReadError> {
    run(
        inputs,
        Knowledge::built_in(),
        Some(on_verdict),
        free_if_small,
    )
}

fn free_if_small(plans: Vec<Plan>) {
    const MANY_OBJECTS: usize = 100;
    if plans
        .iter()
        .any(|plan| plan.changes.len() + plan.untouched.len() >= MANY_OBJECTS)
    {
        std::mem::forget(plans);
    }
}

fn run(
    inputs: Vec<Input>,
    knowledge: &Knowledge,
    on_verdict: Option<&dyn Fn(Report)>,
    dispose: fn(Vec<Plan>),
) -> Result<Analysed, ReadError> {
    Ok(match whyplan_plan::read(inputs)? {
        Read::Plans(mut plans) => {
            let report = assemble::report(&mut plans, knowledge, on_verdict);
            dispose(plans);
            Analysed::Fresh(Box::new(report))
        }
        Read::Report(json) => Analysed::Stored(Stored::Json(json)),
        Read::Link(fragment) => Analysed::Stored(Stored::Link(
            Fragment::parse(&fragment).payload.unwrap_or_default(),
        )),
    })
}

impl Analysed {
    fn into_report(self) -> Result<Report, ReadError> {
        match self {
            Self::Fresh(report) => Ok(*report),
            Self::Stored(stored) => stored
                .open()
                .map_err(|error| ReadError::of_report(error.to_string())),
        }
    }
}
