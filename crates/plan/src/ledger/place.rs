//! Where in a log or a comment something stands: under which headings, and after which commands.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// Words of headings that say what follows, not which stack it is of.
const GENERAL_WORDS: &str = "a actual add and apply behavior behaviour change changes click \
    create debug delete destroy detail details diff error errors expand expected for full here \
    log logs me of opentofu output outputs plan replace reproduce resource resources result \
    results run see show steps summary terraform terragrunt the to tofu update view warning \
    warnings";

/// What stands before a folder, a workspace or a file of variables in a command or its answer.
const ARGUMENTS: &[(&str, Kind)] = &[
    ("-chdir=", Kind::Folder),
    ("-working-dir ", Kind::Folder),
    ("-working-dir=", Kind::Folder),
    ("$ cd ", Kind::Folder),
    ("+ cd ", Kind::Folder),
    ("> cd ", Kind::Folder),
    ("workspace select ", Kind::Workspace),
    ("witched to workspace ", Kind::Workspace),
    ("-var-file=", Kind::Variables),
];

#[derive(Clone, Copy)]
enum Kind {
    Heading,
    Subheading,
    MinorHeading,
    Fold,
    Bold,
    Banner,
    Folder,
    Workspace,
    Variables,
}

/// A digest of the latest name of each [`Kind`].
#[derive(Debug, Default, Clone)]
pub(crate) struct Place([Option<u32>; Kind::Variables as usize + 1]);

impl Place {
    /// Moves on, if `line` names a place.
    pub fn note(&mut self, line: &str) {
        if let Some((kind, title)) = heading(line) {
            let title = title.split("Plan:").next().unwrap_or_default();
            let is_telling = |word: &&str| {
                let mut general = GENERAL_WORDS.split(' ');
                !general.any(|general| general.eq_ignore_ascii_case(word))
            };
            self.name(kind, words(title).filter(is_telling));
        }
        for (before, kind) in ARGUMENTS {
            if let Some((_, rest)) = line.split_once(before) {
                self.name(*kind, words(rest.split(' ').next().unwrap_or_default()));
            }
        }
    }

    /// Only names of one kind are compared: a fold below a heading is still the heading's.
    pub fn differs(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        pairs.any(|(ours, theirs)| ours.is_some() && theirs.is_some() && ours != theirs)
    }

    pub fn is_heading(line: &str) -> bool {
        heading(line).is_some()
    }

    fn name<'a>(&mut self, kind: Kind, words: impl Iterator<Item = &'a str>) {
        let mut hasher = None;
        for word in words {
            let hasher = hasher.get_or_insert_with(FxHasher::default);
            hasher.write(word.as_bytes());
        }
        if let Some(hasher) = hasher {
            self.0[kind as usize] = Some(hasher.finish() as u32);
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// One `#` is not enough, since it starts a comment too.
fn heading(line: &str) -> Option<(Kind, &str)> {
    let (marks, title) = line.split_once(' ').unwrap_or((line, ""));
    let kind = match marks {
        "##" => Kind::Heading,
        "###" => Kind::Subheading,
        "####" | "#####" => Kind::MinorHeading,
        "==" | "==>" | "--->" | ">>>" => Kind::Banner,
        _ if marks.starts_with("===") || marks.starts_with("---") => Kind::Banner,
        _ if marks.starts_with("**") && line.trim_end().ends_with("**") => {
            return Some((Kind::Bold, line));
        }
        _ if line.trim_start().starts_with('<') => {
            return Some((Kind::Fold, line.split_once("<summary>")?.1));
        }
        _ => return None,
    };
    Some((kind, title))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differ(first: &str, then: &str) -> bool {
        let mut place = Place::default();
        place.note(first);
        let before = place.clone();
        place.note(then);
        place.differs(&before)
    }

    #[test]
    fn another_name_of_the_same_kind_is_another_place() {
        for (first, then) in [
            ("## Plan for `north`", "## Plan for `south`"),
            ("<summary>north</summary>", "<summary>south: Plan: 1 to add"),
            ("**north**", "**south**"),
            ("=== north ===", "=== south ==="),
            ("$ tofu -chdir=north plan", "$ cd south"),
            (
                "Switched to workspace \"north\".",
                "$ tofu workspace select south",
            ),
        ] {
            assert!(differ(first, then), "{then}");
        }
    }

    #[test]
    fn general_headings_and_other_kinds_are_not() {
        for (first, then) in [
            ("## Plan for north", "## Apply for north"),
            ("## north", "## Summary"),
            ("## north", "<summary>Everything</summary>"),
            ("<summary>north</summary>", "<summary>Plan: 1 to add"),
            ("$ tofu -chdir=north plan", "$ tofu -chdir=north show"),
        ] {
            assert!(!differ(first, then), "{then}");
        }
    }
}
