//! Goes through a document once, and takes apart only its frame: the lists of resources, and the
//! modules around them. Nine tenths of a large plan are values, which stay unparsed.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::node::Node;
use crate::error::Problem;

pub(super) type Entries<'a> = Vec<(Cow<'a, str>, Outline<'a>)>;

pub(super) enum Outline<'a> {
    Object(Entries<'a>),
    List(Vec<Self>),
    Unparsed(Node<'a>),
    /// A string, number or boolean where the frame has an object or a list.
    Misfit,
    Null,
}

/// A field of the frame.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// The parts of the frame.
#[derive(Clone, Copy)]
pub(super) enum Part {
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
}

impl<'a> Outline<'a> {
    /// Reads the value that `text` starts with, and returns its length too.
    pub fn read(text: &'a str, part: Part) -> Result<(Self, usize), Problem> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let outline = part.deserialize(&mut deserializer).map_err(problem)?;
        Ok((outline, deserializer.into_iter::<()>().byte_offset()))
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
fn problem(error: serde_json::Error) -> Problem {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    if error.is_eof() {
        return Problem::CutOff { line, column };
    }
    // A part accepts every kind of value, so the one error of data is its own.
    if error.is_data() || message.starts_with("recursion limit") {
        return Problem::TooDeep;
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
            (Self::Tree, "root_module")
            | (Self::Module, "child_modules")
            | (Self::Call, "module") => Some(Self::Module),
            (Self::Module, "module_calls") => Some(Self::Calls),
            (Self::Calls, _) => Some(Self::Call),
            (Self::Change, "change") | (Self::Module, "resources") => Some(Self::Leaf),
            _ => None,
        }
    }

    /// `planned_values` is large and seldom read. Its depth is checked when it is.
    fn checks_depth(self, name: &str) -> bool {
        !matches!((self, name), (Self::Document, "planned_values"))
    }
}

impl<'de> DeserializeSeed<'de> for Part {
    type Value = Outline<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part {
    type Value = Outline<'de>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::with_capacity(8);
        while let Some(Name(name)) = map.next_key()? {
            let outline = match self.field(&name) {
                Some(part) => map.next_value_seed(part)?,
                None => match map.next_value::<Node<'de>>()? {
                    node if self.checks_depth(&name) && node.is_too_deep() => {
                        return Err(A::Error::custom("too deep"));
                    }
                    node => node.into(),
                },
            };
            entries.push((name, outline));
        }
        Ok(Outline::Object(entries))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Outline::List(items))
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Outline::Null)
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Outline::Misfit)
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Self::Value, E> {
        Ok(Outline::Misfit)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Self::Value, E> {
        Ok(Outline::Misfit)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Self::Value, E> {
        Ok(Outline::Misfit)
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<Self::Value, E> {
        Ok(Outline::Misfit)
    }
}
