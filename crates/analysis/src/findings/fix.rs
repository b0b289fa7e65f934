//! Something that the reader can paste.

use whyplan_knowledge::Term;

use crate::message::{Mention, Message};

/// `publish` drops a fix whose code needs a value that it cannot show.
#[derive(Debug, Clone)]
pub struct Fix {
    pub title: Message,
    pub code: Code,
    /// What the fix gives up, or needs first.
    pub cost: Message,
    pub source: Option<Term>,
    /// Offered in its place if it is dropped.
    pub otherwise: Option<Box<Fix>>,
    /// No code is safe, so it has only comments that say what to do.
    pub is_advice: bool,
    /// It comes before the change's other fixes.
    pub is_first: bool,
}

#[derive(Debug, Clone)]
pub enum Code {
    Hcl(Message),
    /// The arguments of each run of `terraform` or `tofu`. Each reaches the program as one word.
    Commands(Vec<Vec<Message>>),
}

impl Fix {
    pub fn hcl(title: impl Mention, code: Message, cost: impl Mention) -> Self {
        Self::new(title.mention(), Code::Hcl(code), cost.mention())
    }

    pub fn command(title: impl Mention, arguments: &[&dyn Mention], cost: impl Mention) -> Self {
        let arguments = arguments.iter().map(|argument| argument.mention());
        Self::commands(title, vec![arguments.collect()], cost)
    }

    pub fn commands(title: impl Mention, runs: Vec<Vec<Message>>, cost: impl Mention) -> Self {
        Self::new(title.mention(), Code::Commands(runs), cost.mention())
    }

    pub fn advice(title: impl Mention, comments: Message, cost: impl Mention) -> Self {
        Self {
            is_advice: true,
            ..Self::hcl(title, comments, cost)
        }
    }

    fn new(title: Message, code: Code, cost: Message) -> Self {
        Self {
            title,
            code,
            cost,
            source: None,
            otherwise: None,
            is_advice: false,
            is_first: false,
        }
    }

    pub fn source(mut self, source: impl Into<Option<Term>>) -> Self {
        self.source = source.into();
        self
    }

    pub fn first(mut self) -> Self {
        self.is_first = true;
        self
    }

    /// With more HCL after its own.
    pub fn followed_by(mut self, more: Message) -> Self {
        if let Code::Hcl(code) = &mut self.code {
            *code = Message::joined("\n\n", [code.clone(), more]);
        }
        self
    }

    pub fn or(mut self, otherwise: Self) -> Self {
        self.otherwise = Some(Box::new(otherwise));
        self
    }

    pub fn may_be_dropped(&self) -> bool {
        match &self.code {
            Code::Hcl(code) => code.quotes_value(),
            Code::Commands(runs) => runs.iter().flatten().any(Message::quotes_value),
        }
    }
}
