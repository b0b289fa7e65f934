//! Names the inputs that are recognised but that no rule reads, so that none is dropped in silence.

use crate::given::Given;

const MOST_NAMES: usize = 3;

/// The inputs of one role.
pub(crate) struct Unused<'a> {
    one: &'static str,
    several: &'static str,
    pub files: Vec<Option<&'a str>>,
}

impl<'a> Unused<'a> {
    pub fn all_in(given: &'a Given) -> Vec<Self> {
        let sources = given.sources.iter().map(|source| source.file.as_deref());
        let edits = given.edits.iter().map(|edit| edit.file.as_deref());
        let earlier = given.earlier.iter().map(|plan| plan.file.as_deref());
        let roles: [(_, _, Vec<_>); 3] = [
            ("a source file", "source files", sources.collect()),
            ("a diff", "diffs", edits.collect()),
            ("an earlier plan", "earlier plans", earlier.collect()),
        ];
        roles
            .into_iter()
            .filter(|(_, _, files)| !files.is_empty())
            .map(|(one, several, files)| Self {
                one,
                several,
                files,
            })
            .collect()
    }

    pub fn what(&self) -> &'static str {
        if self.files.len() == 1 {
            self.one
        } else {
            self.several
        }
    }

    pub fn note(&self) -> String {
        let names: Vec<String> = self
            .files
            .iter()
            .flatten()
            .take(MOST_NAMES)
            .map(|name| code(name))
            .collect();
        let subject = match (names.join(", "), self.files.len() - names.len()) {
            (names, 0) => names,
            (names, 1) if names.is_empty() => "One input".to_owned(),
            (names, count) if names.is_empty() => format!("{count} inputs"),
            (names, more) => format!("{names} and {more} more"),
        };
        let (was, is) = if self.files.len() == 1 {
            ("was", "is")
        } else {
            ("were", "are")
        };
        format!(
            "{subject} {was} recognised as {}, and {is} not used in the reasoning.",
            self.what()
        )
    }
}

/// A code span that the name cannot close or break.
fn code(name: &str) -> String {
    let is_unsafe =
        |letter: char| letter == '`' || !(letter.is_alphanumeric() || matches!(letter, ' '..='~'));
    format!("`{}`", name.replace(is_unsafe, "?"))
}
