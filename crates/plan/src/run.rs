//! Reads what Terraform printed, in whatever forms, and accounts for all of it.

use crate::content::Content;
use crate::error::Problem;
use crate::ledger::{Ledger, Scope};
use crate::model::Form;
use crate::{forms, json, lock_file, paste, text};

pub(crate) fn read(source: &str) -> Result<Content, Problem> {
    if source.trim().is_empty() {
        return Err(Problem::Empty);
    }
    if source.starts_with("http")
        && !source.trim().contains([' ', '\n'])
        && let Some((_, fragment)) = source.trim().split_once("#r=")
    {
        return Err(Problem::Link(format!("r={fragment}")));
    }
    if json::is_array(source) {
        return Err(Problem::OtherJson);
    }
    if lock_file::is_lock_file(source) && !text::has_plan(source) {
        return lock_file::read(source).or_else(|problem| match read_pasted(source) {
            Ok(content) if !content.plans.is_empty() => Ok(content),
            _ => Err(problem),
        });
    }
    if source.trim_start().starts_with('{') && !source.starts_with("{\"@") {
        return read_json_first(source);
    }
    read_pasted(source)
}

/// Clean JSON is the large and common case, so it is read before any line is looked at.
fn read_json_first(source: &str) -> Result<Content, Problem> {
    let mut ledger = Ledger::default();
    let rest = forms::take_json(source, &Scope::default(), &mut ledger);
    match ledger.json_problem.take() {
        Some(problem @ Problem::Report(_)) => return Err(problem),
        // It may be a log in JSON, or a paste that begins inside a diff, at a brace.
        Some(problem) => return read_pasted(source).map_err(|_| problem),
        None => {}
    }
    let documents = ledger.found.len();
    enter(&rest, &mut ledger)?;
    let is_json = |position: usize| ledger.found[position].plan.form == Form::Json;
    if ledger.found.len() == documents && (0..documents).all(is_json) {
        return ledger.close();
    }
    // Plans among the lines must be placed beside the documents.
    drop(ledger);
    read_pasted(source)
}

fn read_pasted(source: &str) -> Result<Content, Problem> {
    let mut ledger = Ledger::default();
    enter(source, &mut ledger)?;
    ledger.close()
}

fn enter(source: &str, ledger: &mut Ledger) -> Result<(), Problem> {
    for (scope, part) in paste::parts(source, &mut ledger.roster) {
        let earlier = ledger.found.len();
        let lines = forms::take_json(&part, &scope, ledger);
        drop(part);
        let has_json = ledger.found.len() > earlier;
        text::read(&lines, &scope, has_json, ledger)?;
    }
    Ok(())
}
