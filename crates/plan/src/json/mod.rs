//! `terraform show -json` and `tofu show -json`, format 0.1 to 1.2, and HCP Terraform's redacted plan.

mod changes;
mod config;
mod cursor;
mod direct;
mod document;
mod fields;
mod lazy;
mod node;
mod outline;
mod source;
mod state;
mod unplanned;
mod value;

use self::fields::{Fields, FromOutline};
use self::node::Node;
use self::outline::Outline;
pub(crate) use self::source::to_hcl;
use crate::content::Content;
use crate::error::Problem;
use crate::model::Plan;

/// Top-level fields that can come first in a plan, in Terraform's order or a sorted one.
const FIRST_FIELDS: &[&str] = &[
    "format_version",
    "terraform_version",
    "planned_values",
    "resource_changes",
    "action_invocations",
    "applyable",
    "checks",
    "complete",
    "configuration",
    "errored",
    "output_changes",
    "plan_format_version",
    "remote_plan_format",
];

pub(crate) enum Document {
    Plan(Box<Plan>),
    /// What `version -json` prints.
    Versions(Content),
}

/// Reads the document that `text` starts with, and returns its length too. The outer problem is one
/// of syntax, which leaves the length unknown.
pub(crate) fn read(text: &str) -> Result<(Result<Document, Problem>, usize), Problem> {
    let (outline, length) = Outline::read(text)?;
    let mut fields = Fields::from_outline(outline).unwrap_or_default();
    let document = match document::read_versions(&mut fields) {
        Some(printed) => Ok(Document::Versions(printed)),
        None => document::read(&text[..length], fields).map(|plan| Document::Plan(plan.into())),
    };
    Ok((document, length))
}

pub(crate) fn starts_plan(text: &str) -> bool {
    let first = text
        .strip_prefix('{')
        .and_then(|rest| rest.trim_start().strip_prefix('"'));
    first.is_some_and(|rest| {
        FIRST_FIELDS.iter().any(|name| {
            rest.strip_prefix(name)
                .is_some_and(|after| after.starts_with('"'))
        })
    })
}

/// Whether all of `text` is one JSON array.
pub(crate) fn is_array(text: &str) -> bool {
    text.trim_start().starts_with('[') && Node::read(text).is_ok()
}
