//! Sets a part of the document aside, to be parsed if it is ever asked for.

use super::node::Node;
use super::value::apply_sensitive;
use crate::model::{LazyValue, Unparsed, Value};

/// `mirrors` say which parts of `node` are sensitive.
pub(super) fn lazy_value(node: Node<'_>, mirrors: &[Option<Node<'_>>]) -> LazyValue {
    let mut marking: Vec<Box<str>> = Vec::new();
    for mirror in mirrors.iter().flatten() {
        if marking.last().is_none_or(|last| **last != *mirror.text()) && mirror.may_mark() {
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
    let mut value = Node::again(&unparsed.json).to_value();
    for mirror in &unparsed.mirrors {
        apply_sensitive(&mut value, &Node::again(mirror).to_value());
    }
    value
}
