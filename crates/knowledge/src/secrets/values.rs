//! Tells from a value whether it can be the secret that its name suggests.

use serde::Deserialize;

use super::names::Telling;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    switches: Vec<String>,
    pointers: Vec<String>,
    pub schemes: Vec<String>,
    pub user_schemes: Vec<String>,
}

impl Values {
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

    /// The less a name tells, the more the value must look like a secret. An environment
    /// variable's name counts for more, since it is seldom a provider's setting.
    pub fn fits(&self, name: &str, telling: Telling, text: &str) -> bool {
        let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
        let fits = match telling {
            Telling::Sure => true,
            Telling::Likely if is_variable => looks_generated(text) || is_phrase(text),
            Telling::Likely => looks_generated(text) || is_passphrase(name, text),
            Telling::Hint if is_variable => looks_generated(text) && !is_file_name(text),
            // A bare `key` is mostly a tag's or an object's.
            Telling::Hint if name.len() <= 3 => text.len() >= 24 && is_key(text),
            Telling::Hint => text.len() >= 12 && is_key(text),
        };
        fits && !self.is_no_secret(text)
    }
}

/// One word that mixes letters with digits or symbols, as no name, number or path does.
pub fn looks_generated(text: &str) -> bool {
    let is_place = (text.starts_with('/') && is_path(text)) || text.contains("://");
    if text.len() < 6 || is_place || text.contains(char::is_whitespace) {
        return false;
    }
    longest_mixed_run(text) >= 6
        || (text.contains(['!', '#', '%', '^', '&']) && text.contains(char::is_alphabetic))
        || (text.len() >= 16 && has_both_cases_and_digits(text) && !is_file_name(text))
}

fn is_phrase(text: &str) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    letters >= 8 && !text.contains(['/', '.', ':'])
}

/// A provider's own settings for passwords are short words, or constants in capitals.
fn is_passphrase(name: &str, text: &str) -> bool {
    let is_long = text.len() >= 12 && text.contains(char::is_lowercase);
    is_long && is_phrase(text) && name.to_ascii_lowercase().contains("pass")
}

fn is_key(text: &str) -> bool {
    looks_generated(text)
        && !is_file_name(text)
        && (has_both_cases_and_digits(text) || longest_mixed_run(text) == text.len())
}

fn is_file_name(text: &str) -> bool {
    let is_extension = |ending: &str| (2..=7).contains(&ending.len());
    is_path(text)
        && text
            .rsplit_once('.')
            .is_some_and(|(_, ending)| is_extension(ending))
}

fn is_path(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"/._-:*".contains(&byte))
}

fn has_both_cases_and_digits(text: &str) -> bool {
    [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ]
    .iter()
    .all(|test| text.as_bytes().iter().any(test))
}

fn longest_mixed_run(text: &str) -> usize {
    let runs = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let mixed = runs.filter(|run| {
        run.iter().any(u8::is_ascii_digit) && run.iter().any(u8::is_ascii_alphabetic)
    });
    mixed.map(<[u8]>::len).max().unwrap_or(0)
}
