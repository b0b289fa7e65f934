//! Finds copies of known secrets in text, however they are escaped or encoded.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashSet;
use whyplan_knowledge::Common;
use whyplan_plan::Text;

use super::escapes;
use super::patterns::{self, MASK};
use crate::needles::Needles;
use crate::shapes;

/// Escapes and encodings are undone to this depth: base64 of JSON of a URL is three.
const MAX_LAYERS: usize = 3;
const LONGEST_REMEMBERED: usize = 128;
const LONGEST_WORD: usize = 40;

pub struct Secrets<'a> {
    pub common: &'a Common,
    /// Every secret. A short one is masked only where it is the whole value.
    whole: FxHashSet<String>,
    telling: Needles<String>,
    /// Short texts that were found to hold none. Names and tags come again and again.
    clean: RefCell<FxHashSet<Text>>,
    /// Short runs that decode to none, by the layers that were left to undo.
    clean_runs: [RefCell<FxHashSet<Text>>; MAX_LAYERS],
}

impl<'a> Secrets<'a> {
    pub(super) fn new(whole: FxHashSet<String>, common: &'a Common) -> Self {
        let telling = whole.iter().filter(|secret| is_telling(secret));
        let spellings = telling
            .flat_map(|secret| escapes::base64_without_capitals(secret).chain([secret.clone()]));
        Self {
            telling: Needles::new(spellings.collect()),
            whole,
            common,
            clean: RefCell::default(),
            clean_runs: Default::default(),
        }
    }

    /// `text` with each secret replaced by [`MASK`].
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.find(text))
    }

    /// Masks an address or another name, where only a distinctive secret is more than chance.
    /// One that `is_own_name` is no copy, and masking it would only ruin addresses.
    pub fn mask_name<'t>(&self, name: &'t str, is_own_name: impl Fn(&str) -> bool) -> Cow<'t, str> {
        let copies = |text: &[u8]| {
            let found = self.telling.find(text).into_iter();
            found
                .filter(|(_, secret)| is_distinctive(secret, self.common) && !is_own_name(secret))
                .map(|(range, _)| range)
        };
        let mut found: Vec<Range<usize>> = copies(name.as_bytes()).collect();
        for unescaped in escapes::variants(name.as_bytes()) {
            found.extend(copies(&unescaped.bytes).map(|range| unescaped.outer_range(range)));
        }
        replace(name, merge(name, found))
    }

    pub fn is_in(&self, text: &str) -> bool {
        !self.find(text).is_empty()
    }

    /// Whether all of `text` is one secret.
    pub fn is_whole(&self, text: &str) -> bool {
        self.whole.contains(text.trim())
    }

    /// Where the secrets are: in order, and apart from each other.
    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let is_short = text.len() <= LONGEST_REMEMBERED;
        if is_short && self.clean.borrow().contains(text) {
            return Vec::new();
        }
        if self.is_whole(text) {
            return std::iter::once(0..text.len()).collect();
        }
        let mut found = self.find_copies(text.as_bytes(), MAX_LAYERS);
        found.extend(patterns::find(text, &self.common.secrets));
        if is_short && found.is_empty() {
            self.clean.borrow_mut().insert(text.into());
        }
        merge(text, found)
    }

    fn find_copies(&self, text: &[u8], layers: usize) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = self
            .telling
            .find(text)
            .into_iter()
            .map(|(range, _)| range)
            .collect();
        if layers == 0 {
            return found;
        }
        for unescaped in escapes::variants(text) {
            let inner = self.find_copies(&unescaped.bytes, layers - 1);
            found.extend(inner.into_iter().map(|range| unescaped.outer_range(range)));
        }
        found.extend(
            escapes::encoded_runs(text)
                .filter(|run| self.is_in_run(&text[run.clone()], layers - 1)),
        );
        found
    }

    /// Most runs are words such as `Statement`, and each is decoded only the first time.
    fn is_in_run(&self, run: &[u8], layers: usize) -> bool {
        let word = str::from_utf8(run)
            .ok()
            .filter(|word| word.len() <= LONGEST_WORD);
        if word.is_some_and(|word| self.clean_runs[layers].borrow().contains(word)) {
            return false;
        }
        let holds_one = escapes::decodings(run)
            .iter()
            .any(|bytes| self.is_in_decoded(bytes, layers));
        if !holds_one && let Some(word) = word {
            self.clean_runs[layers].borrow_mut().insert(word.into());
        }
        holds_one
    }

    /// Most decodings are noise, which is searched as it is but not decoded further.
    fn is_in_decoded(&self, bytes: &[u8], layers: usize) -> bool {
        let readable = bytes
            .utf8_chunks()
            .map(|chunk| chunk.valid())
            .max_by_key(|text| text.len())
            .unwrap_or_default();
        let is_text = readable.len() * 2 > bytes.len();
        !self
            .find_copies(bytes, if is_text { layers } else { 0 })
            .is_empty()
            || (is_text
                && (self.is_whole(readable)
                    || !patterns::find(readable, &self.common.secrets).is_empty()))
    }
}

/// Whether finding this inside other text would be more than chance.
fn is_telling(secret: &str) -> bool {
    let has = |test: fn(&u8) -> bool| secret.bytes().any(|byte| test(&byte));
    secret.len() >= 8
        || (secret.len() >= 6
            && has(u8::is_ascii_alphabetic)
            && has(|byte| !byte.is_ascii_lowercase()))
}

/// Not a word, a host name or an id, which a plan is full of.
pub(super) fn is_distinctive(text: &str, common: &Common) -> bool {
    let is_wordy = text
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || b"-_./ ".contains(&byte));
    let is_region = text.len() < 16
        && text
            .rsplit_once('-')
            .is_some_and(|(name, number)| number.len() == 1 && !shapes::is_mixed(name));
    is_telling(text)
        && (!is_wordy || (text.len() >= 16 && !text.contains(['.', '/'])))
        && !is_region
        && shapes::id_prefix(text).is_none()
        && !common.ids.is_full(text)
}

fn merge(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

fn replace(text: &str, ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::new();
    let mut done = 0;
    for range in ranges {
        masked.extend([&text[done..range.start], MASK]);
        done = range.end;
    }
    Cow::Owned(masked + &text[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mask(secrets: &[&str], text: &str) -> String {
        let knowledge = whyplan_knowledge::Knowledge::built_in();
        let secrets = secrets.iter().map(|secret| secret.to_string());
        Secrets::new(secrets.collect(), knowledge.common())
            .mask(text)
            .into_owned()
    }

    #[test]
    fn escaped_copies_are_masked_and_their_surroundings_kept() {
        let secret = ["p@ss w\"<rd&é"];
        for copy in [
            "p%40ss%20w%22%3crd%26%C3%A9",
            "p%40ss+w%22%3Crd%26%C3%A9",
            r#"p@ss w\"\u003crd\u0026é"#,
            "p@ss w&quot;&lt;rd&amp;é",
        ] {
            assert_eq!(
                mask(&secret, &format!("a={copy};")),
                "a=(sensitive);",
                "{copy}"
            );
        }
    }

    #[test]
    fn base64_is_searched_at_every_alignment() {
        // "user:Walrus41Old", after letters that shift it.
        for prefix in ["", "x", "xy", "xyz/"] {
            assert_eq!(
                mask(
                    &["Walrus41Old"],
                    &format!("a {prefix}dXNlcjpXYWxydXM0MU9sZA== b")
                ),
                "a (sensitive) b"
            );
        }
    }

    #[test]
    fn base64_with_no_capital_letter_is_found_too() {
        assert_eq!(mask(&["rg0sw3"], "a cmcwc3cz b"), "a (sensitive) b");
    }

    #[test]
    fn a_short_secret_is_masked_only_as_a_whole_value() {
        assert_eq!(mask(&["prod"], "prod"), MASK);
        assert_eq!(mask(&["prod"], "web-prod-1"), "web-prod-1");
    }

    #[test]
    fn overlapping_secrets_leave_nothing_between() {
        assert_eq!(
            mask(&["abcd1234", "1234wxyz"], "<abcd1234wxyz>"),
            "<(sensitive)>"
        );
    }
}
