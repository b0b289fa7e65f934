//! Finds any of many strings in a text: the ids of a plan's objects.

use std::ops::Range;

use aho_corasick::Input;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;

/// A shorter string turns up by chance.
pub const SHORTEST: usize = 6;

pub struct Needles<T> {
    needles: Vec<T>,
    searcher: NFA,
}

impl<T: AsRef<str>> Needles<T> {
    pub fn new(mut needles: Vec<T>) -> Self {
        needles.retain(|needle| needle.as_ref().len() >= SHORTEST);
        let patterns = needles.iter().map(|needle| needle.as_ref().as_bytes());
        // `AhoCorasick` would add all its kinds of automaton to the worker.
        let searcher = NFA::builder().prefilter(false).build(patterns);
        let searcher = searcher.expect("fewer bytes than an input may have");
        Self { needles, searcher }
    }

    /// Every occurrence, overlapping ones too, ordered by place.
    pub fn find(&self, text: &[u8]) -> Vec<(Range<usize>, &T)> {
        let matches = self.searcher.try_find_overlapping_iter(Input::new(text));
        let mut found: Vec<_> = matches
            .expect("the standard kind of match")
            .map(|found| (found.range(), &self.needles[found.pattern()]))
            .collect();
        tiny_sort::stable::sort_by_key(&mut found, |(range, _)| (range.start, range.end));
        found
    }
}
