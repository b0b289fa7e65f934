//! `whyplan.toml`: options, a team's own facts, and accepted findings. A key that is not known is
//! an error.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use whyplan_analysis::Facts;

use crate::accept::Acceptance;

const DEFAULT_NAME: &str = "whyplan.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Config {
    pub viewer_url: Option<String>,
    pub fail_on: Vec<String>,
    pub link_limit: Option<usize>,
    pub comment_limit: Option<usize>,
    pub no_values: bool,
    pub accept: Vec<Acceptance>,
    pub facts: Facts,
}

impl Config {
    /// Reads the file that was named, or else the one in the working folder if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self, String> {
        let path = named.unwrap_or(Path::new(DEFAULT_NAME));
        let text = match fs::read_to_string(path) {
            Err(error) if named.is_none() && error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            other => other.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
        };
        Self::parse(&text).map_err(|error| format!("{}: {error}", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let config: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        config.accept.iter().try_for_each(Acceptance::check)?;
        Ok(config)
    }
}
