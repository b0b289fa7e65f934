//! `terraform show -json` and `tofu show -json`, format 0.1 to 1.2.

mod changes;
mod config;
mod document;
mod state;
mod value;

use std::rc::Rc;

use serde_json::error::Category;
use serde_json::value::RawValue;

use self::document::Fields;
pub use self::value::LazyValue;
use crate::error::Problem;
use crate::model::Plan;

/// Reads one document, or several in a row as Terragrunt prints them.
pub(crate) fn read(text: String) -> Result<Vec<Plan>, Problem> {
    let source = Rc::new(text);
    if source.trim_start().starts_with('[') {
        return Err(serde_json::from_str::<&RawValue>(&source)
            .map_or_else(|error| problem(&error), |_| Problem::OtherJson));
    }
    serde_json::Deserializer::from_str(&source)
        .into_iter::<Fields<'_>>()
        .map(|fields| document::read(&source, fields.map_err(|error| problem(&error))?))
        .collect()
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
