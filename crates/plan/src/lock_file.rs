//! `.terraform.lock.hcl`, which gives the exact provider versions.

use crate::content::Content;
use crate::error::Problem;
use crate::model::{Provider, Tool};

pub(crate) fn is_lock_file(text: &str) -> bool {
    if text.starts_with('{') {
        return false;
    }
    let mut content = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    match content.next() {
        // A provider block in a configuration has a short name; one in a lock file has a source.
        Some(line) => line.starts_with("provider \"") && line.contains('/'),
        None => text.contains("maintained automatically by"),
    }
}

pub(crate) fn read(text: &str) -> Result<Content, Problem> {
    let body = hcl_edit::parser::parse_body(text)
        .map_err(|error| Problem::BadLockFile(error.location().line()))?;
    let providers = body.get_blocks("provider").filter_map(|block| {
        let version = block.body.get_attribute("version")?.value.as_str()?;
        Some(Provider::exact(block.labels.first()?.as_str(), version))
    });
    Ok(Content {
        versions: providers.collect(),
        tool: text.lines().find_map(tool),
        ..Content::default()
    })
}

/// The sign in one line of a lock file. The heading names the program that last wrote it.
pub(crate) fn tool(line: &str) -> Option<Tool> {
    match line
        .trim_end()
        .strip_prefix("# This file is maintained automatically by ")
    {
        Some("\"tofu init\".") => Some(Tool::OpenTofu),
        Some("\"terraform init\".") => Some(Tool::Terraform),
        _ => Tool::of_provider(line.strip_prefix("provider \"")?),
    }
}
