//! A value that is parsed when first asked for. Most of a large plan never is.

use std::cell::OnceCell;
use std::fmt;

use super::syntax::{Node, Outline};
use super::value::{apply_sensitive, has_mark};
use crate::model::Value;

pub struct LazyValue {
    json: Option<Unparsed>,
    parsed: OnceCell<Value>,
}

/// Copies, so that the input, which is several times their size, is freed before the analysis.
struct Unparsed {
    value: Box<str>,
    mirrors: Box<[Box<str>]>,
}

impl LazyValue {
    pub(super) fn new(node: Node<'_>, mirrors: &[Option<Node<'_>>]) -> Self {
        let mut marking: Vec<Box<str>> = Vec::new();
        for mirror in mirrors.iter().flatten() {
            if marking.last().is_none_or(|last| **last != *mirror.text()) && has_mark(*mirror) {
                marking.push(mirror.text().into());
            }
        }
        let json = Unparsed {
            value: node.text().into(),
            mirrors: marking.into(),
        };
        Self {
            json: Some(json),
            parsed: OnceCell::new(),
        }
    }

    pub fn get(&self) -> &Value {
        self.parsed.get_or_init(|| self.to_value())
    }

    /// A copy that is not kept.
    pub fn to_value(&self) -> Value {
        let Some(json) = &self.json else {
            return self.parsed.get().cloned().unwrap_or_default();
        };
        let mut value = outline(&json.value).root().to_value();
        json.mirrors
            .iter()
            .for_each(|mirror| apply_sensitive(&mut value, outline(mirror).root()));
        value
    }

    /// `None` if it never was JSON.
    pub(super) fn with_node<T>(&self, read: impl FnOnce(Node<'_>) -> T) -> Option<T> {
        self.json
            .as_ref()
            .map(|json| read(outline(&json.value).root()))
    }

    /// The unparsed text, if it has no sensitive mark, so that a caller can rule it out cheaply.
    pub fn unmarked_json(&self) -> Option<&str> {
        self.json
            .as_ref()
            .filter(|json| json.mirrors.is_empty())
            .map(|json| &*json.value)
    }
}

fn outline(text: &str) -> Outline<'_> {
    Outline::of(text).expect("a part of a well-formed document")
}

impl From<Value> for LazyValue {
    fn from(value: Value) -> Self {
        Self {
            json: None,
            parsed: value.into(),
        }
    }
}

impl fmt::Debug for LazyValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(out)
    }
}
