//! Tells each input's form by its content, and joins plans with the provider versions beside them.

use crate::error::{Problem, ReadError};
use crate::model::{Plan, Provider};
use crate::{decode, json, lock_file};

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
    pub const MAX_BYTES: usize = decode::MAX_BYTES;

    /// `name` labels errors, and the plan itself where there are several. The form is told by content.
    pub fn new(name: Option<String>, bytes: Vec<u8>) -> Self {
        Self { name, source: Source::Bytes(bytes) }
    }

    /// States the release of a provider, such as `aws` and `5.25.0`. It outranks every file.
    pub fn provider_version(provider: &str, version: &str) -> Self {
        let source = Provider::without_host(provider).to_owned();
        Self {
            name: None,
            source: Source::Stated(Provider {
                source,
                version: Some(version.to_owned()),
                constraints: Vec::new(),
            }),
        }
    }
}

enum Content {
    Plans(Vec<Plan>),
    Versions(Vec<Provider>),
}

type Named<T> = (Option<String>, T);

pub fn read(inputs: Vec<Input>) -> Result<Vec<Plan>, ReadError> {
    let mut files: Vec<Named<Vec<Plan>>> = Vec::new();
    let mut versions: Vec<Named<Vec<Provider>>> = Vec::new();
    let mut stated = Vec::new();
    for Input { name, source } in inputs {
        let bytes = match source {
            Source::Bytes(bytes) => bytes,
            Source::Stated(provider) => {
                stated.push(provider);
                continue;
            }
        };
        match read_content(bytes) {
            Ok(Content::Plans(plans)) => files.push((name, plans)),
            Ok(Content::Versions(providers)) => versions.push((name, providers)),
            Err(problem) => return Err(ReadError { file: name, problem }),
        }
    }
    if files.is_empty() {
        let problem = if versions.is_empty() { Problem::Empty } else { Problem::OnlyVersions };
        return Err(ReadError { file: None, problem });
    }
    for (name, plans) in &mut files {
        for plan in plans {
            add_versions(plan, name.as_deref(), &versions);
            for provider in &stated {
                plan.provider_mut(&provider.source).version.clone_from(&provider.version);
            }
        }
    }
    Ok(name_units(files))
}

fn read_content(bytes: Vec<u8>) -> Result<Content, Problem> {
    let text = decode::to_text(decode::decompress(bytes)?);
    match text.trim_start().chars().next() {
        None => Err(Problem::Empty),
        Some('{' | '[') => json::read(text).map(Content::Plans),
        Some(_) if lock_file::is_lock_file(&text) => lock_file::read(&text).map(Content::Versions),
        Some(_) => Err(Problem::NoPlan),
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
        if offered.iter().any(|other| other.matches(&provider.source) && other.version != provider.version) {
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
    file.and_then(|name| name.rsplit_once(['/', '\\'])).map_or("", |(folder, _)| folder)
}

/// Gives each of several plans a name of its own.
fn name_units(files: Vec<Named<Vec<Plan>>>) -> Vec<Plan> {
    let several_files = files.len() > 1;
    let mut named: Vec<Plan> = Vec::new();
    for (file, plans) in files {
        let file = file.filter(|_| several_files);
        let several_plans = plans.len() > 1;
        for (position, mut plan) in plans.into_iter().enumerate() {
            let own = plan.unit.take().or_else(|| several_plans.then(|| format!("plan {}", position + 1)));
            plan.unit = match (file.clone(), own) {
                (Some(file), Some(own)) => Some(format!("{file}: {own}")),
                (file, own) => {
                    file.or(own).or_else(|| several_files.then(|| format!("plan {}", named.len() + 1)))
                }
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
