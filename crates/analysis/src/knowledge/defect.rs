//! A documented fault or change in some releases of a provider. `docs/knowledge.md` has the keys.

use serde::Deserialize;
use whyplan_report::kinds::CauseKind;

use super::pattern::Wanted;
use super::{Condition, Patterns, Release, Version};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    pub resources: Vec<String>,
    pub attributes: Patterns,
    pub explanation: String,
    pub source: String,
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
    pub how_to_tell: Option<String>,
    /// The affected releases run only on Terraform 0.11 or earlier.
    #[serde(default)]
    pub legacy_only: bool,
    #[serde(default)]
    pub recurs: bool,
    /// The error with which a create fails.
    pub create_fails: Option<String>,
    /// The plan leaves the type's counter unchanged although a change of `attributes` raises it.
    #[serde(default)]
    pub hides_counter: bool,
    /// Whether `ignore_changes` is a sound way to wait for the fix.
    #[serde(default)]
    pub ignorable: bool,
    /// More to know about the remedy.
    pub advice: Option<String>,
}

impl Defect {
    /// `None` where the input does not settle the release.
    pub fn affects(&self, release: &Release) -> Option<bool> {
        release.is_within(self.introduced.as_ref(), self.fixed.as_ref())
    }

    /// "aws before 5.32.0".
    pub fn releases(&self, provider: &str) -> String {
        match (&self.introduced, &self.fixed) {
            (Some(from), Some(fixed)) => format!("{provider} {from} and later, before {fixed}"),
            (None, Some(fixed)) => format!("{provider} before {fixed}"),
            (Some(from), None) => format!("{provider} {from} and later, with no known fix"),
            (None, None) => format!("the {provider} provider, with no known fix"),
        }
    }
}
