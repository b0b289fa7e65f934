//! A unified diff, file by file.

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};

use crate::error::Problem;
use crate::paths;

#[derive(Debug)]
pub struct FileDiff {
    /// `None` for a new file.
    pub old_name: Option<String>,
    /// `None` for a deleted one.
    pub new_name: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug)]
pub struct Hunk {
    /// How many lines of the old file come before it, and of the new one.
    pub starts: [usize; 2],
    /// The nearest line above that is not indented, as git gives it.
    pub heading: Option<String>,
    pub lines: Vec<(Sign, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Same,
    Removed,
    Added,
}

pub fn parse(diff: &str) -> Result<Vec<FileDiff>, Problem> {
    if diff.trim().is_empty() {
        return Ok(Vec::new());
    }
    let lines: String = diff.lines().flat_map(|line| [line, "\n"]).collect();
    let options = match lines.starts_with("diff --git ") || lines.contains("\ndiff --git ") {
        true => ParseOptions::gitdiff(),
        false => ParseOptions::unidiff(),
    };
    let patches = PatchSet::parse(&lines, options);
    let files = patches.map(|patch| patch.map(|patch| FileDiff::of(&patch)));
    let files: Result<Vec<FileDiff>, _> = files.collect();
    match files {
        Ok(files) if !files.is_empty() => Ok(files),
        _ if lines.contains("\n@@ -") => Err(Problem::DamagedDiff),
        _ => Err(Problem::NoDiff),
    }
}

impl FileDiff {
    fn of(patch: &FilePatch<'_, str>) -> Self {
        let (old, new) = match patch.operation() {
            FileOperation::Delete(old) => (Some(old), None),
            FileOperation::Create(new) => (None, Some(new)),
            FileOperation::Modify { original, modified } => (Some(original), Some(modified)),
            FileOperation::Rename { from, to } => (Some(from), Some(to)),
            // Its hunks lead from the original, which stays.
            FileOperation::Copy { to, .. } => (None, Some(to)),
        };
        // git writes the names of a renamed file without its prefixes.
        let operation = patch.operation();
        let is_bare = operation.is_rename() || operation.is_copy();
        let name = |path: &str, prefix: &str| {
            let rest = path.strip_prefix(prefix).filter(|_rest| !is_bare);
            paths::join("", rest.unwrap_or(path))
        };
        let text = patch.patch().as_text();
        Self {
            old_name: old.map(|path| name(path, "a/")),
            new_name: new.map(|path| name(path, "b/")),
            hunks: text.map_or_else(Vec::new, |text| text.hunks().iter().map(Hunk::of).collect()),
        }
    }

    pub fn name(&self) -> &str {
        let name = self.new_name.as_ref().or(self.old_name.as_ref());
        name.map_or("", String::as_str)
    }
}

impl Hunk {
    fn of(hunk: &diffy::Hunk<'_, str>) -> Self {
        // An empty range names the line before it.
        let start =
            |range: diffy::HunkRange| range.start().saturating_sub(usize::from(!range.is_empty()));
        let line = |line: &diffy::Line<'_, str>| {
            let (sign, text) = match line {
                diffy::Line::Context(text) => (Sign::Same, text),
                diffy::Line::Delete(text) => (Sign::Removed, text),
                diffy::Line::Insert(text) => (Sign::Added, text),
            };
            (sign, text.trim_end_matches('\n').replace('\u{feff}', ""))
        };
        Self {
            starts: [start(hunk.old_range()), start(hunk.new_range())],
            heading: hunk.function_context().map(|line| line.trim().to_owned()),
            lines: hunk.lines().iter().map(line).collect(),
        }
    }

    /// The lines of the old text if `left_out` is `Added`, and of the new one if it is `Removed`.
    pub fn without(&self, left_out: Sign) -> impl Iterator<Item = &str> + Clone {
        let kept = self.lines.iter().filter(move |(sign, _)| *sign != left_out);
        kept.map(|(_, text)| text.as_str())
    }
}
