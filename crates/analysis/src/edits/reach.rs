//! Whether the edit leads to an attribute or a change.

use std::rc::Rc;

use whyplan_plan::{Address, ChangedLine, Text};

#[derive(Debug, Clone)]
pub enum Reach {
    Edited(Lead),
    /// Only if it leads to one of these changes, whose values this one takes.
    Through(Vec<usize>),
    Clear,
    Unknown(Doubt),
}

/// An edited line, and the way from it.
#[derive(Debug, Clone)]
pub struct Lead {
    pub line: Rc<ChangedLine>,
    /// The variables, locals and outputs on the way, from the line on.
    pub through: Vec<Rc<str>>,
    pub kind: LeadKind,
    /// Something on the way is marked sensitive.
    pub is_secret: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeadKind {
    /// The value is made from this line.
    Sure,
    /// The line feeds something of which the value is a part, or has the same values.
    Loose,
    ModuleRelease,
    ProviderRelease,
    /// The edit took the attribute out of `ignore_changes`.
    NoLongerIgnored,
}

/// Why it is not known.
#[derive(Debug, Clone)]
pub enum Doubt {
    /// The sources lack a file, or one does not parse.
    Unseen,
    /// A root variable that no file gives the value of this run.
    Variable(Text),
    /// The call of a module that is not installed.
    Module(Rc<str>),
    /// A data source that reads another configuration's state.
    OtherState(Box<Address>),
    /// The sources ask for another value than the plan does.
    Disagrees,
    /// This line may bear on it in a way that cannot be followed.
    Nearby(Rc<ChangedLine>),
    TooComplex,
}

impl Reach {
    pub fn lead(&self) -> Option<&Lead> {
        match self {
            Self::Edited(lead) => Some(lead),
            _ => None,
        }
    }

    pub fn is_clear(&self) -> bool {
        matches!(self, Self::Clear)
    }

    /// The more telling of two answers about the same thing.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Edited(_)) {
            return self;
        }
        match (self, other()) {
            (_, edited @ Self::Edited(_)) => edited,
            (unknown @ Self::Unknown(_), _) | (_, unknown @ Self::Unknown(_)) => unknown,
            (Self::Through(ours), Self::Through(theirs)) => Self::Through([ours, theirs].concat()),
            (Self::Clear, answer) | (answer, _) => answer,
        }
    }
}

impl Lead {
    pub fn at(line: &Rc<ChangedLine>, kind: LeadKind) -> Self {
        Self {
            line: line.clone(),
            through: Vec::new(),
            kind,
            is_secret: false,
        }
    }
}
