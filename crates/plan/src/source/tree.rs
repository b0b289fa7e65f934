//! Source files by path. Each is parsed when it is first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::structure::Body;

use crate::json;
use crate::paths;
use crate::source_kind::SourceKind;

#[derive(Debug)]
pub struct SourceText {
    pub path: String,
    /// Where the file really is, which differs from `path` behind a link.
    pub real_path: String,
    pub kind: SourceKind,
    pub text: String,
    /// Or the line of its first error.
    parsed: OnceCell<Result<Parsed, usize>>,
}

#[derive(Debug)]
pub struct Parsed {
    pub body: Body,
    line_ends: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Tree {
    /// By folder, and then by name.
    folders: BTreeMap<String, BTreeMap<String, Rc<SourceText>>>,
}

impl SourceText {
    pub(crate) fn new(path: String, kind: SourceKind, text: String) -> Self {
        Self {
            real_path: path.clone(),
            path,
            kind,
            text,
            parsed: OnceCell::new(),
        }
    }

    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    /// Or the line of its first error.
    pub fn parsed(&self) -> Result<&Parsed, usize> {
        let parsed = self.parsed.get_or_init(|| self.parse());
        parsed.as_ref().map_err(|line| *line)
    }

    fn parse(&self) -> Result<Parsed, usize> {
        let parse = hcl_edit::parser::parse_body;
        if self.kind.is_json() {
            let (hcl, line_ends) = json::to_hcl(&self.text, self.kind.is_variables())?;
            let body = parse(&hcl).map_err(|error| {
                line_ends.partition_point(|end| *end < error.location().offset()) + 1
            })?;
            return Ok(Parsed { body, line_ends });
        }
        // A line's end is no part of a heredoc's meaning, and a checkout may change it.
        let text = self.text.replace("\r\n", "\n");
        Ok(Parsed {
            body: parse(&text).map_err(|error| error.location().line())?,
            line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
        })
    }
}

impl Parsed {
    pub fn lines(&self, item: &impl Span) -> Option<RangeInclusive<usize>> {
        let line = |offset| self.line_ends.partition_point(|end| *end < offset) + 1;
        let span = item.span()?;
        Some(line(span.start)..=line(span.end.saturating_sub(1).max(span.start)))
    }
}

impl Tree {
    pub(crate) fn insert(&mut self, file: SourceText) {
        let files = self.folders.entry(paths::folder(&file.path).to_owned());
        files.or_default().insert(file.name().into(), file.into());
    }

    pub fn file(&self, path: &str) -> Option<&Rc<SourceText>> {
        let files = self.folders.get(paths::folder(path))?;
        files.get(paths::file_name(path))
    }

    pub fn files(&self) -> impl Iterator<Item = &Rc<SourceText>> {
        self.folders.values().flat_map(BTreeMap::values)
    }

    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &SourceText> + use<'_> {
        let files = self.folders.get(folder).into_iter();
        files.flat_map(BTreeMap::values).map(|file| &**file)
    }

    pub(crate) fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.keys().map(String::as_str)
    }
}
