//! Finds where a diff's files are among the sources. Its names start at the top of a repository,
//! and theirs may start anywhere.

use std::collections::BTreeSet;

use super::patch::FileDiff;
use super::undo::undo;
use crate::paths;
use crate::source::{SourceText, Sources};
use crate::source_kind::SourceKind;

/// The most of a diff's files, and of a name's namesakes, that suggest a place.
const MOST_TRIED: usize = 20;

pub struct Placing<'a> {
    sources: &'a Sources,
    /// The root module's folder, as the diff would name it before the edit and after it.
    roots: [String; 2],
}

impl<'a> Placing<'a> {
    /// The sources have the names that the diff uses.
    pub fn same(sources: &'a Sources) -> Self {
        Self::at(sources, &sources.root)
    }

    pub fn find(sources: &'a Sources, diffs: &[FileDiff]) -> Option<Self> {
        let is_source = |diff: &&FileDiff| SourceKind::of_name(diff.name()).is_some();
        let tried: Vec<&FileDiff> = diffs.iter().filter(is_source).take(MOST_TRIED).collect();
        let parts = paths::parts(&sources.root);
        let endings = (0..=parts.len()).map(|start| Self::at(sources, &parts[start..].join("/")));
        let endings: Vec<Self> = endings.collect();
        let most_fitting = |candidates: Vec<Self>| {
            let rated = candidates
                .into_iter()
                .rev()
                .map(|place| (place.fitting(&tried), place));
            let best = rated.max_by_key(|(fitting, _)| *fitting);
            best.filter(|(fitting, _)| *fitting > 0)
                .map(|(_, place)| place)
        };
        let by_name = endings.iter().find(|place| place.is_suggested_by(diffs));
        let by_name = by_name.map(|place| Self::at(sources, &place.roots[1]));
        let mut found = most_fitting(endings)
            .or(by_name)
            .or_else(|| most_fitting(Self::by_namesakes(sources, &tried)))?;
        found.learn_earlier_root(diffs);
        Some(found)
    }

    /// The path among the sources of a name on one side of the diff.
    pub fn path(&self, side: usize, name: &str) -> String {
        paths::join(
            &self.sources.root,
            &paths::relative(&self.roots[side], name),
        )
    }

    fn at(sources: &'a Sources, root: &str) -> Self {
        let roots = [root.to_owned(), root.to_owned()];
        Self { sources, roots }
    }

    fn fitting(&self, diffs: &[&FileDiff]) -> usize {
        let fits = |diff: &FileDiff| {
            let file = self
                .sources
                .tree
                .file(&self.path(1, diff.new_name.as_ref()?))?;
            undo(diff, &file.text).ok()
        };
        diffs.iter().filter_map(|diff| fits(diff)).count()
    }

    /// Whether a name starts as the root's path does, or stands where sources are.
    fn is_suggested_by(&self, diffs: &[FileDiff]) -> bool {
        let first = |path| paths::parts(path).first().copied();
        diffs.iter().any(|diff| match first(&self.roots[1]) {
            Some(top) => first(paths::folder(diff.name())) == Some(top),
            None => {
                let path = self.path(1, diff.name());
                let mut beside = self.sources.tree.files_in(paths::folder(&path));
                SourceKind::of_name(&path).is_some() && beside.next().is_some()
            }
        })
    }

    /// The places at which a changed file would be a source file with the same name.
    fn by_namesakes(sources: &'a Sources, diffs: &[&FileDiff]) -> Vec<Self> {
        let mut roots = BTreeSet::new();
        for diff in diffs {
            let root_for = |file: &std::rc::Rc<SourceText>| {
                let name = sources.name_of(&file.path);
                let above = paths::before(diff.name(), paths::downward(&name))?;
                // The names of the folders that `..` leaves are not known.
                Some(paths::join(
                    above,
                    &"?/".repeat(name.matches("../").count()),
                ))
            };
            let found = sources.tree.files().filter_map(root_for).take(MOST_TRIED);
            roots.extend(found.map(|root| (root.contains('?'), root.len(), root)));
        }
        let roots = roots.into_iter();
        roots.map(|(_, _, root)| Self::at(sources, &root)).collect()
    }

    /// `diff -ru before after` has another folder on each side.
    fn learn_earlier_root(&mut self, diffs: &[FileDiff]) {
        let earlier_root = |diff: &FileDiff| {
            let within = paths::relative(&self.roots[1], diff.new_name.as_ref()?);
            Some(paths::before(diff.old_name.as_ref()?, &within)?.to_owned())
        };
        let is_in_both = |diff: &&FileDiff| diff.old_name.is_some() && diff.new_name.is_some();
        let mut roots = diffs.iter().filter(is_in_both).map(earlier_root);
        if let Some(Some(first)) = roots.next()
            && !self.roots[1].is_empty()
            && roots.all(|root| root.as_ref() == Some(&first))
        {
            self.roots[0] = first;
        }
    }
}
