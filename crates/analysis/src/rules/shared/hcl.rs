//! The pieces of HCL that fixes are made of.

use std::rc::Rc;

use whyplan_knowledge::Phrase;
use whyplan_plan::{Step, is_identifier};

use crate::rules::prelude::*;

pub fn block(header: impl Mention, body: impl Mention) -> Message {
    Message::Block(Rc::new([header.mention(), body.mention()]))
}

/// A block that exists already, and into which the reader merges `body`.
pub fn existing_block(header: Message, body: impl Mention) -> Message {
    block(header, lines([comment("..."), body.mention()]))
}

pub fn lines(lines: impl IntoIterator<Item = Message>) -> Message {
    Message::joined("\n", lines)
}

pub fn paragraphs(blocks: impl IntoIterator<Item = Message>) -> Message {
    Message::joined("\n\n", blocks)
}

pub fn comment(text: impl Mention) -> Message {
    Message::Comment(Rc::new(text.mention()))
}

pub fn argument(name: impl Mention, value: impl Mention) -> Message {
    message!("{name} = {value}", name, value)
}

/// An argument inside the nested blocks that lead to it. `None` for a part of a map or list.
pub fn nested_argument(path: &[Step], value: &Message) -> Option<Message> {
    let [first @ Step::Key(name), rest @ ..] = path else {
        return None;
    };
    if !is_identifier(name) {
        return None;
    }
    let name = Label::of(std::slice::from_ref(first));
    match rest {
        [] => Some(argument(name, value)),
        [Step::Index(_), inner @ ..] => Some(block(name, nested_argument(inner, value)?)),
        [Step::Key(_), ..] => None,
    }
}

/// HCL from the facts, with `filling` in place of each `placeholder`.
pub fn fill(template: &Phrase, placeholder: &'static str, filling: &Message) -> Message {
    let mut parts = Vec::new();
    for piece in template.around(placeholder) {
        parts.extend([piece.mention(), filling.clone()]);
    }
    parts.pop();
    Message::joined("", parts)
}

pub fn moved(from: impl Mention, to: impl Mention) -> Message {
    block("moved", message!("from = {from}\nto   = {to}", from, to))
}

/// Takes an argument out. Terraform 0.11 has no `null`.
pub fn unset(unit: &Unit<'_>, name: impl Mention) -> Message {
    if unit.plan.legacy {
        return comment(message!("Take {name} out.", name));
    }
    argument(name, "null")
}

/// Whether a list is surely longer than a fix's line. It takes no time, however long it is.
pub fn is_too_long(list: &Value) -> bool {
    const MAX_ITEMS: usize = 100;
    list.items().len() > MAX_ITEMS
}
