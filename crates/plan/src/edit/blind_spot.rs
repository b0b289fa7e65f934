//! A part of a diff that may change a source file in a way that cannot be followed. Taken for the
//! change of a file that nothing reads, it would clear the edit wrongly.

use super::patch::{FileDiff, Sign};
use super::undo::undo;
use crate::model::code;
use crate::source::Sources;
use crate::source_kind::SourceKind;

/// The most of a diff's other files that are looked for among the sources.
const MOST_TRIED: usize = 20;

/// The position of such a file in `diffs`, and a warning about it.
pub fn find(diffs: &[FileDiff], sources: Option<&Sources>) -> Option<(usize, String)> {
    let is_source = |name: &str| SourceKind::of_name(name).is_some();
    let mut tried = 0;
    for (position, diff) in diffs.iter().enumerate() {
        let name = code(diff.name());
        let problem = if is_source(diff.name()) {
            if !diff.hides_lines {
                continue;
            }
            format!(
                "shows no line of {name}, as for a binary or encrypted file, or a new one without `diff -N`"
            )
        } else if let Some(old) = diff.old_name.as_ref().filter(|old| is_source(old)) {
            format!("turns {} into {name}, which is no source file", code(old))
        } else if tried < MOST_TRIED && !diff.name().ends_with(".md") {
            tried += 1;
            let Some(source) = sources.and_then(|sources| fitting_source(diff, sources)) else {
                continue;
            };
            format!("names {name}, but its lines are those of {}", code(&source))
        } else {
            continue;
        };
        let warning = format!("The diff {problem}. So any change may come from this edit.");
        return Some((position, warning));
    }
    None
}

fn fitting_source(diff: &FileDiff, sources: &Sources) -> Option<String> {
    let lines = diff.hunks.first()?.without(Sign::Removed).map(str::trim);
    let assignments = lines.filter(|line| line.contains('='));
    let longest = assignments.max_by_key(|line| line.len())?;
    let files = sources.tree.files();
    let mut likely = files
        .filter(|file| file.text.contains(longest))
        .take(MOST_TRIED);
    let found = likely.find(|file| undo(diff, &file.text).is_ok())?;
    Some(sources.name_of(&found.path))
}
