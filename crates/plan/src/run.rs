//! Tells the form of what Terraform printed, and hands it to that form's reader.

use crate::content::Content;
use crate::error::Problem;
use crate::model::{Form, Gap, Plan};
use crate::{json, lock_file, paste, stream, text};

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
        return lock_file::read(source);
    }
    // Clean JSON is the large and common case, so it is tried before any line is looked at.
    let as_json = (source.trim_start().starts_with('{') && !stream::is_stream(source))
        .then(|| json::read(source));
    match as_json {
        Some(Ok(content)) if !content.plans.is_empty() => Ok(content),
        Some(Ok(content)) => Ok(read_pasted(source).unwrap_or(content)),
        Some(Err(problem @ Problem::Report(_))) => Err(problem),
        // A paste may begin inside a diff, at a brace.
        Some(Err(problem)) => match read_pasted(source) {
            Ok(content) if content.plans.iter().any(|plan| plan.form != Form::Json) => Ok(content),
            _ => Err(problem),
        },
        None => read_pasted(source),
    }
}

/// Reads a log or a paste, each unit of which may hold any of the textual forms.
fn read_pasted(source: &str) -> Result<Content, Problem> {
    let mut all = Content::default();
    let mut first_problem = None;
    for (unit, cleaned) in paste::clean(source) {
        match read_unit(&cleaned) {
            Ok(content) => {
                let several = content.plans.len() > 1;
                for (position, mut plan) in content.plans.into_iter().enumerate() {
                    plan.unit = unit.as_ref().map(|unit| {
                        if several {
                            format!("{unit}: plan {}", position + 1)
                        } else {
                            unit.clone()
                        }
                    });
                    all.plans.push(plan);
                }
                all.versions.extend(content.versions);
                all.tool = all.tool.or(content.tool);
                all.apply_errors.extend(content.apply_errors);
            }
            // A unit that began and never finished must not drop out of the verdict.
            Err(Problem::CutBeforePlan) if unit.is_some() => {
                all.plans.push(Plan {
                    unit,
                    form: Form::Text,
                    gaps: vec![Gap::NoSummary],
                    ..Plan::default()
                });
            }
            Err(problem @ (Problem::NoPlan | Problem::CutBeforePlan)) => {
                first_problem = first_problem.or(Some(problem))
            }
            Err(problem) => return Err(problem),
        }
    }
    match first_problem {
        Some(problem) if all.plans.is_empty() && all.versions.is_empty() => Err(problem),
        _ => Ok(all),
    }
}

/// The richest form wins, where a log has the same plan in several.
fn read_unit(cleaned: &str) -> Result<Content, Problem> {
    if stream::is_stream(cleaned) {
        return Ok(stream::read(cleaned));
    }
    match (json::read(cleaned), text::read(cleaned)) {
        (Ok(mut json), text) if !json.plans.is_empty() => {
            if let Ok(text) = text {
                json.add_from_log(text);
            }
            Ok(json)
        }
        (_, Ok(text)) if !text.plans.is_empty() => Ok(text),
        (Err(problem), _) => Err(problem),
        (Ok(_), text) => text,
    }
}
