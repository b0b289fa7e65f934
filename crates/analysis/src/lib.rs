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

use whyplan_plan::Read;
pub use whyplan_plan::{Input, ReadError};
pub use whyplan_report::Report;
#[doc(hidden)]
pub use whyplan_report::Stored;
use whyplan_report::link::Fragment;

#[doc(hidden)]
pub use crate::knowledge::{Facts, Knowledge, glob};

/// Reads plans, and any lock files beside them, and makes one report of them all. A single
/// input that is a stored report or a link is opened as it is.
pub fn analyse(inputs: Vec<Input>) -> Result<Report, ReadError> {
    analyse_with(inputs, Knowledge::built_in(), Values::Shown)?.into_report()
}

/// Whether a report shows values, or only addresses, attribute names, causes and risks.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Values {
    Shown,
    LeftOut,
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
    Ok(match whyplan_plan::read(inputs)? {
        Read::Given(mut given) => {
            let report = assemble::report(&mut given.plans, knowledge);
            Analysed::Fresh(Box::new(match values {
                Values::Shown => report,
                Values::LeftOut => report.without_values(),
            }))
        }
        Read::Report(json) => Analysed::Stored(Stored::Json(json)),
        Read::Link(fragment) => {
            let payload = Fragment::parse(&fragment).payload.unwrap_or_default();
            Analysed::Stored(Stored::Link(payload))
        }
    })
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

#[doc(hidden)]
pub fn rule_pages() -> Vec<RulePage> {
    vec![RulePage {
        id: "tainted",
        page: TAINTED_PAGE,
    }]
}

const TAINTED_PAGE: &str = "\
An object is replaced because the state marks it as tainted.

### What it finds

A replacement whose reason is a taint. An object is tainted when:

- its creation failed part of the way, as when a provisioner fails;
- someone ran `terraform taint`.

### Why it matters

Nothing in the configuration asks for the replacement, so the pull request does not show it. The object may be working, and in use.

### Example

```text
  # aws_instance.web is tainted, so must be replaced
-/+ resource \"aws_instance\" \"web\" {
```

### The fix

If the object is broken, apply the plan. If you have checked that it works, clear the mark and plan again:

```sh
terraform untaint aws_instance.web
```
";
