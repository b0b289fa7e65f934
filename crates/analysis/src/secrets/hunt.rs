//! Finds copies of known secrets in text, however they are escaped or encoded.

use std::borrow::Cow;
use std::cell::RefCell;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use whyplan_knowledge::Common;
use whyplan_plan::Text;
use whyplan_report::values::split_key;

use super::escapes;
use super::folding::{fold, unfolder};
use super::index::Index;
use super::scope::{self, Grounds, Scope};
use super::text::{self, MASK};
use crate::needles;

/// Escapes and encodings are undone to this depth: base64 of JSON of a URL is three.
const MAX_LAYERS: usize = 3;
const LONGEST_REMEMBERED: usize = 128;
const LONGEST_WORD: usize = 40;

pub struct Secrets<'a> {
    pub common: &'a Common,
    /// Every secret, folded. A short one is masked only where it is the whole value.
    whole: FxHashMap<Box<[u8]>, Grounds>,
    /// The lengths of those, which spare folding and hashing most texts.
    lengths: FxHashSet<usize>,
    telling: Index<Scope>,
    /// Short texts that were found to hold none. Names and tags come again and again.
    clean: RefCell<FxHashSet<Text>>,
    /// The same for names. An address is said in its change, and again in what follows from it.
    clean_names: RefCell<FxHashSet<Text>>,
    /// Short runs that decode to none, by the layers that were left to undo.
    clean_runs: [RefCell<FxHashSet<Text>>; MAX_LAYERS],
}

impl<'a> Secrets<'a> {
    pub(super) fn new(common: &'a Common) -> Self {
        Self {
            common,
            whole: FxHashMap::default(),
            lengths: FxHashSet::default(),
            telling: Index::new(),
            clean: RefCell::default(),
            clean_names: RefCell::default(),
            clean_runs: Default::default(),
        }
    }

    pub(super) fn extend(&mut self, secrets: impl IntoIterator<Item = (String, Grounds)>) {
        let mut telling = Vec::new();
        for (secret, grounds) in secrets {
            let folded: Box<[u8]> = fold(secret.as_bytes()).into();
            if scope::is_telling(&secret) {
                let scope = scope::of(&secret, grounds, self.common);
                let encoded = escapes::base64_without_capitals(&secret);
                telling.extend(encoded.map(|spelling| (spelling.as_bytes().into(), scope)));
                telling.push((folded.clone(), scope));
                // As a passphrase is written where it becomes a name.
                if secret.len() <= LONGEST_REMEMBERED && secret.contains(' ') {
                    telling.push((fold(secret.replace(' ', "-").as_bytes()).into(), scope));
                }
            }
            self.lengths.insert(folded.len());
            let known = self.whole.entry(folded).or_insert(grounds);
            *known = grounds.max(*known);
        }
        self.telling.extend(telling);
        self.clean.take();
        self.clean_names.take();
        self.clean_runs = Default::default();
    }

    /// `text` with each secret replaced by [`MASK`].
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.find(text))
    }

    /// Masks an address or another name, where fewer secrets are more than chance. One inside a
    /// word that `is_own_name` is no copy, and masking it would only ruin addresses.
    pub fn mask_name<'t>(&self, name: &'t str, is_own_name: impl Fn(&str) -> bool) -> Cow<'t, str> {
        if self.clean_names.borrow().contains(name) {
            return Cow::Borrowed(name);
        }
        let mut found = self.copies_in_name(name, 0..name.len(), Scope::Names);
        for key in instance_keys(name) {
            found.extend(self.copies_in_name(name, key.clone(), Scope::InstanceKeys));
            let spelled = &name[key.clone()];
            let grounds = self.grounds(spelled);
            if grounds.is_some_and(|grounds| scope::is_telling_key(spelled, grounds, self.common)) {
                found.push(key);
            }
        }
        let has_copies = !found.is_empty();
        found.retain(|copy| !is_own_name(word_around(name, copy)));
        // A module's source may be a URL, and an instance key any text.
        if name.contains(['"', '/']) {
            found.extend(text::find(name, &self.common.secrets));
        }
        if !has_copies && found.is_empty() && name.len() <= LONGEST_REMEMBERED {
            self.clean_names.borrow_mut().insert(name.into());
        }
        replace(name, merge(name, found))
    }

    fn copies_in_name(&self, name: &str, part: Range<usize>, scope: Scope) -> Vec<Range<usize>> {
        let text = &name.as_bytes()[part.clone()];
        let mut found = self.copies(text, scope);
        for unescaped in escapes::variants(text) {
            let inner = self.copies(&unescaped.bytes, scope).into_iter();
            found.extend(inner.map(|range| unescaped.outer_range(range)));
        }
        let in_name = |range: Range<usize>| part.start + range.start..part.start + range.end;
        found.into_iter().map(in_name).collect()
    }

    fn copies(&self, text: &[u8], scope: Scope) -> Vec<Range<usize>> {
        if self.telling.is_empty() || text.len() < needles::SHORTEST {
            return Vec::new();
        }
        let found = self.telling.find(&fold(text), scope);
        if found.is_empty() {
            return found;
        }
        found.into_iter().map(unfolder(text)).collect()
    }

    pub fn is_in(&self, text: &str) -> bool {
        !self.find(text).is_empty()
    }

    /// Whether all of `text` is one secret.
    pub fn is_whole(&self, text: &str) -> bool {
        self.grounds(text).is_some()
    }

    fn grounds(&self, text: &str) -> Option<Grounds> {
        let letters = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        if text.is_ascii() && !self.lengths.contains(&letters.count()) {
            return None;
        }
        self.whole.get(&*fold(text.as_bytes())).copied()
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
        found.extend(text::find(text, &self.common.secrets));
        if is_short && found.is_empty() {
            self.clean.borrow_mut().insert(text.into());
        }
        merge(text, found)
    }

    fn find_copies(&self, text: &[u8], layers: usize) -> Vec<Range<usize>> {
        let mut found = self.copies(text, Scope::Values);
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
                    || !text::find(readable, &self.common.secrets).is_empty()))
    }
}

/// The inside of each `["…"]`.
fn instance_keys(address: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + address[end..].find("[\"")?;
        let Some((key, _)) = split_key(&address[start..]) else {
            end = address.len();
            return Some(start + 2..end);
        };
        end = start + key.len();
        Some(start + 2..end - 2)
    })
}

/// `part` of `name`, with the rest of the identifiers that it starts and ends in.
fn word_around<'t>(name: &'t str, part: &Range<usize>) -> &'t str {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (before, after) = (&name.as_bytes()[..part.start], &name.as_bytes()[part.end..]);
    let before = before
        .iter()
        .rev()
        .take(LONGEST_REMEMBERED)
        .take_while(is_part);
    let after = after.iter().take(LONGEST_REMEMBERED).take_while(is_part);
    let word = name.get(part.start - before.count()..part.end + after.count());
    word.unwrap_or(name)
}

fn merge(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    tiny_sort::stable::sort_by_key(&mut ranges, |range| range.start);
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
        let mut known = Secrets::new(knowledge.common());
        known.extend(
            secrets
                .iter()
                .map(|secret| (secret.to_string(), Grounds::Marked)),
        );
        known.mask(text).into_owned()
    }

    #[test]
    fn a_copy_may_differ_in_letter_case_and_white_space() {
        for copy in [
            "ÉCLAIR_MOSS FERN",
            "éclair-moss\r\n    fern",
            "Éclair_mo\nssfern",
        ] {
            let masked = mask(&["éclair_moss\nfern"], &format!("é {copy} é"));
            assert_eq!(masked, "é (sensitive) é");
        }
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
