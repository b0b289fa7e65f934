//! A wider net, for input that lacks the provider's own marks.

use serde::Deserialize;
use whyplan_plan::Value;

use super::values::Values;

/// Under a name that is only suspect, a shorter value is more often a setting.
const SHORTEST: usize = 16;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suspects {
    stores: Vec<String>,
    payloads: Vec<String>,
    hints: Vec<String>,
    pointer_words: Vec<String>,
}

impl Suspects {
    /// Whether a type's name says that its payload is secret.
    pub fn is_store(&self, resource_type: &str) -> bool {
        resource_type.split('_').any(|word| has(&self.stores, word))
    }

    pub fn includes(&self, name: &str, value: &Value, in_store: bool, values: &Values) -> bool {
        if in_store && has(&self.payloads, name) && !value.is_empty() {
            return true;
        }
        let is_long = value
            .as_str()
            .is_some_and(|text| text.len() >= SHORTEST && !values.is_no_secret(text));
        let last_word = name.rsplit('_').next().unwrap_or_default();
        is_long
            && name.split('_').any(|word| has(&self.hints, word))
            && !has(&self.pointer_words, last_word)
            && !name.contains("public")
    }
}

fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|listed| listed == word)
}
