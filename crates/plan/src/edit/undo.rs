//! Makes the earlier text of a file from the present one.

use super::patch::{FileDiff, Sign};

/// How far a hunk may have moved, as it does when the base has been merged in.
const FARTHEST: usize = 2000;

pub struct Undone {
    pub text: String,
    /// For each hunk, how many lines of the old text and of the new one come before it.
    pub starts: Vec<[usize; 2]>,
}

/// Or the line at which `text` is not what the diff leads to.
pub fn undo(diff: &FileDiff, text: &str) -> Result<Undone, usize> {
    let lines: Vec<&str> = text.lines().collect();
    let (mut earlier, mut starts, mut done) = (Vec::<&str>::new(), Vec::new(), 0);
    for hunk in &diff.hunks {
        let (wanted, stated) = (hunk.without(Sign::Removed), hunk.starts[1]);
        let length = wanted.clone().count();
        let fits = |start: &usize| {
            let found = lines.get(*start..start.saturating_add(length));
            let is_same = |(ours, theirs): (&&str, &str)| ours.trim_end() == theirs.trim_end();
            *start >= done
                && found.is_some_and(|found| found.iter().zip(wanted.clone()).all(is_same))
        };
        let near = (0..=FARTHEST)
            .flat_map(|distance| [stated.checked_add(distance), stated.checked_sub(distance)]);
        let start = near.flatten().find(fits).ok_or(stated.saturating_add(1))?;
        earlier.extend(&lines[done..start]);
        starts.push([earlier.len(), start]);
        // The lines that stay are taken from the file, as a paste may have padded or trimmed them.
        let mut present = lines[start..].iter();
        for (sign, text) in &hunk.lines {
            match sign {
                Sign::Removed => earlier.push(text),
                Sign::Same => earlier.extend(present.next()),
                Sign::Added => _ = present.next(),
            }
        }
        done = start + length;
    }
    earlier.extend(&lines[done..]);
    let text = earlier.iter().flat_map(|line| [*line, "\n"]).collect();
    Ok(Undone { text, starts })
}
