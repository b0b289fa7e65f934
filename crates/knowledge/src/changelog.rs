//! Facts from provider changelogs. Each may hold only under a condition that the row does not
//! give, so it is a lead and never a cause.

use serde::Deserialize;

use crate::pattern::covers;
use crate::release::Version;
use crate::words::Term;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lead {
    pub resource: String,
    /// Patterns, with commas between them.
    attributes: String,
    pub kind: LeadKind,
    /// The release that has the fix or change.
    pub version: Version,
    pub source: Term,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeadKind {
    NowUpdatable,
    SpuriousReplacement,
    PerpetualDiff,
    NowForcesReplacement,
    DefaultChanged,
    SkipDestroyAdded,
}

impl Lead {
    pub fn is_about(&self, dotted: &str) -> bool {
        let mut patterns = self.attributes.split(',');
        patterns.any(|pattern| covers(pattern, dotted))
    }
}
