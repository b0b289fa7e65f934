//! One difference between an old and a new value.

use whyplan_plan::{Path, Step, Value};
use whyplan_report::kinds::Confidence;

use super::label::Label;

/// One attribute, map entry or list element that differs. If either side is secret, both are marked.
#[derive(Debug, Clone)]
pub struct Delta {
    /// Positions are those after the change, or before it for an element that is removed.
    pub path: Path,
    pub old_path: Path,
    pub label: Label,
    /// The path as facts name it.
    pub dotted: String,
    pub before: Value,
    pub after: Value,
    pub kind: DeltaKind,
    pub forces: bool,
    /// Why the two sides mean the same, if they do.
    pub sameness: Option<Sameness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeltaKind {
    Value,
    /// Only the sensitive mark differs.
    Mark,
    /// A list whose elements change places.
    Order,
    /// Elements of a list that was too long to match by content were paired by position.
    ByPosition,
}

#[derive(Debug, Clone, Copy)]
pub struct Sameness {
    /// Completes "differs only in …".
    pub difference: &'static str,
    pub confidence: Confidence,
    /// Completes "unless …", where the input cannot show that the meaning stays.
    pub doubt: Option<&'static str>,
}

impl Delta {
    /// Null, empty, `false` and 0 trade places: what a provider does by itself to arguments that
    /// are not set.
    pub fn is_between_zeros(&self) -> bool {
        self.before.is_zero() && self.after.is_zero() && !self.is_element()
    }

    /// Whether nothing that matters is left of the difference.
    pub fn is_surely_same(&self) -> bool {
        self.sameness
            .is_some_and(|sameness| sameness.doubt.is_none())
    }

    pub fn is_element(&self) -> bool {
        matches!(self.path.last(), Some(Step::Index(_)))
    }

    /// Both sides, if they are known scalars.
    pub fn texts(&self) -> Option<(&str, &str)> {
        self.before.text().zip(self.after.text())
    }

    /// Whether the new value is a lower version or number than the old one.
    pub fn goes_down(&self) -> bool {
        let is_lower = |(old, new)| whyplan_knowledge::is_older(new, old);
        self.texts().is_some_and(is_lower) && !self.after.is_zero()
    }
}
