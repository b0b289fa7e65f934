//! Sets a part of the document aside, to be parsed if it is ever asked for.

use super::syntax::{Node, Outline};
use super::value::{apply_sensitive, has_mark};
use crate::model::{LazyValue, Unparsed, Value};

/// `mirrors` say which parts of `node` are sensitive.
pub(super) fn lazy_value(node: Node<'_>, mirrors: &[Option<Node<'_>>]) -> LazyValue {
    let mut marking: Vec<Box<str>> = Vec::new();
    for mirror in mirrors.iter().flatten() {
        if marking.last().is_none_or(|last| **last != *mirror.text()) && has_mark(*mirror) {
            marking.push(mirror.text().into());
        }
    }
    LazyValue::new(Unparsed {
        json: node.text().into(),
        mirrors: marking.into(),
        parse,
    })
}

fn parse(unparsed: &Unparsed) -> Value {
    let mut value = outline_again(&unparsed.json).root().to_value();
    for mirror in &unparsed.mirrors {
        apply_sensitive(&mut value, outline_again(mirror).root());
    }
    value
}

/// `text` is a copy of a node's.
pub(super) fn outline_again(text: &str) -> Outline<'_> {
    Outline::of(text).expect("a part of a well-formed document")
}
