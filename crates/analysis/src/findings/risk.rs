//! What can go wrong.

use whyplan_report::kinds::{Confidence, RiskKind, Severity};

use super::fix::Fix;
use crate::message::{Mention, Message};

#[derive(Debug)]
pub struct Risk {
    pub kind: RiskKind,
    /// Filled in by `judge`.
    pub rule: Option<&'static str>,
    pub severity: Severity,
    pub confidence: Confidence,
    pub explanation: Message,
    pub fixes: Vec<Fix>,
    /// The type's traits give it to any destroy. They may cap it, and they may be a guess.
    pub is_from_traits: bool,
}

impl Risk {
    pub fn new(
        kind: RiskKind,
        severity: Severity,
        confidence: Confidence,
        explanation: impl Mention,
    ) -> Self {
        Self {
            kind,
            rule: None,
            severity,
            confidence,
            explanation: explanation.mention(),
            fixes: Vec::new(),
            is_from_traits: false,
        }
    }

    /// The apply stops with an error, with the changes before it already made.
    pub fn failure(confidence: Confidence, explanation: impl Mention) -> Self {
        let severity = match confidence {
            Confidence::Possible => Severity::Medium,
            _ => Severity::High,
        };
        Self::new(RiskKind::ApplyFailure, severity, confidence, explanation)
    }

    pub fn by_traits(mut self) -> Self {
        self.is_from_traits = true;
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }
}
