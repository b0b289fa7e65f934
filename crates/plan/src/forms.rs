//! Parts the forms that one log holds, so that each reader gets its own lines and all of them.

use crate::error::Problem;
use crate::json::{self, Document};
use crate::ledger::{Found, Ledger, Origin, Place, Scope};
use crate::stream::Streams;

/// A wrapper's copy of output that the log has in full as well.
const ECHOES: &[&str] = &["::debug::", "::set-output ", "##[debug]"];
/// A document can fail at the input's far end, so trying without limit would take quadratic time.
const MOST_BROKEN_DOCUMENTS: usize = 8;

/// Enters the JSON documents and streams in `source`, and returns the other lines.
pub(crate) fn take_json(source: &str, scope: &Scope, ledger: &mut Ledger) -> String {
    let mut splitter = Splitter {
        source,
        scope,
        ledger,
        streams: Streams::default(),
        text: String::new(),
        place: Place::default(),
        placed: 0,
        follows_document: true,
        broken_documents: 0,
    };
    let mut rest = source;
    while !rest.is_empty() {
        rest = splitter.read(rest);
    }
    splitter.streams.finish(scope, splitter.ledger);
    splitter.text
}

struct Splitter<'a> {
    source: &'a str,
    scope: &'a Scope,
    ledger: &'a mut Ledger,
    streams: Streams,
    text: String,
    /// The place after the first `placed` bytes of `text`.
    place: Place,
    placed: usize,
    /// Here, and at the start, any object is taken for a document.
    follows_document: bool,
    broken_documents: usize,
}

impl<'a> Splitter<'a> {
    /// Reads the line or the document that `rest` starts with, and returns what follows it.
    fn read(&mut self, rest: &'a str) -> &'a str {
        let content = rest.trim_start_matches([' ', '\t']);
        let is_indented = content.len() < rest.len();
        // A document is tried before the end of its line is sought, which may be megabytes away.
        let is_document = json::starts_plan(content)
            || (self.follows_document && content.starts_with('{') && !content.starts_with("{\"@"));
        if is_document && let Some(after) = self.read_document(content, is_indented) {
            return after;
        }
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if ECHOES.iter().any(|echo| line.starts_with(echo)) && line.contains("{\"") {
            return after;
        }
        // A line of a diff is indented or signed, and JSON in it is a value.
        let is_in_diff = is_indented || line.starts_with(['+', '-', '~', '!']);
        if !is_in_diff && let Some(start) = line.find("{\"") {
            let object = &line[start..];
            if line.starts_with("{\"@") || object.starts_with("{\"@level\"") {
                self.catch_up();
                self.streams.read(object, &self.place);
                return self.pass_prefix(&line[..start], after);
            }
            if start > 0
                && object.starts_with("{\"format_version\"")
                && let Some(after) = self.read_document(&rest[start..], false)
            {
                return self.pass_prefix(&line[..start], after);
            }
        }
        self.follows_document &= line.trim().is_empty();
        self.text.extend([line, "\n"]);
        after
    }

    /// What stands before JSON may be the last line of a text that had no line end.
    fn pass_prefix(&mut self, prefix: &str, after: &'a str) -> &'a str {
        self.follows_document = false;
        if !prefix.is_empty() {
            self.text.extend([prefix, "\n"]);
        }
        after
    }

    /// `None` leaves the lines to the reader of text.
    fn read_document(&mut self, rest: &'a str, is_indented: bool) -> Option<&'a str> {
        if self.broken_documents == MOST_BROKEN_DOCUMENTS {
            return None;
        }
        let (document, length) = match json::read(rest) {
            Ok(read) => read,
            Err(problem) => {
                self.broken_documents += 1;
                self.refuse(problem, rest);
                // What is indented may be a part of a multi-line string in a text plan.
                if is_indented || !json::starts_plan(rest) {
                    return None;
                }
                self.ledger.has_unread_json = true;
                self.follows_document = false;
                return Some(rest.split_once('\n').map_or("", |(_, after)| after));
            }
        };
        match document {
            Ok(Document::Plan(plan)) => {
                self.catch_up();
                let origin = Origin {
                    place: self.place.clone(),
                    ..Origin::default()
                };
                let found = Found::new(*plan, self.scope.clone(), origin);
                self.ledger.found.push(found);
            }
            Ok(Document::Versions(printed)) => {
                let setup = &mut self.ledger.setup;
                setup.versions.extend(printed.versions);
                setup.tool = setup.tool.or(printed.tool);
                self.ledger.has_versions = true;
            }
            // It may wrap a plan, whose traces the reader of text finds.
            Err(Problem::OtherJson) => {
                self.refuse(Problem::OtherJson, rest);
                self.text.extend([&rest[..length], "\n"]);
            }
            Err(problem) => {
                self.ledger.has_unread_json |= problem != Problem::State;
                self.refuse(problem, rest);
            }
        }
        self.follows_document = true;
        Some(&rest[length..])
    }

    fn refuse(&mut self, problem: Problem, rest: &str) {
        if self.ledger.json_problem.is_none() {
            let passed = &self.source[..self.source.len() - rest.len()];
            self.ledger.json_problem = Some(problem.below(passed.matches('\n').count()));
        }
    }

    /// Most input has no JSON beside text, so places are looked for only when JSON needs one.
    fn catch_up(&mut self) {
        for line in self.text[self.placed..].lines() {
            self.place.note(line);
        }
        self.placed = self.text.len();
    }
}
