//! `.terraform.lock.hcl`, which gives the exact provider versions.

use crate::error::Problem;
use crate::model::Provider;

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

pub(crate) fn read(text: &str) -> Result<Vec<Provider>, Problem> {
    let body = hcl_edit::parser::parse_body(text)
        .map_err(|error| Problem::BadLockFile(error.location().line()))?;
    let providers = body.get_blocks("provider").filter_map(|block| {
        let version = block.body.get_attribute("version")?.value.as_str()?;
        Some(Provider::exact(block.labels.first()?.as_str(), version))
    });
    Ok(providers.collect())
}
