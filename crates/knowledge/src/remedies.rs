//! What decides which fix is offered. `facts/remedies.toml` explains each key.

use serde::Deserialize;
use vecmap::VecMap;
use whyplan_plan::Value;

use crate::pattern::{Patterns, Reasons};
use crate::words::Phrase;

/// A part of the language that a fix may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    ForEach,
    ProviderSource,
    Moved,
    MovedBetweenPackages,
    Removed,
    RemovedLifecycle,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FirstReleases {
    pub terraform: VecMap<Feature, Phrase>,
    pub opentofu: VecMap<Feature, Phrase>,
}

/// Which way an attribute is safer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Safety {
    pub safer_on: Patterns,
    pub safer_off: Patterns,
    pub safer_higher: Patterns,
    pub zero_is_endless: Patterns,
    pub unclear: Patterns,
    pub orders: Reasons<Vec<String>>,
    on: Vec<String>,
    off: Vec<String>,
    everyone: Vec<String>,
}

impl Safety {
    /// `None` for what is no switch.
    pub fn is_on(&self, value: &Value) -> Option<bool> {
        if value.is_empty() {
            return Some(false);
        }
        let text = value.text()?;
        let is_among = |words: &[String]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if is_among(&self.on) {
            return Some(true);
        }
        is_among(&self.off).then_some(false)
    }

    /// Whether the text, or a string in the document that it holds, stands for everyone.
    pub fn is_open(&self, text: &str) -> bool {
        let mut strings = text.split('"');
        strings.any(|string| self.everyone.iter().any(|word| word == string))
    }
}
