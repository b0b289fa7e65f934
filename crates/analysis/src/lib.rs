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

mod amounts;
mod content;
mod diff;
mod direction;
mod edits;
mod facts;
mod fates;
mod findings;
mod graph;
mod history;
mod judge;
// Public only so that its examples can show what does not compile.
#[doc(hidden)]
pub mod message;
mod needles;
mod pipeline;
mod publish;
mod recover;
mod rules;
mod secrets;
mod shapes;
mod stories;
mod subject;
mod unit;
mod upgrade;

#[doc(hidden)]
pub use whyplan_knowledge::{Facts, Knowledge, Sheet, glob};
use whyplan_plan::Read;
pub use whyplan_plan::{Input, ReadError};
#[doc(hidden)]
pub use whyplan_plan::{MANIFEST, Role, SourceKind, installed_modules, local_modules};
pub use whyplan_report::Report;
#[doc(hidden)]
pub use whyplan_report::Stored;

#[doc(hidden)]
pub use crate::publish::Values;

/// Reads plans, and any lock files beside them, and makes one report of them all. A single
/// input that is a stored report or a link is opened as it is.
pub fn analyse(inputs: Vec<Input>) -> Result<Report, ReadError> {
    analyse_with(inputs, &Knowledge::built_in(), Values::Shown)?.into_report()
}

/// What the inputs came to. A stored report is left unopened, so that the worker needs no code for it.
#[doc(hidden)]
pub enum Analysed {
    Fresh(Box<Report>),
    Stored(Stored),
}

#[doc(hidden)]
pub fn analyse_with(
    inputs: Vec<Input>,
    knowledge: &Knowledge,
    values: Values,
) -> Result<Analysed, ReadError> {
    let mut analysed = Analysed::Fresh(Box::new(Report::empty()));
    analyse_into(inputs, knowledge, values, &mut |made| analysed = made)?;
    Ok(analysed)
}

/// Calls `deliver` once, without first freeing the plans, which takes a while if they are large.
#[doc(hidden)]
pub fn analyse_into(
    inputs: Vec<Input>,
    knowledge: &Knowledge,
    values: Values,
    deliver: &mut dyn FnMut(Analysed),
) -> Result<(), ReadError> {
    match whyplan_plan::read(inputs)? {
        Read::Given(mut given) => {
            let deliver = &mut |report| deliver(Analysed::Fresh(Box::new(report)));
            pipeline::report(&mut given, knowledge, values, deliver)?;
        }
        Read::Report(json) => deliver(Analysed::Stored(Stored::Json(json))),
        Read::Link(fragment) => deliver(Analysed::Stored(pipeline::stored_in(&fragment))),
    }
    Ok(())
}

impl Analysed {
    pub fn into_report(self) -> Result<Report, ReadError> {
        match self {
            Self::Fresh(report) => Ok(*report),
            Self::Stored(stored) => stored
                .open()
                .map_err(|error| ReadError::of_report(error.to_string())),
        }
    }
}

/// What a user reads about a rule, as Markdown for [`whyplan_report::rule_page`].
#[doc(hidden)]
pub struct RulePage {
    pub id: &'static str,
    pub page: &'static str,
}

/// In order of precedence.
#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
pub fn rule_pages() -> Vec<RulePage> {
    let page = |rule: &rules::Rule| RulePage {
        id: rule.id,
        page: rule.page,
    };
    rules::RULES.iter().map(page).collect()
}
