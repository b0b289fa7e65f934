//! Goes through a document once, and takes apart only its frame: the lists of resources, and the
//! modules around them. Nine tenths of a large plan are values, which stay unparsed.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Fault};
use super::node::Node;
use crate::error::Problem;
use crate::limits::MAX_DEPTH;

pub(super) type Entries<'a> = Vec<(Cow<'a, str>, Outline<'a>)>;

pub(super) enum Outline<'a> {
    Object(Entries<'a>),
    List(Vec<Self>),
    Unparsed(Node<'a>),
    /// A string, number or boolean where the frame has an object or a list.
    Misfit,
    Null,
}

/// The parts of the frame.
#[derive(Clone, Copy)]
enum Part {
    Document,
    Change,
    State,
    /// A state's values, or the configuration.
    Tree,
    Module,
    Calls,
    Call,
    /// An object all of whose fields stay unparsed.
    Leaf,
    /// As planned: its values, modules and resources. Only how many there are is of use.
    PlannedTree,
    PlannedModule,
    PlannedResource,
}

impl<'a> Outline<'a> {
    /// Reads the document that `text` starts with, and returns its length too.
    pub fn read(text: &'a str) -> Result<(Self, usize), Problem> {
        let mut cursor = Cursor { rest: text };
        match Reader::default().part(&mut cursor, Part::Document, 0) {
            Ok(outline) => Ok((outline, text.len() - cursor.rest.len())),
            Err(Fault::Syntax) => {
                Cursor { rest: text }.checked().map_err(syntax_problem)?;
                // Not reached while the two agree on what JSON is, which a test holds them to.
                Err(Problem::OtherJson)
            }
            Err(Fault::TooDeep) => Err(Problem::TooDeep),
        }
    }
}

impl<'a> From<Node<'a>> for Outline<'a> {
    fn from(node: Node<'a>) -> Self {
        if node.text() == "null" {
            Self::Null
        } else {
            Self::Unparsed(node)
        }
    }
}

/// Syntax errors quote no input.
fn syntax_problem(error: serde_json::Error) -> Problem {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    if error.is_eof() {
        return Problem::CutOff { line, column };
    }
    let what = message
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .to_owned();
    Problem::BadJson { line, column, what }
}

impl Part {
    /// What the field `name` is, or is a list of. `None` if it stays unparsed.
    fn field(self, name: &str) -> Option<Self> {
        match (self, name) {
            (Self::Document, "resource_changes" | "resource_drift") => Some(Self::Change),
            (Self::Document, "prior_state") => Some(Self::State),
            (Self::Document, "configuration") | (Self::State, "values") => Some(Self::Tree),
            (Self::Document, "planned_values") => Some(Self::PlannedTree),
            (Self::PlannedTree, "root_module") | (Self::PlannedModule, "child_modules") => {
                Some(Self::PlannedModule)
            }
            (Self::PlannedModule, "resources") => Some(Self::PlannedResource),
            (Self::Tree, "root_module")
            | (Self::Module, "child_modules")
            | (Self::Call, "module") => Some(Self::Module),
            (Self::Module, "module_calls") => Some(Self::Calls),
            (Self::Calls, _) => Some(Self::Call),
            (Self::Change, "change") | (Self::Module, "resources") => Some(Self::Leaf),
            _ => None,
        }
    }

    /// Whether any reader asks for the field `name`.
    fn keeps(self, name: &str) -> bool {
        !matches!(self, Self::PlannedResource) || matches!(name, "address" | "mode")
    }
}

/// A plan spells out each resource and its marks four times: as planned, before, after, and in the
/// state. It repeats a module's blocks for each call. What equals a spelling that has been checked
/// is passed by comparing, which is many times faster.
#[derive(Default)]
struct Reader<'a> {
    /// Of the objects that have not ended yet, so that each gets just the room that it needs.
    open_entries: Entries<'a>,
    /// Each address has a position in `checked`.
    positions: FxHashMap<&'a str, usize>,
    checked: Vec<Spellings<'a>>,
    /// That of the last address that was read.
    position: usize,
}

/// The last two of each kind: a resource that changes has an old and a new one.
#[derive(Default)]
struct Spellings<'a> {
    values: [Option<Node<'a>>; 2],
    marks: [Option<Node<'a>>; 2],
}

impl<'a> Reader<'a> {
    fn part(
        &mut self,
        cursor: &mut Cursor<'a>,
        part: Part,
        depth: usize,
    ) -> Result<Outline<'a>, Fault> {
        if depth == MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        match cursor.peek() {
            Some(b'{') => {
                let start = self.open_entries.len();
                cursor.entries(|name, cursor| {
                    let outline = match part.field(&name) {
                        Some(inner) => self.part(cursor, inner, depth + 1)?,
                        None => self.unparsed(&name, cursor)?.into(),
                    };
                    if part.keeps(&name) {
                        self.open_entries.push((name, outline));
                    }
                    Ok(())
                })?;
                Ok(Outline::Object(self.open_entries.drain(start..).collect()))
            }
            Some(b'[') => {
                let mut items = Vec::new();
                cursor.items(|cursor| {
                    items.push(self.part(cursor, part, depth + 1)?);
                    Ok(())
                })?;
                Ok(Outline::List(items))
            }
            _ => Ok(match cursor.node()?.text() {
                "null" => Outline::Null,
                _ => Outline::Misfit,
            }),
        }
    }

    fn unparsed(&mut self, name: &str, cursor: &mut Cursor<'a>) -> Result<Node<'a>, Fault> {
        let checked = match (name, self.checked.get_mut(self.position)) {
            ("address", _) => return self.address(cursor),
            ("values" | "before" | "after" | "expressions", Some(known)) => &mut known.values,
            ("sensitive_values" | "before_sensitive" | "after_sensitive", Some(known)) => {
                &mut known.marks
            }
            _ => return check(cursor),
        };
        if cursor.peek() != Some(b'{') {
            return check(cursor);
        }
        if let Some(node) = checked.iter().flatten().find(|node| cursor.pass(**node)) {
            return Ok(*node);
        }
        let node = check(cursor)?;
        *checked = [Some(node), checked[0]];
        Ok(node)
    }

    fn address(&mut self, cursor: &mut Cursor<'a>) -> Result<Node<'a>, Fault> {
        let node = check(cursor)?;
        self.position = *self.positions.entry(node.text()).or_insert_with(|| {
            self.checked.push(Spellings::default());
            self.checked.len() - 1
        });
        Ok(node)
    }
}

fn check<'a>(cursor: &mut Cursor<'a>) -> Result<Node<'a>, Fault> {
    let node = cursor.node()?;
    if node.is_too_deep() {
        return Err(Fault::TooDeep);
    }
    Ok(node)
}

#[cfg(test)]
mod tests {
    use serde::de::IgnoredAny;

    use super::*;

    const PLAN: &str = r#"{ "planned_values": {"root_module": {"resources": [
        {"address": "a.b", "values": {"k": [1, "\"}"]}}, null, 7]}},
        "resource_changes" : [{"\u0061ddress": "a.b",
        "change": {"before": {"k": [1, "\"}"]}, "after": {"k": [1, "\"}"], "é": {}}}}, [], {}] }"#;

    fn field<'o, 'a>(outline: &'o Outline<'a>, name: &str) -> &'o Outline<'a> {
        match outline {
            Outline::List(items) => field(&items[0], name),
            Outline::Object(entries) => &entries.iter().find(|(key, _)| key == name).unwrap().1,
            _ => panic!("no {name}"),
        }
    }

    #[test]
    fn a_value_that_only_starts_like_an_earlier_one_is_read_whole() {
        let (outline, length) = Outline::read(PLAN).unwrap();
        let change = field(field(&outline, "resource_changes"), "change");
        let sides = ["before", "after"].map(|side| match field(change, side) {
            Outline::Unparsed(node) => node.text(),
            _ => "",
        });
        let expected = [r#"{"k": [1, "\"}"]}"#, r#"{"k": [1, "\"}"], "é": {}}"#];
        assert_eq!((sides, length), (expected, PLAN.len()));
    }

    #[test]
    fn marks_and_blocks_that_differ_in_one_letter_from_earlier_ones_are_their_own() {
        let spelled = r#"{"password":true,"other_attribute":false}"#;
        for name in ["sensitive_values", "expressions"] {
            for at in (2..10).chain(18..33) {
                let other = [&spelled[..at], "X", &spelled[at + 1..]].concat();
                let resource = |json: &str| format!(r#"{{"address":"a.b","{name}":{json}}}"#);
                let text = format!(
                    r#"{{"prior_state":{{"values":{{"root_module":{{"resources":[{}]}}}}}},
                    "configuration":{{"root_module":{{"resources":[{}]}}}}}}"#,
                    resource(spelled),
                    resource(&other)
                );
                let (outline, _) = Outline::read(&text).unwrap();
                let path = ["configuration", "root_module", "resources", name];
                let found = path.into_iter().fold(&outline, field);
                assert!(matches!(found, Outline::Unparsed(node) if node.text() == other));
            }
        }
    }

    #[test]
    fn with_any_one_letter_changed_it_accepts_just_what_serde_json_does() {
        for (at, letter) in PLAN.char_indices() {
            for other in [
                "", ",", ":", "\"", "\\", "{", "}", "[", "]", "0", "\n", "\u{a0}",
            ] {
                let text = [&PLAN[..at], other, &PLAN[at + letter.len_utf8()..]].concat();
                let mut values =
                    serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
                let expected = values.next().unwrap().map(|_| values.byte_offset());
                let read = Outline::read(&text).map(|(_, length)| length);
                assert_eq!(read.ok(), expected.ok(), "{text}");
            }
        }
    }

    #[test]
    fn a_frame_that_nests_without_end_is_refused() {
        for level in ["[", r#"{"child_modules":"#] {
            let text = format!(
                r#"{{"planned_values":{{"root_module":{}"#,
                level.repeat(9000)
            );
            assert!(matches!(Outline::read(&text), Err(Problem::TooDeep)));
        }
    }
}
