//! A secret's name as it stands in a text.

use std::ops::Range;

use whyplan_knowledge::{SecretSigns, Telling};

const LONGEST_SIDE: usize = 64;

pub struct Name<'a> {
    pub text: &'a str,
    pub telling: Telling,
    /// The word that the value is assigned to: the name itself, or a `value` beside it.
    pub key: Range<usize>,
}

impl<'a> Name<'a> {
    pub fn at(text: &'a str, word: Range<usize>, signs: &SecretSigns) -> Option<Self> {
        let mut name = &text[word.clone()];
        let mut telling = signs.names.telling(name)?;
        // `API key: …`.
        if telling == Telling::Hint
            && let Some(before) = text[..word.start].strip_suffix(' ')
        {
            let both = &text[before.len() - last(before).len()..word.end];
            if signs.names.is_secret(both)
                && text[word.end..]
                    .trim_start_matches(['"', ' '])
                    .starts_with([':', '='])
            {
                (name, telling) = (both, Telling::Sure);
            }
        }
        Some(Self {
            text: name,
            telling,
            key: word.end - name.len()..word.end,
        })
    }
}

pub fn is_name_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The name that the letter at `at` is a part of.
pub fn around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let is_part = |byte: &&u8| is_name_part(**byte);
    let before = before.iter().rev().take(LONGEST_SIDE).take_while(is_part);
    let after = after.iter().take(LONGEST_SIDE).take_while(is_part);
    at - before.count()..at + after.count()
}

/// The name that `text` ends with.
pub fn last(text: &str) -> &str {
    &text[around(text, text.len())]
}
