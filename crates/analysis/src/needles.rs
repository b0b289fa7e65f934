//! Finds any of many strings in a text. A plan can have tens of thousands of secrets or ids, and
//! building an automaton for them would take longer than all the searching. Here each string costs
//! one table entry, under six of its bytes, and each position of the text one bit test.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// No shorter string can be searched for.
pub const SHORTEST: usize = 6;
const FILTER_BITS: u32 = 18;

#[derive(Default)]
pub struct Needles<T> {
    needles: Vec<T>,
    /// By six bytes: the needles that have them, and at which offset.
    anchors: FxHashMap<u64, Vec<(usize, usize)>>,
    filter: Vec<u64>,
}

impl<T: AsRef<str>> Needles<T> {
    pub fn new(mut needles: Vec<T>) -> Self {
        needles.retain(|needle| needle.as_ref().len() >= SHORTEST);
        let mut anchors: FxHashMap<u64, Vec<(usize, usize)>> = FxHashMap::default();
        let mut filter = vec![
            0u64;
            if needles.is_empty() {
                0
            } else {
                1 << (FILTER_BITS - 6)
            }
        ];
        for (index, needle) in needles.iter().enumerate() {
            // Ids share their start or their end, so take the least used of a few places, the end first.
            let windows = needle
                .as_ref()
                .as_bytes()
                .windows(SHORTEST)
                .enumerate()
                .rev()
                .step_by(SHORTEST / 2)
                .take(32);
            let mut best = (usize::MAX, 0, 0);
            for (offset, window) in windows {
                let key = window.iter().fold(0, shift_in);
                best = best.min((anchors.get(&key).map_or(0, Vec::len), offset, key));
                if best.0 == 0 {
                    break;
                }
            }
            let (_, offset, key) = best;
            anchors.entry(key).or_default().push((index, offset));
            filter[bit(key) / 64] |= 1 << (bit(key) % 64);
        }
        Self {
            needles,
            anchors,
            filter,
        }
    }

    /// Every occurrence, overlapping ones too, ordered by place.
    pub fn find(&self, text: &[u8]) -> Vec<(Range<usize>, &T)> {
        let mut found = Vec::new();
        if self.needles.is_empty() {
            return found;
        }
        let mut key = 0;
        for (position, byte) in text.iter().enumerate() {
            key = shift_in(key, byte);
            if self.filter[bit(key) / 64] & (1 << (bit(key) % 64)) == 0 {
                continue;
            }
            for &(index, offset) in self.anchors.get(&key).into_iter().flatten() {
                let needle = &self.needles[index];
                let start = (position + 1)
                    .checked_sub(SHORTEST + offset)
                    .filter(|start| text[*start..].starts_with(needle.as_ref().as_bytes()));
                found.extend(start.map(|start| (start..start + needle.as_ref().len(), needle)));
            }
        }
        found.sort_by_key(|(range, _)| (range.start, range.end));
        found
    }
}

fn shift_in(key: u64, byte: &u8) -> u64 {
    (key << 8 | u64::from(*byte)) & ((1 << (8 * SHORTEST)) - 1)
}

fn bit(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_plain_search_does() {
        // Few letters, so that needles share anchors and overlap.
        let text: String = (0..4000u64)
            .map(|seed| {
                ['a', 'b', 'c']
                    [(seed.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % 3]
            })
            .collect();
        let mut wanted: Vec<&str> = (0..300)
            .map(|number| &text[number * 13..number * 13 + SHORTEST + number % 9])
            .collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut plain: Vec<Range<usize>> = (0..text.len())
            .flat_map(|at| {
                wanted
                    .iter()
                    .filter(|it| text[at..].starts_with(**it))
                    .map(|it| at..at + it.len())
                    .collect::<Vec<_>>()
            })
            .collect();
        plain.sort_by_key(|range| (range.start, range.end));
        let needles = Needles::new(wanted);
        assert_eq!(
            needles
                .find(text.as_bytes())
                .into_iter()
                .map(|(range, _)| range)
                .collect::<Vec<_>>(),
            plain
        );
        assert!(plain.len() > 500);
    }
}
