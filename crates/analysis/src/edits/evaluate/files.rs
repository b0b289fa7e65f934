//! The changed lines of files that the configuration reads. Their content is never needed.

use std::rc::Rc;

use whyplan_plan::{EditedFile, paths};

use super::context::Side;
use crate::edits::term::{Lines, Term};

const MOST_LINES: usize = 200;

impl Side<'_> {
    /// What a function reads at `path`, which is a file or a folder.
    pub(super) fn file_at(&self, path: &Term) -> Term {
        let Some(path) = path.text() else {
            let any = self.changed_lines(|file| !file.is_shown && !is_prose(&file.name));
            return Term::loose("file", vec![any]);
        };
        self.changed_lines(|file| self.is_at(file, path))
    }

    /// The files that a provider may read, because an argument is their path or their folder's.
    pub fn files_named_in(&self, body: &Term) -> Term {
        let (mut names, mut pending) = (Vec::new(), vec![body.clone()]);
        let has_others = self.edit.files.iter().any(|file| !file.is_shown);
        while let Some(term) = pending
            .pop()
            .filter(|_term| has_others && names.len() < MOST_LINES)
        {
            let is_path = |text: &&str| text.contains(['/', '.']) && !text.contains(['\n', ':']);
            names.extend(term.text().filter(is_path).map(str::to_owned));
            pending.extend(
                self.entries(&term)
                    .into_iter()
                    .flatten()
                    .map(|(_, inner)| inner),
            );
        }
        self.changed_lines(|file| !file.is_shown && names.iter().any(|name| self.is_at(file, name)))
    }

    fn changed_lines(&self, is_read: impl Fn(&EditedFile) -> bool) -> Term {
        self.spend(self.edit.files.len());
        let files = self.edit.files.iter().filter(|file| is_read(file));
        let lines = files.flat_map(|file| &file.lines).take(MOST_LINES);
        Term::unseen(self.number, lines.map(Rc::clone).collect::<Lines>())
    }

    fn is_at(&self, file: &EditedFile, path: &str) -> bool {
        let wanted = paths::join(&self.sources.root, path);
        let is_root = wanted == self.sources.root;
        if let Some(placed) = &file.path {
            let is_code = is_root && (file.is_shown || is_prose(placed));
            return paths::is_inside(placed, &wanted) && !is_code && !path.starts_with('/');
        }
        // It is not known where the diff's names start, so either may be the end of the other.
        let relative = paths::join("", path);
        let ending = paths::downward(&relative);
        let ancestors = std::iter::successors(Some(&*file.name), |name| Some(paths::folder(name)));
        let mut ancestors = ancestors.take_while(|name| !name.is_empty());
        ancestors.any(|name| {
            paths::before(&wanted, name).is_some()
                || (!ending.is_empty() && paths::before(name, ending).is_some())
        })
    }
}

/// git's own files go by their whole names, because `.gitlab-ci.yml` can set a variable.
pub fn is_prose(name: &str) -> bool {
    let gits_own = [".gitattributes", ".gitignore", ".gitkeep"];
    name.ends_with(".md") || gits_own.contains(&paths::file_name(name))
}
