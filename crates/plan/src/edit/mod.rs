//! The edit that a plan was made for: its changed lines, and the sources as they were before it.

mod blind_spot;
mod lines;
mod outline;
mod patch;
mod placing;
mod undo;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use self::lines::ChangedLine;
use self::patch::Sign;
pub(crate) use self::patch::{FileDiff, parse};
use self::placing::Placing;
use crate::model::{Provider, Value, code};
use crate::paths;
use crate::source::{LOCK_FILE, SourceText, Sources, Tree};
use crate::source_kind::SourceKind;

const MOST_WARNINGS: usize = 5;

/// It holds secrets in clear.
#[derive(Debug, Default)]
pub struct Edit {
    /// With none, nothing was edited.
    pub files: Vec<EditedFile>,
    /// As they are after the edit.
    pub sources: Option<Sources>,
    /// A line that may lead to any change, so that none is cleared.
    pub blind_spot: Option<Rc<ChangedLine>>,
    /// The earlier text of each source file that the edit changes or deletes.
    earlier: Tree,
    /// The position in `files` for each source file, before the edit and after it.
    positions: [BTreeMap<String, usize>; 2],
}

#[derive(Debug)]
pub struct EditedFile {
    pub name: String,
    /// Among the sources, if it is known where the diff's names start.
    pub path: Option<String>,
    /// Whether the sources show it whole, before the edit and after it.
    pub is_shown: bool,
    pub lines: Vec<Rc<ChangedLine>>,
}

/// What else reading an edit gives.
#[derive(Default)]
pub(crate) struct Remarks {
    pub notes: Vec<String>,
    /// Both sides of each hunk, since a secret's name may stand a line above it.
    pub texts: Vec<Value>,
}

impl Edit {
    /// `has_same_names` says that the sources' paths start where the diff's do.
    pub(crate) fn new(
        diffs: &[FileDiff],
        sources: Option<&Sources>,
        has_same_names: bool,
    ) -> (Self, Remarks) {
        let placing = sources.and_then(|sources| match has_same_names {
            true => Some(Placing::same(sources)),
            false => Placing::find(sources, diffs),
        });
        let mut by_real_path: BTreeMap<&str, Vec<&SourceText>> = BTreeMap::new();
        for file in sources.iter().flat_map(|sources| sources.tree.files()) {
            by_real_path.entry(&file.real_path).or_default().push(file);
        }
        let (mut edit, mut remarks) = (Self::default(), Remarks::default());
        for diff in diffs {
            let names = [(0, &diff.old_name), (1, &diff.new_name)];
            let paths =
                names.map(|(side, name)| Some(placing.as_ref()?.path(side, name.as_ref()?)));
            let present = paths[1].as_deref().and_then(|path| by_real_path.get(path));
            if let Err(line) = edit.add(diff, paths, present.map_or(&[], Vec::as_slice)) {
                remarks.notes.push(format!(
                    "The diff does not fit {} at line {line}, so only its hunks are used. Give the \
                     sources as they are after the edit.",
                    code(diff.name())
                ));
            }
            let sides = diff.hunks.iter().flat_map(|hunk| {
                [Sign::Added, Sign::Removed].map(|sign| hunk.without(sign).collect::<Vec<_>>())
            });
            remarks
                .texts
                .extend(sides.map(|lines| Value::string(&lines.join("\n"))));
        }
        if let Some((position, warning)) = blind_spot::find(diffs, sources) {
            edit.blind_spot = edit.files[position].lines.first().cloned();
            remarks.notes.insert(0, warning);
        }
        edit.sources = sources.cloned();
        remarks.notes.truncate(MOST_WARNINGS);
        (edit, remarks)
    }

    /// The files of a folder, before the edit (side 0) or after it.
    pub fn files_in(&self, side: usize, folder: &str) -> Vec<&SourceText> {
        let present = self
            .sources
            .iter()
            .flat_map(|sources| sources.tree.files_in(folder));
        if side == 1 {
            return present.collect();
        }
        let kept = present.filter(|file| !self.positions[1].contains_key(&file.path));
        kept.chain(self.earlier.files_in(folder)).collect()
    }

    /// The changes to a source file on one side.
    pub fn lines_of(&self, side: usize, path: &str) -> &[Rc<ChangedLine>] {
        let position = self.positions[side].get(path);
        position.map_or(&[], |position| &self.files[*position].lines)
    }

    /// Each provider whose locked release moves: its source, the line, and the two releases.
    pub fn upgrades(&self) -> impl Iterator<Item = (&str, &Rc<ChangedLine>, [&str; 2])> {
        let own = self
            .sources
            .as_ref()
            .map(|sources| paths::join(&sources.root, LOCK_FILE));
        let locks = self.files.iter().filter(move |file| {
            paths::file_name(&file.name) == LOCK_FILE && (file.path.is_none() || file.path == own)
        });
        locks.flat_map(|file| &file.lines).filter_map(|line| {
            let source = Provider::without_host(line.block.as_ref()?.get(1)?);
            let [old, new] = [0, 1].map(|side| line.text(side).split('"').nth(1));
            (line.keys == ["version"] && old != new).then_some((source, line, [old?, new?]))
        })
    }

    /// `present` are the source files that the diff leads to: one, and any links to it.
    fn add(
        &mut self,
        diff: &FileDiff,
        [old_path, new_path]: [Option<String>; 2],
        present: &[&SourceText],
    ) -> Result<(), usize> {
        let is_deleted = old_path.is_some() && new_path.is_none();
        let text = present
            .first()
            .map(|file| &*file.text)
            .or(is_deleted.then_some(""));
        let kind = SourceKind::of_name(diff.name());
        let undone = kind
            .and(text)
            .map(|text| undo::undo(diff, text))
            .transpose();
        let fitting = undone.as_ref().ok().and_then(Option::as_ref);
        let position = self.files.len();
        if let Some(undone) = fitting {
            let links = present.iter().filter(|file| file.path != file.real_path);
            let links = links.map(|file| &file.path);
            for path in old_path.iter().chain(links) {
                if let Some(kind) = SourceKind::of_name(path) {
                    self.earlier
                        .insert(SourceText::new(path.clone(), kind, undone.text.clone()));
                    self.positions[0].insert(path.clone(), position);
                }
            }
            let paths = present.iter().map(|file| (file.path.clone(), position));
            self.positions[1].extend(paths);
        }
        let lines = lines::of(diff, fitting.map(|undone| &undone.starts[..]));
        self.files.push(EditedFile {
            name: diff.name().to_owned(),
            path: new_path.or(old_path),
            is_shown: fitting.is_some(),
            lines: lines.into_iter().map(Rc::new).collect(),
        });
        undone.map(|_| ())
    }
}
