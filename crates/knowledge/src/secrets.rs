//! Tells a secret by the name that it goes under, for formats and documents that carry no marks.
//! `facts/secrets.toml` explains each key.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};
use serde::Deserialize;
use whyplan_plan::{Map, Value};

const URL: &str = "://";
const PRIVATE_KEY: &str = "PRIVATE KEY-----";
const LONGEST_NAME: usize = 128;
/// Under a name that is only suspect, a shorter value is more often a setting.
const SHORTEST_SUSPECT: usize = 16;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretSigns {
    pub(crate) endings: Vec<String>,
    pub(crate) words: Vec<String>,
    qualifiers: Vec<String>,
    harmless: Vec<String>,
    pub(crate) stems: Vec<String>,
    labels: Vec<String>,
    token_prefixes: Vec<String>,
    switches: Vec<String>,
    pointers: Vec<String>,
    suspects: Suspects,
    #[serde(skip)]
    searcher: OnceLock<AhoCorasick>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Suspects {
    stores: Vec<String>,
    payloads: Vec<String>,
    hints: Vec<String>,
    pointer_words: Vec<String>,
}

/// What may start a secret or its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign<'a> {
    Url,
    PrivateKey,
    /// With the prefix as its issuer spells it.
    Token(&'a str),
    Name,
}

impl SecretSigns {
    /// Each sign in `text`, in any letter case, in order. Signs may overlap.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, Sign<'_>)> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = self.searcher().find(Input::new(text).range(from..))?;
            from = found.start() + 1;
            let sign = match found.pattern().as_usize() {
                0 => Sign::Url,
                1 => Sign::PrivateKey,
                later => match self.token_prefixes.get(later - 2) {
                    Some(prefix) => Sign::Token(prefix),
                    None => Sign::Name,
                },
            };
            Some((found.range(), sign))
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.searcher().is_match(text)
    }

    fn searcher(&self) -> &AhoCorasick {
        self.searcher.get_or_init(|| {
            let listed = self.token_prefixes.iter().chain(&self.stems);
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostFirst)
                .build(
                    [URL, PRIVATE_KEY]
                        .into_iter()
                        .chain(listed.map(String::as_str)),
                )
                .expect("a few short patterns")
        })
    }

    pub fn is_secret_name(&self, name: &str) -> bool {
        name.len() <= LONGEST_NAME && self.is_in(name) && self.ends_as_secret(name)
    }

    fn ends_as_secret(&self, name: &str) -> bool {
        let (joined, mut starts) = join_words(name);
        let mut rest = joined.as_str();
        while let Some(start) = starts.pop() {
            let bare = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let (word, bare_word) = (&rest[start..], bare.get(start..).unwrap_or_default());
            let ends_so = |ending: &String| bare.ends_with(ending);
            if self.harmless.iter().any(ends_so) {
                return false;
            }
            if has(&self.words, bare_word) || self.endings.iter().any(ends_so) {
                return true;
            }
            let is_qualifier = has(&self.qualifiers, word) || has(&self.qualifiers, bare_word);
            if !bare_word.is_empty() && !is_qualifier {
                return false;
            }
            rest = &rest[..start];
        }
        false
    }

    /// Whether an entry says what the `value` beside it is.
    pub fn is_label(&self, key: &str) -> bool {
        has(&self.labels, key)
    }

    /// Whether the entry `key` of `map` is a secret by its name, or by the label beside it.
    pub fn is_secret_entry(&self, map: &Map, key: &str, value: &Value) -> bool {
        if matches!(value, Value::Null | Value::Bool(_)) {
            return false;
        }
        let mut labels = self.labels.iter().filter_map(|key| map.get(key)?.as_str());
        let is_labelled =
            key.eq_ignore_ascii_case("value") && labels.any(|label| self.is_secret_name(label));
        (is_labelled || self.is_secret_name(key)) && self.could_be_secret(value)
    }

    /// Whether a type's name says that its payload is secret.
    pub fn is_secret_store(&self, resource_type: &str) -> bool {
        let mut words = resource_type.split('_');
        words.any(|word| has(&self.suspects.stores, word))
    }

    /// A wider net than [`Self::is_secret_entry`], for input that lacks the provider's own marks.
    pub fn is_suspect(&self, name: &str, value: &Value, in_secret_store: bool) -> bool {
        let suspects = &self.suspects;
        if in_secret_store && has(&suspects.payloads, name) && !value.is_empty() {
            return true;
        }
        let is_long = value
            .as_str()
            .is_some_and(|text| text.len() >= SHORTEST_SUSPECT && !self.is_no_secret(text));
        let last_word = name.rsplit('_').next().unwrap_or_default();
        is_long
            && name.split('_').any(|word| has(&suspects.hints, word))
            && !has(&suspects.pointer_words, last_word)
            && !name.contains("public")
    }

    /// Blocks named like a secret mostly point at secrets, so their entries are judged one by one.
    fn could_be_secret(&self, value: &Value) -> bool {
        match value.plain() {
            Value::String(text) => !self.is_no_secret(text),
            Value::Number(digits) => digits.len() >= 4,
            Value::Json(..) => true,
            Value::List(items) => items
                .iter()
                .any(|item| item.as_str().is_some() && self.could_be_secret(item)),
            Value::Map(map) => {
                map.get("name").is_none()
                    && map.iter().all(|(_, entry)| entry.as_str().is_some())
                    && map.iter().any(|(_, entry)| self.could_be_secret(entry))
            }
            _ => false,
        }
    }

    /// A switch, or a pointer to where the secret is kept.
    pub fn is_no_secret(&self, text: &str) -> bool {
        let is_pointer = |prefix: &String| {
            text.get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let mut switches = self.switches.iter();
        switches.any(|switch| text.eq_ignore_ascii_case(switch))
            || self.pointers.iter().any(is_pointer)
    }
}

fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|listed| listed == word)
}

/// The words of `db_password` or `dbPassword` in lower case, run together, and where each starts.
fn join_words(name: &str) -> (String, Vec<usize>) {
    let mut joined = String::with_capacity(name.len());
    let mut starts = Vec::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            let is_hump = letter.is_ascii_uppercase() && previous.is_ascii_lowercase();
            if is_hump || !previous.is_ascii_alphanumeric() {
                starts.push(joined.len());
            }
            joined.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    (joined, starts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Knowledge;

    #[test]
    fn the_end_of_a_name_decides() {
        let knowledge = Knowledge::built_in();
        let signs = &knowledge.common().secrets;
        let secret = "password master_password clientSecret DB_PASS PGPASSWORD private_key_pem \
            auth_token password_wo tunnel1_preshared_key primary_connection_string kube_config_raw \
            apiKey password2 ses_smtp_password_v4 secret_data auth.rootPassword";
        for name in secret.split_whitespace() {
            assert!(signs.is_secret_name(name), "{name}");
        }
        let plain = "password_length secret_arn secret_name http_tokens bypass kms_key_id key_name \
            hash_key auth_token_update_strategy creation_token user_data value public_key \
            password_wo_version";
        for name in plain.split_whitespace() {
            assert!(!signs.is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn signs_are_found_in_any_case_and_where_they_overlap() {
        let knowledge = Knowledge::built_in();
        let found: Vec<_> = knowledge.common().secrets.find("a://KeyJhbGci").collect();
        assert_eq!(
            found,
            [
                (1..4, Sign::Url),
                (4..7, Sign::Name),
                (5..13, Sign::Token("eyJhbGci"))
            ]
        );
    }
}
