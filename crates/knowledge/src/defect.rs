//! A documented fault or change in some releases of a provider. `docs/knowledge.md` has the keys.

use serde::Deserialize;
use whyplan_report::kinds::CauseKind;

use crate::pattern::{Condition, Patterns, Wanted};
use crate::release::{Release, Version};
use crate::words::{Phrase, Term};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    pub resources: Vec<String>,
    pub attributes: Patterns,
    pub explanation: Phrase,
    pub source: Term,
    pub introduced: Option<Version>,
    pub fixed: Option<Version>,
    /// On the planned object.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    pub from: Option<Wanted>,
    pub to: Option<Wanted>,
    /// Only a diff that the general rules give this cause is the defect.
    pub looks_like: Option<CauseKind>,
    /// The diff looks just like a real edit. This says how to tell the two apart.
    pub how_to_tell: Option<Phrase>,
    /// The affected releases run only on Terraform 0.11 or earlier.
    #[serde(default)]
    pub legacy_only: bool,
    #[serde(default)]
    pub recurs: bool,
    /// The error with which a create fails.
    pub create_fails: Option<Phrase>,
    /// The plan leaves the type's counter unchanged although a change of `attributes` raises it.
    #[serde(default)]
    pub hides_counter: bool,
    /// Whether `ignore_changes` is a sound way to wait for the fix.
    #[serde(default)]
    pub ignorable: bool,
    /// More to know about the remedy.
    pub advice: Option<Phrase>,
}

impl Defect {
    /// `None` where the input does not settle the release.
    pub fn affects(&self, release: &Release) -> Option<bool> {
        release.is_within(self.introduced.as_ref(), self.fixed.as_ref())
    }
}
