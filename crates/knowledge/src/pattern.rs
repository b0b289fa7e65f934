//! How facts name attributes and values.

use serde::Deserialize;
use vecmap::VecMap;
use whyplan_plan::Value;

use crate::words::{Phrase, Term};

/// Dotted attribute paths without list positions. Each covers all below it, and `*` is any text.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct Patterns(pub Vec<Term>);

/// A phrase, or another attribute, for each attribute pattern.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct Reasons<T = Phrase>(pub VecMap<String, T>);

/// Values that attributes must all have.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct Condition(pub VecMap<Term, Wanted>);

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum Wanted {
    /// `false` also matches an attribute that is not set.
    Flag(bool),
    /// A glob. `""` matches an attribute that is not set, and a leading `!` negates.
    Text(String),
    AnyOf(Vec<String>),
}

impl Patterns {
    pub fn matches(&self, dotted: &str) -> bool {
        self.0.iter().any(|pattern| covers(pattern, dotted))
    }

    /// Whether a pattern names this very path, and not one above it.
    pub fn names(&self, dotted: &str) -> bool {
        let at_top = |pattern: &Term| {
            pattern
                .strip_prefix("*.")
                .is_some_and(|rest| glob(rest, dotted))
        };
        self.0
            .iter()
            .any(|pattern| glob(pattern, dotted) || at_top(pattern))
    }
}

impl<T> Reasons<T> {
    pub fn get(&self, dotted: &str) -> Option<&T> {
        self.0
            .iter()
            .find(|(pattern, _)| covers(pattern, dotted))
            .map(|(_, reason)| reason)
    }
}

impl Condition {
    /// `None` where the input hides, or does not yet know, what would decide it.
    pub fn holds(&self, object: &Value) -> Option<bool> {
        let mut verdict = Some(true);
        for (dotted, wanted) in &self.0 {
            match wanted.is_at(object, dotted) {
                Some(false) => return Some(false),
                Some(true) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    /// As [`Self::holds`], for a configuration's literals: an argument that is no literal is set.
    pub fn holds_as_written(&self, literals: &Value) -> Option<bool> {
        let is_set = |(name, wanted): (&Term, &Wanted)| {
            matches!(wanted, Wanted::Text(text) if text == "*")
                && literals.attribute(name).is_hidden()
        };
        self.holds(literals)
            .or_else(|| self.0.iter().all(is_set).then_some(true))
    }

    /// As [`Self::holds`], for a fact that may have no condition and then always holds.
    pub fn given(condition: &Option<Self>, object: &Value) -> Option<bool> {
        match condition {
            Some(condition) => condition.holds(object),
            None => Some(true),
        }
    }

    /// The first attribute that the condition names.
    pub fn attribute(&self) -> Term {
        self.0.keys().next().cloned().unwrap_or_default()
    }

    /// A value of [`Self::attribute`] that meets the condition.
    pub fn example(&self) -> Value {
        match self.0.values().next() {
            Some(Wanted::Flag(flag)) => Value::Bool(*flag),
            Some(Wanted::Text(text)) => Value::string(text),
            Some(Wanted::AnyOf(texts)) => Value::string(texts.first().map_or("", String::as_str)),
            None => Value::Null,
        }
    }
}

impl Wanted {
    /// Through a list of blocks, any one of them will do.
    fn is_at(&self, value: &Value, dotted: &str) -> Option<bool> {
        match value.plain() {
            Value::Unknown | Value::Hidden(_) => None,
            Value::List(items) if !items.is_empty() => {
                let verdicts: Vec<_> = items.iter().map(|item| self.is_at(item, dotted)).collect();
                if verdicts.contains(&Some(true)) {
                    Some(true)
                } else {
                    verdicts.iter().all(Option::is_some).then_some(false)
                }
            }
            _ if dotted.is_empty() => Some(self.accepts(value)),
            _ => {
                let (name, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
                self.is_at(value.attribute(name), rest)
            }
        }
    }

    pub fn accepts(&self, value: &Value) -> bool {
        let fits = |pattern: &str| match (pattern, value.text()) {
            ("", _) => value.is_empty(),
            ("*", _) => !value.is_empty(),
            (_, text) => text.is_some_and(|text| glob(pattern, text)),
        };
        let accepts = |pattern: &str| {
            pattern
                .strip_prefix('!')
                .map_or_else(|| fits(pattern), |negated| !fits(negated))
        };
        match self {
            Self::Flag(flag) => *flag != (value.is_zero() || value.text() == Some("false")),
            Self::Text(pattern) => accepts(pattern),
            Self::AnyOf(patterns) => patterns.iter().any(|pattern| accepts(pattern)),
        }
    }
}

pub(crate) fn covers(pattern: &str, dotted: &str) -> bool {
    let ends_step = |rest: &[u8]| matches!(rest, [] | [b'.', ..]);
    // `*.x` means `x` at any depth, the top included.
    fits_start(pattern, dotted, ends_step)
        || matches!(pattern.as_bytes(), [b'*', b'.', ..] if covers(&pattern[2..], dotted))
}

/// Whether `text` fits `pattern`, in which only `*` is special.
pub fn glob(pattern: &str, text: &str) -> bool {
    fits_start(pattern, text, <[u8]>::is_empty)
}

/// Whether a start of `text` fits `pattern`, and leaves a rest that `may_follow`.
fn fits_start(pattern: &str, text: &str, may_follow: fn(&[u8]) -> bool) -> bool {
    let (mut pattern, mut text) = (pattern.as_bytes(), text.as_bytes());
    // Where to try again, with the last `*` taking more.
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, text, retry) {
            ([b'*', rest @ ..], ..) => (pattern, retry) = (rest, Some((rest, text))),
            ([], rest, _) if may_follow(rest) => return true,
            ([wanted, rest @ ..], [found, later @ ..], _) if wanted == found => {
                (pattern, text) = (rest, later)
            }
            (.., Some((rest, [_, later @ ..]))) => {
                let mut later = later;
                while let ([wanted, ..], [found, after @ ..]) = (rest, later)
                    && wanted != found
                {
                    later = after;
                }
                (pattern, text, retry) = (rest, later, Some((rest, later)))
            }
            _ => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_is_below_it_and_no_longer_name() {
        assert!(covers("settings.tier", "settings.tier"));
        assert!(covers("settings", "settings.tier"));
        assert!(!covers("settings", "settings_version"));
        assert!(covers("*.labels", "labels.team") && covers("*.labels", "spec.labels.team"));
        assert!(!covers("*.labels", "node_labels"));
    }

    #[test]
    fn a_star_is_any_text_and_nothing_else_is_special() {
        for (pattern, text) in [
            ("", ""),
            ("*", ""),
            ("a*", "a"),
            ("*ab", "aab"),
            ("a*b*c", "abébc"),
            ("*.[?", "x.[?"),
        ] {
            assert!(glob(pattern, text), "{pattern}");
        }
        for (pattern, text) in [
            ("", "a"),
            ("a*a", "a"),
            ("*ab", "aba"),
            ("a*b*c", "acb"),
            ("a?", "ab"),
        ] {
            assert!(!glob(pattern, text), "{pattern}");
        }
    }

    #[test]
    fn a_condition_is_undecided_where_the_value_is_hidden() {
        let condition: Condition =
            serde_json::from_str(r#"{"environment.type": "*LAMBDA*"}"#).unwrap();
        let object = |json| Value::from_json(json).unwrap();
        assert_eq!(
            condition.holds(&object(r#"{"environment":[{"type":"ARM_LAMBDA_X"}]}"#)),
            Some(true)
        );
        assert_eq!(
            condition.holds(&object(r#"{"environment":[]}"#)),
            Some(false)
        );
        assert_eq!(
            condition.holds(&Value::Hidden(whyplan_plan::Hidden::Unchanged)),
            None
        );
    }
}
