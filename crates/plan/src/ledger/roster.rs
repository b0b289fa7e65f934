//! What Terragrunt, Atlantis or a CI system says that it ran, and how that went.

use std::collections::BTreeSet;

use super::found::{Found, Scope};
use crate::model::{Diagnostic, Gap};
use crate::sorting::inserted;

#[derive(Default)]
pub(crate) struct Roster {
    pub units: Roll,
    pub projects: Roll,
    /// The units whose command printed something.
    pub printing_units: BTreeSet<String>,
    pub failed_units: Vec<Failure>,
    /// Something failed, and the line does not say what.
    pub has_failure: bool,
}

/// The units, or the projects, that should each have a plan.
#[derive(Default)]
pub(crate) struct Roll {
    pub names: BTreeSet<String>,
    /// How many the runner counts.
    pub total: usize,
    /// How many of those it left out on purpose.
    pub excluded: usize,
    /// How many it says have no changes. Atlantis can hide those.
    pub unchanged: usize,
}

pub(crate) struct Failure {
    pub scope: Scope,
    pub reason: Option<Diagnostic>,
}

impl Roster {
    /// `unseen` plans with no changes were read but are not among `found`.
    pub(super) fn missing(&self, found: &[Found], unseen: usize) -> Vec<Gap> {
        let unit: fn(&Scope) -> &Option<String> = |scope| &scope.unit;
        let printing = Roll {
            names: self.printing_units.clone(),
            ..Roll::default()
        };
        let units = (self.units.missing(found, unseen, unit))
            .or_else(|| printing.missing(found, unseen, unit));
        let projects = self.projects.missing(found, 0, |scope| &scope.project);
        units.into_iter().chain(projects).collect()
    }
}

impl Roll {
    /// Goes by number, since a plan need not name its unit, and a list may spell a name in full.
    fn missing(
        &self,
        found: &[Found],
        unseen: usize,
        name_in: fn(&Scope) -> &Option<String>,
    ) -> Option<Gap> {
        let names = found.iter().map(|found| name_in(&found.scope).as_deref());
        let shown: BTreeSet<&str> = inserted(names.clone().flatten());
        let unnamed = names.filter(Option::is_none).count() + unseen;
        let is_unchanged = |found: &&Found| found.shows_nothing() && found.plan.gaps.is_empty();
        let hidden = (self.unchanged).saturating_sub(found.iter().filter(is_unchanged).count());
        let expected = self.total.max(self.names.len());
        let count = expected
            .saturating_sub(self.excluded)
            .saturating_sub(hidden)
            .saturating_sub(shown.len() + unnamed);
        if count == 0 {
            return None;
        }
        let absent = self.names.iter();
        let absent: Vec<&String> = absent
            .filter(|name| !shown.contains(name.as_str()))
            .collect();
        let names = if absent.len() == count {
            absent.into_iter().cloned().collect()
        } else {
            Vec::new()
        };
        Some(Gap::MissingUnits { count, names })
    }
}
