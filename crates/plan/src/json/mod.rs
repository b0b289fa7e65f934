//! `terraform show -json` and `tofu show -json`, format 0.1 to 1.2.

mod changes;
mod config;
mod document;
mod fields;
mod lazy;
mod node;
mod outline;
mod state;
mod value;

use serde::de::IgnoredAny;

use self::fields::{Fields, FromOutline};
use self::outline::{Outline, Part};
use crate::content::Content;
use crate::error::Problem;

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
];

/// Reads every document that starts a line, as Terragrunt prints them, and passes over the lines
/// that a shell or a wrapper put around them. With no such document, the content is empty.
pub(crate) fn read(source: &str) -> Result<Content, Problem> {
    let mut content = Content::default();
    let mut rest = source.trim_start();
    let mut is_expected = true;
    while !rest.is_empty() {
        if !(starts_plan(rest) || (is_expected && rest.starts_with('{'))) {
            rest = rest
                .split_once('\n')
                .map_or("", |(_, tail)| tail.trim_start());
            is_expected = false;
            continue;
        }
        let (outline, length) = Outline::read(rest, Part::Document).map_err(|problem| {
            let passed = &source[..source.len() - rest.len()];
            problem.below(passed.matches('\n').count())
        })?;
        let mut fields = Fields::from_outline(outline).unwrap_or_default();
        match document::read_versions(&mut fields) {
            Some(printed) => {
                content.versions.extend(printed.versions);
                content.tool = content.tool.or(printed.tool);
            }
            None => content.plans.push(document::read(source, fields)?),
        }
        rest = rest[length..].trim_start();
        is_expected = true;
    }
    Ok(content)
}

fn starts_plan(text: &str) -> bool {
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
    text.trim_start().starts_with('[') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}
