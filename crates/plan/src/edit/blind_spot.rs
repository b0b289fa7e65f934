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
    let mut tried = 0;
    let (position, problem) = diffs.iter().enumerate().find_map(|(position, diff)| {
        if let Some(problem) = told_by_header(diff) {
            return Some((position, problem));
        }
        if is_source(diff.name()) || diff.name().ends_with(".md") || tried == MOST_TRIED {
            return None;
        }
        tried += 1;
        let source = code(&fitting_source(diff, sources?)?);
        let problem = format!(
            "names {}, but its lines are those of {source}",
            code(diff.name())
        );
        Some((position, problem))
    })?;
    let warning = format!("The diff {problem}. So any change may come from this edit.");
    Some((position, warning))
}

fn is_source(name: &str) -> bool {
    SourceKind::of_name(name).is_some()
}

fn told_by_header(diff: &FileDiff) -> Option<String> {
    let name = diff.name();
    if is_source(name) {
        let examples = "a binary or encrypted file, or a new one without `diff -N`";
        return diff
            .hides_lines
            .then(|| format!("shows no line of {}, as for {examples}", code(name)));
    }
    let old = diff.old_name.as_ref().filter(|old| is_source(old))?;
    Some(format!(
        "turns {} into {}, which is no source file",
        code(old),
        code(name)
    ))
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
