//! Line and word diffs of text that is already masked.

use similar::DiffTag;
use whyplan_report::kinds::Edit;
use whyplan_report::model::{DiffLine, Shown};

use super::values::shorten;
use crate::diff::sequences;

const CONTEXT: usize = 2;
/// The most lines that are matched, after the common start and end are set aside.
const MAX_MATCHED: usize = 20_000;
const MAX_SHOWN_LINES: usize = 400;
const MAX_LINE_BYTES: usize = 1000;
const MAX_WORDS: usize = 1000;

/// The lines, and a note if the diff is less than exact.
pub fn lines(old: &str, new: &str) -> (Vec<DiffLine>, Option<String>) {
    let [old, new]: [Vec<&str>; 2] = [old, new].map(|text| text.split_inclusive('\n').collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (old_end, new_end) = (old.len() - end, new.len() - end);
    let is_too_long = old_end + new_end - 2 * start > MAX_MATCHED;
    let operations: Vec<_> = if is_too_long {
        vec![
            (DiffTag::Equal, 0..start, 0..start),
            (DiffTag::Replace, start..old_end, start..new_end),
        ]
    } else {
        sequences::operations(&sequences::number(&old, &new))
    };

    let shown = |line: &str| {
        Shown::plain(shorten(
            line.strip_suffix('\n').unwrap_or(line).to_owned(),
            MAX_LINE_BYTES,
        ))
    };
    let mut lines = Vec::new();
    for (position, (tag, from, to)) in operations.iter().cloned().enumerate() {
        if tag == DiffTag::Equal {
            let head = if position == 0 { 0 } else { CONTEXT };
            let tail = if position + 1 == operations.len() {
                0
            } else {
                CONTEXT
            };
            let keep = |line: &&str| DiffLine {
                edit: Edit::Keep,
                line: shown(line),
            };
            let same = &old[from];
            match same
                .len()
                .checked_sub(head + tail)
                .filter(|skipped| *skipped > 1)
            {
                Some(skipped) => {
                    let gap = DiffLine {
                        edit: Edit::Skip,
                        line: Shown::plain(format!("{skipped} unchanged lines")),
                    };
                    lines.extend(
                        same[..head]
                            .iter()
                            .map(keep)
                            .chain([gap])
                            .chain(same[head + skipped..].iter().map(keep)),
                    );
                }
                None => lines.extend(same.iter().map(keep)),
            }
            continue;
        }
        let [mut removed, mut added]: [Vec<Shown>; 2] = [&old[from], &new[to]].map(|side| {
            side.iter()
                .take(MAX_SHOWN_LINES)
                .map(|line| shown(line))
                .collect()
        });
        if removed.len() == added.len() {
            removed
                .iter_mut()
                .zip(&mut added)
                .for_each(|(old, new)| highlight(old, new));
        }
        lines.extend(removed.into_iter().map(|line| DiffLine {
            edit: Edit::Remove,
            line,
        }));
        lines.extend(added.into_iter().map(|line| DiffLine {
            edit: Edit::Add,
            line,
        }));
    }
    let is_cut = lines.len() >= MAX_SHOWN_LINES;
    lines.truncate(MAX_SHOWN_LINES);
    let note = if is_too_long {
        Some(format!(
            "too long to match line by line; the first {MAX_SHOWN_LINES} lines from the first difference"
        ))
    } else {
        is_cut.then(|| format!("only the first {MAX_SHOWN_LINES} lines of the diff"))
    };
    (lines, note)
}

/// Marks the words that differ, unless little else is left.
pub fn highlight(old: &mut Shown, new: &mut Shown) {
    let (old_words, new_words) = (words(&old.text), words(&new.text));
    if old_words.len().max(new_words.len()) > MAX_WORDS {
        return;
    }
    let range = |words: &[&str], part: std::ops::Range<usize>| {
        [part.start, part.end].map(|count| words[..count].iter().map(|word| word.len()).sum())
    };
    let (mut old_ranges, mut new_ranges, mut shared) = (Vec::new(), Vec::new(), 0);
    for (tag, from, to) in sequences::operations(&sequences::number(&old_words, &new_words)) {
        if tag == DiffTag::Equal {
            shared += old_words[from]
                .iter()
                .filter(|word| word.contains(char::is_alphanumeric))
                .count();
        } else {
            old_ranges.extend((!from.is_empty()).then(|| range(&old_words, from)));
            new_ranges.extend((!to.is_empty()).then(|| range(&new_words, to)));
        }
    }
    if shared > 0 {
        (old.changed, new.changed) = (old_ranges, new_ranges);
    }
}

/// Runs of letters and digits, and each other character alone.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = rest
            .find(|letter: char| !letter.is_alphanumeric())
            .unwrap_or(rest.len());
        let (word, tail) = rest.split_at(run.max(first.len_utf8()));
        words.push(word);
        rest = tail;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_context_is_folded_and_the_changed_word_marked() {
        let script = |port| format!("1\n2\n3\n4\n5\nserve --port {port}\n6\n");
        let (lines, note) = lines(&script(8080), &script(9090));
        let texts: Vec<String> = lines
            .iter()
            .map(|shown| format!("{}{}", shown.edit.label(), shown.line.text))
            .collect();
        assert_eq!(
            texts,
            [
                "⋮3 unchanged lines",
                " 4",
                " 5",
                "-serve --port 8080",
                "+serve --port 9090",
                " 6"
            ]
        );
        assert_eq!(
            lines[4].line.pieces(),
            [("serve --port ", false), ("9090", true)]
        );
        assert_eq!(note, None);
    }

    #[test]
    fn past_the_effort_limit_it_says_so() {
        let text = |tag: &str| {
            (0..15_000)
                .map(|number| format!("{tag}{number}\n"))
                .collect::<String>()
        };
        assert!(
            lines(&text("a"), &text("b"))
                .1
                .unwrap()
                .contains("too long")
        );
    }
}
