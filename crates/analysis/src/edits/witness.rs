//! Tells by their words whether a changed line is what changed a value.

use std::collections::BTreeSet;

use whyplan_plan::{Address, ChangedLine, Value};

use super::reach::{Doubt, Lead, LeadKind, Reach};
use crate::content;

type Words = BTreeSet<String>;

/// The most words of one side.
const MOST_WORDS: usize = 20_000;

/// The words of a value before a change and after it.
pub struct Witness {
    sides: [Words; 2],
    /// The plan shows the values themselves, so a word that is missing says something.
    is_telling: bool,
}

impl Witness {
    pub fn new(before: &Value, after: &Value, is_hashed: bool) -> Self {
        let is_veiled = |value: &Value| matches!(value, Value::Unknown | Value::Hidden(_));
        let is_switch = matches!(after.plain(), Value::Bool(_));
        Self {
            sides: [before, after].map(words_of),
            is_telling: !(is_hashed || is_switch || after.any(&is_veiled)),
        }
    }

    /// An object that comes or goes is known by its keys too.
    pub fn of_object(address: &Address, before: &Value, after: &Value) -> Self {
        let mut witness = Self::new(before, after, true);
        let keys = address
            .modules
            .iter()
            .map(|step| &step.key)
            .chain([&address.key]);
        for key in keys.flatten() {
            let side = &mut witness.sides[usize::from(before.is_null())];
            side.extend(words(&key.to_string()).map(str::to_owned));
        }
        witness
    }

    /// Whether the line gains or loses a word just as the value does.
    pub fn agrees(&self, line: &ChangedLine) -> bool {
        (0..2).any(|side| own_words(line, side).any(|word| self.is_only_on(side, word)))
    }

    /// For a line that nothing else ties to the value: all its words agree, and one is rare.
    pub fn proves(&self, line: &ChangedLine) -> bool {
        let is_rare = |word: &str| word.len() > 1 && !matches!(word, "true" | "false" | "null");
        let mut has_rare = false;
        for side in 0..2 {
            for word in own_words(line, side) {
                if !self.sides[side].contains(word) {
                    return false;
                }
                has_rare |= is_rare(word) && self.is_only_on(side, word);
            }
        }
        has_rare
    }

    /// The lead that is most likely the one. `None` if there is none.
    pub fn choose(&self, leads: Vec<Lead>) -> Option<Reach> {
        let rank = |lead: &Lead| (!self.agrees(&lead.line), lead.kind == LeadKind::Loose);
        let best = leads.into_iter().min_by_key(rank)?;
        let is_switch = |word: &str| matches!(word, "true" | "false");
        let has_values =
            (0..2).any(|side| own_words(&best.line, side).any(|word| !is_switch(word)));
        let is_refuted = self.is_telling && has_values && !self.agrees(&best.line);
        Some(match best.kind == LeadKind::Loose && is_refuted {
            true => Reach::Unknown(Doubt::Nearby(best.line)),
            false => Reach::Edited(best),
        })
    }

    fn is_only_on(&self, side: usize, word: &str) -> bool {
        self.sides[side].contains(word) && !self.sides[1 - side].contains(word)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|letter: char| !(letter.is_alphanumeric() || "._*".contains(letter)));
    parts.filter(|word| !word.is_empty())
}

/// The words of one side of a line that the other side lacks, but not the name that it sets.
fn own_words(line: &ChangedLine, side: usize) -> impl Iterator<Item = &str> {
    let (text, other) = (line.text(side), line.text(1 - side));
    let value = text.split_once(" = ").map_or(text, |(_, value)| value);
    let value = value.split(" #").next().unwrap_or_default();
    let mut all = words(value).take(64).peekable();
    all.next_if(|word| {
        value.len() == text.len() && line.keys.last().is_some_and(|key| key == word)
    });
    all.filter(move |word| !words(other).take(256).any(|theirs| theirs == *word))
}

fn words_of(value: &Value) -> Words {
    let mut found = Words::new();
    value.for_each_leaf(&mut |path, leaf| {
        let text = content::unwrap(leaf.text().unwrap_or_default()).text;
        let room = MOST_WORDS.saturating_sub(found.len());
        let all = words(&text).chain(path.keys().flat_map(words));
        found.extend(all.take(room).map(str::to_owned));
    });
    found
}
