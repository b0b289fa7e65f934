//! Which tags and labels only describe an object, and which make something happen.

use serde::Deserialize;

use crate::pattern::{Patterns, glob};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tagging {
    /// Labels by which other objects select this one, whatever their keys.
    pub selectors: Patterns,
    describing_keys: Vec<String>,
    acting_keys: Vec<String>,
    switches: Vec<String>,
    /// What stands before a tag's key where a policy or a filter tests it.
    pub tested_after: Vec<String>,
}

impl Tagging {
    pub fn describes(&self, key: &str) -> bool {
        fits(&self.describing_keys, key)
    }

    pub fn acts(&self, key: &str) -> bool {
        fits(&self.acting_keys, key)
    }

    pub fn is_switch(&self, value: &str) -> bool {
        self.switches
            .iter()
            .any(|word| word.eq_ignore_ascii_case(value))
    }
}

fn fits(patterns: &[String], key: &str) -> bool {
    let key = key.to_ascii_lowercase().replace(['-', '_', ' '], "");
    patterns.iter().any(|pattern| glob(pattern, &key))
}
