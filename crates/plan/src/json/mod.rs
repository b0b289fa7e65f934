//! `terraform show -json` and `tofu show -json`, format 0.1 to 1.2.

mod changes;
mod config;
mod document;
mod fields;
mod lazy;
mod state;
mod syntax;
mod value;

use serde::de::IgnoredAny;

use self::fields::{Fields, FromNode};
use self::syntax::{Fault, Outline};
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
        let outline = Outline::of(rest).map_err(|fault| match fault {
            Fault::TooDeep => Problem::TooDeep,
            Fault::Malformed => {
                locate_fault(rest).below(source[..source.len() - rest.len()].matches('\n').count())
            }
        })?;
        let mut fields = Fields::from_node(outline.root()).unwrap_or_default();
        match document::read_versions(&mut fields) {
            Some(printed) => {
                content.versions.extend(printed.versions);
                content.tool = content.tool.or(printed.tool);
            }
            None => content.plans.push(document::read(source, fields)?),
        }
        rest = rest[outline.root().text().len()..].trim_start();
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
                .is_some_and(|it| it.starts_with('"'))
        })
    })
}

/// Whether all of `text` is one JSON array.
pub(crate) fn is_array(text: &str) -> bool {
    text.trim_start().starts_with('[') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Says what is wrong with the malformed document that `text` starts with. Syntax errors quote no input.
fn locate_fault(text: &str) -> Problem {
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else {
        return Problem::OtherJson;
    };
    let (line, column) = (error.line(), error.column());
    if error.is_eof() {
        return Problem::CutOff { line, column };
    }
    let what = error
        .to_string()
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .to_owned();
    Problem::BadJson { line, column, what }
}
