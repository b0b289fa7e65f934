//! The lines that a diff changes. An old line and the new one that takes its place are one.

use std::rc::Rc;

use super::outline::{Outline, Position};
use super::patch::{FileDiff, Hunk, Sign};
use crate::model::Text;
use crate::paths;

/// A longer run of changed lines is not paired, so that time stays linear.
const LONGEST_PAIRED: usize = 200;

/// It holds secrets in clear.
#[derive(Debug)]
pub struct ChangedLine {
    /// As the diff names it.
    pub file: Rc<str>,
    /// The number and the text, before and after the edit.
    pub sides: [Option<(usize, String)>; 2],
    /// The words that open its top-level block, or the variable that it sets.
    pub block: Option<Vec<Text>>,
    /// The names that it stands under, and then its own.
    pub keys: Vec<Text>,
    pub has_all_keys: bool,
    /// Only its spacing or its comment changes.
    pub is_cosmetic: bool,
}

struct Side<'a> {
    number: usize,
    text: &'a str,
    position: Position,
}

impl ChangedLine {
    /// A removed line has its old number.
    pub fn number(&self) -> usize {
        let mut sides = self.sides.iter().rev().flatten();
        sides.next().map_or(1, |(number, _)| *number)
    }

    pub fn text(&self, side: usize) -> &str {
        self.sides[side].as_ref().map_or("", |(_, text)| text)
    }

    pub fn is_hcl(&self) -> bool {
        is_hcl(&self.file)
    }

    /// Stands for a file of which the diff shows no line, as it is binary or only renamed.
    fn of_whole(file: Rc<str>) -> Self {
        Self {
            file,
            sides: [None, None],
            block: None,
            keys: Vec::new(),
            has_all_keys: false,
            is_cosmetic: false,
        }
    }
}

fn is_hcl(file: &str) -> bool {
    let mut endings = [".tf", ".tofu", ".tfvars", ".hcl"].iter();
    endings.any(|ending| file.ends_with(ending))
}

/// `starts` say where the hunks really are, where the sources show that.
pub fn of(diff: &FileDiff, starts: Option<&[[usize; 2]]>) -> Vec<ChangedLine> {
    let file: Rc<str> = diff.name().into();
    if diff.hunks.is_empty() {
        let mut whole = ChangedLine::of_whole(file);
        let folders =
            [&diff.old_name, &diff.new_name].map(|name| name.as_deref().map(paths::folder));
        let is_empty = folders.contains(&None);
        whole.is_cosmetic = whole.is_hcl() && (is_empty || folders[0] == folders[1]);
        return vec![whole];
    }
    let mut changed = Vec::new();
    for (index, hunk) in diff.hunks.iter().enumerate() {
        let start = starts.map_or(hunk.starts, |starts| starts[index]);
        for run in runs(hunk, start, is_hcl(&file)) {
            pair(run, &file, &mut changed);
        }
    }
    changed
}

/// The removed and the added lines between each two that stay.
fn runs(hunk: &Hunk, mut numbers: [usize; 2], is_hcl: bool) -> Vec<[Vec<Side<'_>>; 2]> {
    let mut outlines = [(); 2].map(|()| Outline::below(hunk.heading.as_deref()));
    let mut runs: Vec<[Vec<Side<'_>>; 2]> = Vec::new();
    let mut is_in_run = false;
    for (sign, text) in &hunk.lines {
        if *sign != Sign::Same && !is_in_run {
            runs.push(Default::default());
        }
        is_in_run = *sign != Sign::Same;
        for (side, other) in [Sign::Added, Sign::Removed].into_iter().enumerate() {
            if *sign == other {
                continue;
            }
            numbers[side] = numbers[side].saturating_add(1);
            let mut position = outlines[side].pass(text);
            if !is_hcl {
                position.code.clone_from(text);
            }
            if is_in_run && let Some(run) = runs.last_mut() {
                let number = numbers[side];
                run[side].push(Side {
                    number,
                    text,
                    position,
                });
            }
        }
    }
    runs
}

fn pair([old, new]: [Vec<Side<'_>>; 2], file: &Rc<str>, changed: &mut Vec<ChangedLine>) {
    let code = |lines: &[Side<'_>]| {
        let code: String = lines.iter().map(|line| &*line.position.code).collect();
        code.replace(",]", "]").replace(",}", "}")
    };
    let is_reformatted = is_hcl(file) && code(&old) == code(&new);
    let is_by_position = old.len() == new.len();
    let mut old: Vec<Option<Side<'_>>> = old.into_iter().map(Some).collect();
    let mut add = |old: Option<Side<'_>>, new: Option<Side<'_>>| {
        let codes = [&old, &new].map(|side| side.as_ref().map_or("", |side| &side.position.code));
        let is_same = codes[0] == codes[1] && is_hcl(file);
        let sides =
            [&old, &new].map(|side| side.as_ref().map(|side| (side.number, side.text.into())));
        if let Some(Side { position, .. }) = new.or(old) {
            changed.push(ChangedLine {
                file: file.clone(),
                sides,
                block: position.block,
                keys: position.keys,
                has_all_keys: position.has_all_keys,
                is_cosmetic: is_reformatted || is_same,
            });
        }
    };
    for (index, line) in new.into_iter().enumerate() {
        let is_beside = |other: &Side<'_>| {
            let (ours, theirs) = (&line.position, &other.position);
            ours.block == theirs.block && ours.keys == theirs.keys
        };
        let is_assignment = |side: &Side<'_>| side.position.code.contains(['=', ':']);
        let is_partner = |(at, other): (usize, &Option<Side<'_>>)| {
            other.as_ref().is_some_and(|other| {
                let are_assignments = is_assignment(&line) && is_assignment(other);
                is_beside(other) && (are_assignments || (is_by_position && at == index))
            })
        };
        let partner = old
            .iter()
            .enumerate()
            .take(LONGEST_PAIRED)
            .position(is_partner);
        add(partner.and_then(|at| old[at].take()), Some(line));
    }
    for line in old {
        add(line, None);
    }
}
