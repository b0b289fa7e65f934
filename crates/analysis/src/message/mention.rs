//! What may stand in a message. `String`, a borrowed `str` and `Value` are left out on purpose.

use std::rc::Rc;

use whyplan_knowledge::{Phrase, Term, Version};
use whyplan_plan::{Address, Path};

use super::name::Name;
use super::tree::Message;
use crate::diff::{Delta, Label};
use crate::graph::{Reference, Source};
use crate::subject::Subject;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand in a message, because it might hold a secret",
    note = "use `quote` for a value, and `Name` or `Label` for a name from the plan"
)]
pub trait Mention {
    fn mention(&self) -> Message;
}

/// `Command("state mv")` is `terraform state mv` or `tofu state mv`.
pub struct Command(pub &'static str);

macro_rules! mentions {
    ($($kind:ty => |$thing:ident| $message:expr;)+) => {$(
        impl Mention for $kind {
            fn mention(&self) -> Message {
                let $thing = self;
                $message
            }
        }
    )+};
}

mentions! {
    Message => |message| message.clone();
    &'static str => |words| Message::Words(words);
    usize => |count| Message::Count(*count);
    Command => |command| Message::Command(command.0);
    Phrase => |phrase| Message::Phrase(phrase.clone());
    Term => |term| Message::Term(term.clone());
    Version => |version| Message::Release(version.clone());
    Address => |address| Message::Address(Rc::new(address.clone()));
    Subject<'_> => |subject| subject.address().mention();
    Label => |label| Message::Label(label.clone());
    Delta => |delta| delta.label.mention();
    Path => |path| Message::Label(Label::of(path));
    Name => |name| Message::Name(name.clone());
    Reference => |reference| mention_reference(reference);
    Source => |source| mention_source(source);
}

/// What follows the name of a variable or a local is a part of its value.
fn mention_reference(reference: &Reference) -> Message {
    let text = reference.as_str();
    let keys_start = match text.strip_prefix("var.").or(text.strip_prefix("local.")) {
        Some(name) => name
            .find(['.', '['])
            .map(|length| text.len() - name.len() + length),
        None => text.find("[\""),
    };
    Message::Reference(
        Name::of_reference(reference),
        keys_start.unwrap_or(text.len()),
    )
}

fn mention_source(source: &Source) -> Message {
    let name = Name::of_source(source);
    let path = source.attribute.to_string();
    let keys = path
        .find(['.', '['])
        .map_or(0, |length| path.len() - length);
    let keys_start = name.as_str().len() - keys;
    Message::Reference(name, keys_start)
}

impl<T: Mention> Mention for &T {
    fn mention(&self) -> Message {
        T::mention(self)
    }
}

impl<T: Mention> Mention for Option<T> {
    fn mention(&self) -> Message {
        self.as_ref().map_or(Message::Nothing, T::mention)
    }
}

impl Message {
    /// With a further sentence, if there is one.
    pub fn and(self, more: impl Mention) -> Self {
        Self::joined(" ", [self, more.mention()])
    }

    /// For a message that quotes a value: what to say if the value cannot be shown.
    pub fn or(self, otherwise: impl Mention) -> Self {
        Self::Either(Rc::new([self, otherwise.mention()]))
    }
}

/// "a", "a and b", "a, b and 3 more": at most `most` items are named. `None` if there are none.
pub fn list(items: impl IntoIterator<Item = impl Mention>, most: usize) -> Option<Message> {
    let mut items = items.into_iter();
    let named = items.by_ref().take(most);
    let mut named: Vec<Message> = named.map(|item| item.mention()).collect();
    let last = match items.count() {
        0 => named.pop()?,
        rest => Message::Count(rest).and("more"),
    };
    Some(Message::joined(
        " and ",
        [Message::joined(", ", named), last],
    ))
}
