//! `terraform show -json` and `tofu show -json`, format 0.1 to 1.2.

mod changes;
mod config;
mod document;
mod fields;
mod state;
mod value;

use std::rc::Rc;

use serde_json::error::Category;
use serde_json::value::RawValue;

pub(crate) use self::changes::provider_source;
pub(crate) use self::config::{body, keep, keep_constants};
use self::document::Document;
pub use self::value::LazyValue;
use crate::error::Problem;
use crate::read::Content;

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
pub(crate) fn read(source: &Rc<String>) -> Result<Content, Problem> {
    let mut content = Content::default();
    let mut rest = source.trim_start();
    let mut is_expected = true;
    while !rest.is_empty() {
        if !(starts_plan(rest) || (is_expected && rest.starts_with('{'))) {
            rest = rest.split_once('\n').map_or("", |(_, tail)| tail.trim_start());
            is_expected = false;
            continue;
        }
        let start = source.len() - rest.len();
        let mut documents = serde_json::Deserializer::from_str(rest).into_iter::<Document<'_>>();
        let Some(parsed) = documents.next() else { break };
        let mut parsed =
            parsed.map_err(|error| match problem(&error).below(source[..start].matches('\n').count()) {
                Problem::BadJson { .. } if error.is_data() && !starts_plan(rest) => Problem::OtherJson,
                Problem::BadJson { line, column, .. } if error.is_data() => Problem::BadShape(format!(
                    "line {line}, column {column} does not have the form that Terraform writes"
                )),
                other => other,
            })?;
        match document::read_versions(&mut parsed.fields) {
            Some(versions) => content.versions.extend(versions),
            None => content.plans.push(document::read(source, parsed)?),
        }
        rest = rest[documents.byte_offset()..].trim_start();
        is_expected = true;
    }
    Ok(content)
}

fn starts_plan(text: &str) -> bool {
    let first = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    first.is_some_and(|rest| {
        FIRST_FIELDS.iter().any(|name| rest.strip_prefix(name).is_some_and(|it| it.starts_with('"')))
    })
}

/// Whether all of `text` is one JSON array.
pub(crate) fn is_array(text: &str) -> bool {
    text.trim_start().starts_with('[') && serde_json::from_str::<&RawValue>(text).is_ok()
}

/// Words a parser's error without its data errors' text, which quotes the input.
fn problem(error: &serde_json::Error) -> Problem {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    match error.classify() {
        Category::Eof => Problem::CutOff { line, column },
        Category::Syntax if message.starts_with("recursion limit") => Problem::TooDeep,
        Category::Syntax => {
            let what = message.split(" at line ").next().unwrap_or_default().to_owned();
            Problem::BadJson { line, column, what }
        }
        Category::Data | Category::Io => {
            Problem::BadJson { line, column, what: "this is not an object".into() }
        }
    }
}

/// Parses the part of a plan that `name` names.
fn parse<'a, T: serde::Deserialize<'a>>(name: &str, raw: &'a RawValue) -> Result<T, Problem> {
    serde_json::from_str(raw.get()).map_err(|error| match problem(&error) {
        Problem::TooDeep => Problem::TooDeep,
        _ => Problem::BadShape(format!("`{name}` does not have the form that Terraform writes")),
    })
}
