//! Tells each input's form by its content, and joins plans with the provider versions beside them.

use crate::content::Content;
use crate::error::{Problem, ReadError};
use crate::model::{Form, Gap, Plan, Provider};
use crate::{decode, json, limits, lock_file, paste, saved, stream, text};

/// One file or paste: a plan, several plans, or a lock file.
#[derive(Debug, Clone)]
pub struct Input {
    name: Option<String>,
    source: Source,
}

#[derive(Debug, Clone)]
enum Source {
    Bytes(Vec<u8>),
    Stated(Provider),
}

impl Input {
    /// The size past which an input is refused, before or after decompression.
    pub const MAX_BYTES: usize = limits::MAX_BYTES;

    /// `name` labels errors, and the plan itself where there are several. The form is told by content.
    pub fn new(name: Option<String>, bytes: Vec<u8>) -> Self {
        Self {
            name,
            source: Source::Bytes(bytes),
        }
    }

    /// States the release of a provider, such as `aws` and `5.25.0`. It outranks every file.
    pub fn provider_version(provider: &str, version: &str) -> Self {
        Self {
            name: None,
            source: Source::Stated(Provider::exact(provider, version)),
        }
    }
}

type Named<T> = (Option<String>, T);

/// All that was given, each part in its role.
#[derive(Debug, Default)]
pub struct Given {
    pub plans: Vec<Plan>,
}

pub enum Read {
    Given(Given),
    /// The JSON of a report that whyplan wrote earlier.
    Report(String),
    /// The fragment of a link that whyplan made.
    Link(String),
}

pub fn read(inputs: Vec<Input>) -> Result<Read, ReadError> {
    let is_alone = inputs.len() == 1;
    let mut files: Vec<Named<Vec<Plan>>> = Vec::new();
    let mut versions: Vec<Named<Vec<Provider>>> = Vec::new();
    let mut stated = Vec::new();
    for Input { name, source } in inputs {
        let content = match source {
            Source::Bytes(bytes) => read_bytes(bytes),
            Source::Stated(provider) => {
                stated.push(provider);
                continue;
            }
        };
        let content = match content {
            Err(Problem::Report(json)) if is_alone => return Ok(Read::Report(json)),
            Err(Problem::Link(fragment)) if is_alone => return Ok(Read::Link(fragment)),
            other => other.map_err(|problem| ReadError {
                file: name.clone(),
                problem,
            })?,
        };
        if content.plans.is_empty() || !content.versions.is_empty() {
            versions.push((name.clone(), content.versions));
        }
        if !content.plans.is_empty() {
            files.push((name, content.plans));
        }
    }
    if files.is_empty() {
        let problem = if versions.is_empty() {
            Problem::Empty
        } else {
            Problem::OnlyVersions
        };
        return Err(ReadError {
            file: None,
            problem,
        });
    }
    for (name, plans) in &mut files {
        for plan in plans {
            add_versions(plan, name.as_deref(), &versions);
            for provider in &stated {
                plan.provider_mut(&provider.source)
                    .version
                    .clone_from(&provider.version);
            }
        }
    }
    Ok(Read::Given(Given {
        plans: name_units(files),
    }))
}

fn read_bytes(bytes: Vec<u8>) -> Result<Content, Problem> {
    let bytes = decode::decompress(bytes)?;
    if saved::is_saved_plan(&bytes) {
        return Ok(Content {
            plans: vec![saved::read(&bytes)?],
            versions: Vec::new(),
        });
    }
    read_text(decode::to_text(bytes))
}

fn read_text(source: String) -> Result<Content, Problem> {
    if source.trim().is_empty() {
        return Err(Problem::Empty);
    }
    if source.starts_with("http")
        && !source.trim().contains([' ', '\n'])
        && let Some((_, fragment)) = source.trim().split_once("#r=")
    {
        return Err(Problem::Link(format!("r={fragment}")));
    }
    if json::is_array(&source) {
        return Err(Problem::OtherJson);
    }
    if lock_file::is_lock_file(&source) && !text::has_plan(&source) {
        return Ok(Content {
            plans: Vec::new(),
            versions: lock_file::read(&source)?,
        });
    }
    // Clean JSON is the large and common case, so it is tried before any line is looked at.
    let as_json = (source.trim_start().starts_with('{') && !stream::is_stream(&source))
        .then(|| json::read(&source));
    match as_json {
        Some(Ok(content)) if !content.plans.is_empty() => Ok(content),
        Some(Ok(content)) => Ok(read_pasted(&source).unwrap_or(content)),
        Some(Err(problem @ Problem::Report(_))) => Err(problem),
        // A paste may begin inside a diff, at a brace.
        Some(Err(problem)) => read_pasted(&source)
            .ok()
            .filter(|it| it.plans.iter().any(|plan| plan.form != Form::Json))
            .ok_or(problem),
        None => read_pasted(&source),
    }
}

/// Reads a log or a paste, each unit of which may hold any of the textual forms.
fn read_pasted(source: &str) -> Result<Content, Problem> {
    let mut all = Content::default();
    let mut first_problem = None;
    for (unit, cleaned) in paste::clean(source) {
        match read_unit(cleaned) {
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
fn read_unit(cleaned: String) -> Result<Content, Problem> {
    if stream::is_stream(&cleaned) {
        return Ok(Content {
            plans: stream::read(&cleaned),
            versions: Vec::new(),
        });
    }
    match (json::read(&cleaned), text::read(&cleaned)) {
        (Ok(mut json), text) if !json.plans.is_empty() => {
            if let Ok(text) = text {
                json.versions.extend(text.versions);
                json.versions.extend(
                    text.plans
                        .into_iter()
                        .flat_map(|plan| plan.providers)
                        .filter(|it| it.version.is_some()),
                );
            }
            Ok(json)
        }
        (_, Ok(text)) if !text.plans.is_empty() => Ok(text),
        (Err(problem), _) => Err(problem),
        (Ok(_), text) => text,
    }
}

/// A lock file in the plan's own folder wins. Otherwise a version counts only if all agree on it.
fn add_versions(plan: &mut Plan, plan_file: Option<&str>, versions: &[Named<Vec<Provider>>]) {
    let is_beside = |name: &Option<String>| folder(name.as_deref()) == folder(plan_file);
    let any_beside = versions.iter().any(|(name, _)| is_beside(name));
    let offered: Vec<&Provider> = versions
        .iter()
        .filter(|(name, _)| !any_beside || is_beside(name))
        .flat_map(|(_, providers)| providers)
        .collect();
    for provider in &offered {
        if offered
            .iter()
            .any(|other| other.matches(&provider.source) && other.version != provider.version)
        {
            let note = format!(
                "The files give different versions of the {} provider, so none is used.",
                provider.name()
            );
            if !plan.notes.contains(&note) {
                plan.notes.push(note);
            }
        } else {
            let known = plan.provider_mut(&provider.source);
            known.version = known.version.take().or_else(|| provider.version.clone());
        }
    }
}

fn folder(file: Option<&str>) -> &str {
    file.and_then(|name| name.rsplit_once(['/', '\\']))
        .map_or("", |(folder, _)| folder)
}

/// Gives each of several plans a name of its own.
fn name_units(files: Vec<Named<Vec<Plan>>>) -> Vec<Plan> {
    let several_files = files.len() > 1;
    let mut named: Vec<Plan> = Vec::new();
    for (file, plans) in files {
        let file = file.filter(|_| several_files);
        let several_plans = plans.len() > 1;
        for (position, mut plan) in plans.into_iter().enumerate() {
            let own = plan
                .unit
                .take()
                .or_else(|| several_plans.then(|| format!("plan {}", position + 1)));
            plan.unit = match (file.clone(), own) {
                (Some(file), Some(own)) => Some(format!("{file}: {own}")),
                (file, own) => file
                    .or(own)
                    .or_else(|| several_files.then(|| format!("plan {}", named.len() + 1))),
            };
            if let Some(unit) = &plan.unit
                && named.iter().any(|earlier| earlier.unit == plan.unit)
            {
                plan.unit = Some(format!("{unit} ({})", named.len() + 1));
            }
            named.push(plan);
        }
    }
    named
}
