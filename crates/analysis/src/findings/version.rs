//! A version that moves, or a provider release that bears on a change.

use whyplan_report::kinds::VersionKind;

use super::fix::Fix;
use crate::diff::Delta;
use crate::message::{Mention, Message, quote};

/// `publish` drops a note whose explanation comes to nothing.
#[derive(Debug, Clone)]
pub struct VersionNote {
    pub kind: VersionKind,
    /// Filled in by `judge`.
    pub rule: Option<&'static str>,
    pub attribute: Message,
    pub from: Message,
    pub to: Message,
    /// It will come back with no further edit.
    pub recurs: bool,
    pub explanation: Message,
    pub fix: Option<Fix>,
}

impl VersionNote {
    pub fn new(kind: VersionKind, attribute: impl Mention, explanation: Message) -> Self {
        Self {
            kind,
            rule: None,
            attribute: attribute.mention(),
            from: Message::Nothing,
            to: Message::Nothing,
            recurs: false,
            explanation,
            fix: None,
        }
    }

    /// From the old value of `delta` to its new one.
    pub fn of(delta: &Delta, kind: VersionKind, explanation: Message) -> Self {
        Self::new(kind, delta, explanation).between(quote(&delta.before), quote(&delta.after))
    }

    pub fn between(mut self, from: impl Mention, to: impl Mention) -> Self {
        (self.from, self.to) = (from.mention(), to.mention());
        self
    }

    pub fn recurring(mut self) -> Self {
        self.recurs = true;
        self
    }
}
