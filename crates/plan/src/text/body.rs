//! The HCL-like diff of Terraform 0.12 and later, parsed into an old and a new value.
//!
//! Nesting is told by brackets, so lost indentation does no harm, except inside a heredoc.

use super::heredoc;
use super::landmarks::ends_body;
use super::line::{Cursor, Line, Sign, assignment};
use crate::error::Problem;
use crate::limits::MAX_DEPTH;
use crate::model::{Hidden, Map, Path, Step, Text, Value, take_quoted};

/// The old and the new value.
pub(super) type Sides = [Value; 2];

pub(super) struct Parser<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    path: Path,
    /// The length of the path at the `jsonencode` that the parser is inside.
    document_at: Option<usize>,
    depth: usize,
    /// A comment has said that the next attribute changes only its sensitive mark.
    only_mark_changes: bool,
    pub forcing: Vec<Path>,
    /// A line could not be read, was elided, or the text ended early.
    pub is_damaged: bool,
}

/// The entries of a map or block, as they are gathered.
#[derive(Default)]
struct Entries {
    sides: [Vec<(Text, Value)>; 2],
    /// Nested blocks by name, in order.
    blocks: Vec<(Text, [Vec<Value>; 2])>,
    unknown_blocks: Vec<Text>,
    is_partial: bool,
    is_sensitive: bool,
}

impl<'c, 'a> Parser<'c, 'a> {
    pub fn new(cursor: &'c mut Cursor<'a>) -> Self {
        Self {
            cursor,
            path: Path::default(),
            document_at: None,
            depth: 0,
            only_mark_changes: false,
            forcing: Vec::new(),
            is_damaged: false,
        }
    }

    /// Reads up to the closing brace of a resource whose opening line has been passed.
    pub fn resource(&mut self) -> Result<Sides, Problem> {
        Ok(self.map()?.0)
    }

    /// Reads `name = value` lines for as long as there are any.
    pub fn loose_entries(&mut self) -> Result<Vec<(Text, Sign, Sides)>, Problem> {
        let mut entries = Vec::new();
        while let Some(line) = self.cursor.peek_filled() {
            let is_comment = line.content.starts_with("# ") && !ends_body(&line);
            let is_in_diff = line.sign != Sign::None || line.column > 0;
            match assignment(line.content) {
                Some((key, value)) if is_in_diff => {
                    self.cursor.pass(&line);
                    let sides =
                        self.within(Step::Key(key.clone()), |parser| parser.value(&line, value))?;
                    entries.push((key, line.sign, sides));
                }
                _ if is_comment => self.cursor.pass(&line),
                _ => break,
            }
        }
        Ok(entries)
    }

    /// The next line of the body, or `None` if the body is cut off here.
    fn next(&mut self) -> Option<Line<'a>> {
        let line = self.cursor.peek_filled().filter(|line| !ends_body(line));
        match &line {
            Some(line) => self.cursor.pass(line),
            None => self.is_damaged = true,
        }
        line
    }

    fn within<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step);
        let result = work(self);
        self.path.0.pop();
        result
    }

    fn note_forcing(&mut self, text: &str) {
        if text.contains("forces replacement") || text.contains("force replacement") {
            let path = Path(self.path[..self.document_at.unwrap_or(self.path.len())].to_vec());
            if !path.is_empty() && self.forcing.last() != Some(&path) {
                self.forcing.push(path);
            }
        }
    }

    /// Returns the sides, and what follows the closing brace.
    fn map(&mut self) -> Result<(Sides, &'a str), Problem> {
        let mut entries = Entries::default();
        let rest = loop {
            let Some(line) = self.next() else {
                entries.is_partial = true;
                break "";
            };
            if let Some(rest) = line.content.strip_prefix('}') {
                break rest;
            }
            self.entry(&line, &mut entries)?;
        };
        Ok((entries.finish(), rest))
    }

    fn entry(&mut self, line: &Line<'a>, entries: &mut Entries) -> Result<(), Problem> {
        if let Some(comment) = line.content.strip_prefix('#') {
            entries.is_partial |= comment.contains(" hidden)");
            entries.is_sensitive |= comment.contains("in this block is (or was) sensitive");
            self.only_mark_changes |= comment.contains("The value is unchanged");
        } else if let Some((key, value)) = assignment(line.content) {
            let sides = self.within(Step::Key(key.clone()), |parser| parser.value(line, value))?;
            for (side, value) in entries.sides.iter_mut().zip(sides) {
                side.push((key.clone(), value));
            }
        } else if let Some((name, rest)) = block_opening(line.content) {
            self.block(line, name, rest, entries)?;
        } else {
            (self.is_damaged, entries.is_partial) = (true, true);
            // The end of a line that a terminal wrapped.
            if let Some((key, _)) = entries.sides[0].last() {
                self.within(Step::Key(key.clone()), |parser| {
                    parser.note_forcing(line.content)
                });
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        line: &Line<'a>,
        name: &str,
        rest: &'a str,
        entries: &mut Entries,
    ) -> Result<(), Problem> {
        if rest.starts_with("(known after apply)") {
            self.within(Step::key(name), |parser| parser.note_forcing(rest));
            entries.unknown_blocks.push(name.into());
            return Ok(());
        }
        if entries.blocks.last().is_none_or(|(last, _)| last != name) {
            entries.blocks.push((name.into(), Default::default()));
        }
        let Some((_, lists)) = entries.blocks.last_mut() else {
            return Ok(());
        };
        let position = lists[usize::from(line.sign != Sign::Remove)].len();
        let sides = self.within(Step::key(name), |parser| {
            parser.within(Step::Index(position), |parser| parser.value(line, rest))
        })?;
        push_element(lists, line.sign, sides);
        Ok(())
    }

    fn list(&mut self) -> Result<(Sides, &'a str), Problem> {
        let mut lists: [Vec<Value>; 2] = Default::default();
        let hide = |lists: &mut [Vec<Value>; 2]| {
            lists
                .iter_mut()
                .for_each(|list| list.push(Value::Hidden(Hidden::Unchanged)))
        };
        let rest = loop {
            let Some(line) = self.next() else { break "" };
            if let Some(rest) = line.content.strip_prefix(']') {
                break rest;
            } else if line.content.starts_with('#') {
                if line.content.contains(" hidden)") {
                    hide(&mut lists);
                }
            } else if is_elision(line.content) {
                self.is_damaged = true;
                hide(&mut lists);
            } else {
                let position = lists[usize::from(line.sign != Sign::Remove)].len();
                let sides = self.within(Step::Index(position), |parser| {
                    parser.value(&line, line.content)
                })?;
                push_element(&mut lists, line.sign, sides);
            }
        };
        Ok((lists.map(Value::List), rest))
    }

    /// Reads `OLD`, `OLD -> NEW` or a nested diff, with any forcing mark, and applies the line's sign.
    fn value(&mut self, line: &Line<'a>, text: &'a str) -> Result<Sides, Problem> {
        if self.depth >= MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        self.depth += 1;
        let only_mark_changes = std::mem::take(&mut self.only_mark_changes);
        let ([mut before, mut after], rest) = self.term(line, text)?;
        let (marks, second) = rest
            .split_once("->")
            .map_or((rest, None), |(marks, second)| {
                (marks, Some(second.trim_start()))
            });
        self.note_forcing(marks);
        if let Some(second) = second {
            let ([_, new], rest) = self.term(line, second)?;
            self.note_forcing(rest);
            after = new;
        }
        self.depth -= 1;

        if line.sign == Sign::Change && before == after {
            // The line says that it changes, but not how.
            let hidden = |state| Value::Sensitive(Box::new(Value::Hidden(state)));
            (before, after) = match before {
                Value::Sensitive(_) if only_mark_changes => {
                    (Value::Hidden(Hidden::Unchanged), after)
                }
                Value::Sensitive(_) => (hidden(Hidden::Old), hidden(Hidden::New)),
                Value::Json(document, _) => (
                    Value::Json(document.clone(), Hidden::Old),
                    Value::Json(document, Hidden::New),
                ),
                Value::Unknown => (Value::Hidden(Hidden::Old), after),
                _ => (before, after),
            };
        }
        Ok(match line.sign {
            Sign::Add => [Value::Null, after],
            Sign::Remove if second.is_none() => [before, Value::Null],
            _ => [before, after],
        })
    }

    /// Reads one value, which may run over many lines, and returns what follows it.
    fn term(&mut self, line: &Line<'a>, text: &'a str) -> Result<(Sides, &'a str), Problem> {
        let both = |value: Value, rest| Ok(([value.clone(), value], rest));
        let after = |start: &str| text.strip_prefix(start);
        if text.starts_with('"') {
            return match take_quoted(text) {
                Some((content, rest)) => both(Value::string(&content), rest),
                None => {
                    self.is_damaged = true;
                    let new = if line.sign == Sign::None {
                        Hidden::Old
                    } else {
                        Hidden::New
                    };
                    Ok(([Hidden::Old, new].map(Value::Hidden), ""))
                }
            };
        }
        if let Some(rest) = after("{}") {
            return both(Value::Map(Map::default()), rest);
        }
        if let Some(rest) = after("[]") {
            return both(Value::List(Vec::new()), rest);
        }
        if let Some(rest) = after("jsonencode(") {
            return self.document(line, rest);
        }
        if let Some(marks) = after("{")
            .or(after("["))
            .filter(|rest| is_only_comment(rest))
        {
            self.note_forcing(marks);
            return if text.starts_with('{') {
                self.map()
            } else {
                self.list()
            };
        }
        if let Some(marks) = after("<<-EOT").or(after("<<~EOT")).or(after("<<EOT")) {
            self.note_forcing(marks);
            let (texts, rest) = heredoc::read(self.cursor, line);
            self.is_damaged |= rest.is_none();
            return Ok((
                texts.map(|text| Value::string(&text)),
                rest.unwrap_or_default(),
            ));
        }
        let end = [" ->", " #"]
            .iter()
            .filter_map(|stop| text.find(stop))
            .min()
            .unwrap_or(text.len());
        both(word(text[..end].trim_end_matches([',', ' '])), &text[end..])
    }

    /// Reads what follows `jsonencode(`.
    fn document(&mut self, line: &Line<'a>, text: &'a str) -> Result<(Sides, &'a str), Problem> {
        let outer = self.document_at;
        self.document_at = outer.or(Some(self.path.len()));
        let (sides, rest) = if is_only_comment(text) {
            self.note_forcing(text);
            let sides = match self.next() {
                Some(inner) => self.value(&inner, inner.content)?,
                None => [Hidden::Old, Hidden::New].map(Value::Hidden),
            };
            let closing = self
                .cursor
                .peek_filled()
                .filter(|line| line.content.starts_with(')'));
            if let Some(closing) = &closing {
                self.cursor.pass(closing);
            }
            self.is_damaged |= closing.is_none();
            (sides, closing.map_or("", |closing| &closing.content[1..]))
        } else {
            // On one line it is an empty collection or a scalar.
            let (inner, rest) = text.split_once(')').unwrap_or((text, ""));
            let value = Value::from_json(inner).unwrap_or_else(|| word(inner));
            ([value.clone(), value], rest)
        };
        self.document_at = outer;
        // An inner sign repeats the line's own, and leaves one side null.
        let sides = match (line.sign, sides) {
            (Sign::Change | Sign::None, sides) => sides,
            (_, [Value::Null, only] | [only, _]) => [only.clone(), only],
        };
        let wrap = |value| {
            if matches!(value, Value::Null | Value::Unknown) {
                value
            } else {
                Value::Json(Box::new(value), Hidden::Unchanged)
            }
        };
        Ok((sides.map(wrap), rest))
    }
}

impl Entries {
    fn finish(mut self) -> Sides {
        if self.is_sensitive {
            return [word("(sensitive)"), word("(sensitive)")];
        }
        for (name, lists) in self.blocks {
            for (side, list) in self.sides.iter_mut().zip(lists) {
                side.push((name.clone(), Value::List(list)));
            }
        }
        for name in self.unknown_blocks {
            self.sides[0].insert(0, (name.clone(), Value::Null));
            self.sides[1].push((name, Value::Unknown));
        }
        self.sides.map(|side| {
            let mut map = Map::from(side);
            map.partial = self.is_partial;
            Value::Map(map)
        })
    }
}

fn push_element(lists: &mut [Vec<Value>; 2], sign: Sign, [before, after]: Sides) {
    if sign != Sign::Add {
        lists[0].push(before);
    }
    if sign != Sign::Remove || after.is_unknown() {
        lists[1].push(after);
    }
}

/// Splits `name {`, `name "label" {` or `name (known after apply)`.
pub(super) fn block_opening(content: &str) -> Option<(&str, &str)> {
    let (name, rest) = content
        .split_once(' ')
        .filter(|(name, _)| crate::model::is_identifier(name))?;
    let rest = take_quoted(rest.trim_start())
        .map_or(rest, |(_, rest)| rest)
        .trim_start();
    let opens = rest
        .strip_prefix('{')
        .is_some_and(|tail| is_only_comment(tail) || tail.starts_with('}'));
    (opens || rest.starts_with("(known after apply)")).then_some((name, rest))
}

fn is_only_comment(text: &str) -> bool {
    text.trim_start().is_empty() || text.trim_start().starts_with('#')
}

fn is_elision(content: &str) -> bool {
    content
        .trim_start_matches(['[', '(', '<'])
        .starts_with(['.', '…'])
}

/// A value that is written without quotes. Whatever is not a literal was redacted by hand.
fn word(text: &str) -> Value {
    match text {
        "null" | "(write-only attribute)" => Value::Null,
        "true" | "false" => Value::Bool(text == "true"),
        "(known after apply)" => Value::Unknown,
        "(sensitive value)" | "(sensitive)" | "(sensitive, write-only attribute)" => {
            Value::Sensitive(Box::new(Value::Hidden(Hidden::Unchanged)))
        }
        _ => Value::unquoted(text),
    }
}
