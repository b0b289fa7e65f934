//! `.terraform.lock.hcl`, which gives the exact provider versions.

use crate::error::Problem;
use crate::model::Provider;

pub(crate) fn is_lock_file(text: &str) -> bool {
    let mut content = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    match content.next() {
        // A provider block in a configuration has a short name; one in a lock file has a source.
        Some(line) => line.starts_with("provider \"") && line.contains('/'),
        None => text.contains("maintained automatically by"),
    }
}

pub(crate) fn read(text: &str) -> Result<Vec<Provider>, Problem> {
    // The parser recurses, and a lock file opens one brace and one bracket for each provider.
    if text.matches(['{', '[', '(']).count() > 2 * text.matches("provider \"").count() + 8 {
        return Err(Problem::BadLockFile(1));
    }
    let body =
        hcl_edit::parser::parse_body(text).map_err(|error| Problem::BadLockFile(error.location().line()))?;
    let providers = body.get_blocks("provider").filter_map(|block| {
        let version = block.body.get_attribute("version")?.value.as_str()?;
        Some(Provider {
            source: Provider::without_host(block.labels.first()?.as_str()).to_owned(),
            version: Some(version.to_owned()),
            constraints: Vec::new(),
        })
    });
    Ok(providers.collect())
}
