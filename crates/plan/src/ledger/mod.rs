//! Accounts for the whole of one input.
//!
//! Readers enter the plans that they read, and also every trace of a plan that they could not read:
//! a `Plan:` line, a resource's header, a piece of JSON, a unit that a runner names, a failure.
//! [`Ledger::close`] matches each trace with a plan. What finds no match becomes a gap.

mod copies;
mod found;
mod place;
mod roster;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub(crate) use self::copies::is_json_of;
pub(crate) use self::found::{Found, Origin, Scope};
pub(crate) use self::place::Place;
pub(crate) use self::roster::{Failure, Roster};
use crate::content::Content;
use crate::error::Problem;
use crate::model::{Form, Gap, Plan, ResourceChange};
use crate::sorting::inserted;

#[derive(Default)]
pub(crate) struct Ledger {
    pub found: Vec<Found>,
    pub stray_headers: Vec<StrayHeader>,
    /// A line holds plan JSON, or a message of the stream, that no reader could read.
    pub has_unread_json: bool,
    /// Why the first JSON document that is no plan is none.
    pub json_problem: Option<Problem>,
    /// "No changes" lines that follow another, and may each be a unit's whole output.
    pub repeated_no_changes: usize,
    pub roster: Roster,
    /// All but the plans.
    pub setup: Content,
    /// A line states a release of the tool or of a provider.
    pub has_versions: bool,
}

/// A resource's header that stands where no change could be read, as inside another line.
pub(crate) struct StrayHeader {
    pub change: ResourceChange,
    pub scope: Scope,
    pub place: Place,
}

impl Ledger {
    pub fn close(mut self) -> Result<Content, Problem> {
        let is_readable = |found: &Found| found.plan.form != Form::Json && !found.is_only_summary();
        if let Some(problem) = self.json_problem.take()
            && !self.found.iter().any(is_readable)
        {
            return Err(problem);
        }
        self.enter_failed_units();
        let is_only_start = |found: &Found| found.origin.is_only_start && found.scope.is_unnamed();
        if !self.found.is_empty() && self.found.iter().all(is_only_start) {
            return Err(Problem::CutBeforePlan);
        }

        let is_quiet = |found: &&Found| found.origin.stated == Some([0; 3]);
        let quiet = self.found.iter().filter(is_quiet).count();
        self.found = copies::merge(std::mem::take(&mut self.found));
        self.repeated_no_changes += quiet - self.found.iter().filter(is_quiet).count().min(quiet);

        let gaps = self.gaps();
        let names_projects = self.roster.projects.names.len() > 1;
        self.setup.plans = found::into_plans(self.found, names_projects);
        for plan in &mut self.setup.plans {
            plan.learn_tool(self.setup.tool);
        }
        // Output of `init` alone may list units, but a failure in it must not pass for versions.
        if self.setup.plans.is_empty() && gaps.contains(&Gap::RunFailed) {
            self.setup.plans.push(Plan::of_text());
        }
        match self.setup.plans.first_mut() {
            Some(first) => first.gaps.extend(gaps),
            None if !self.has_versions => return Err(Problem::NoPlan),
            None if self.has_unread_json || !self.stray_headers.is_empty() => {
                return Err(Problem::NoPlan);
            }
            None => {}
        }
        Ok(self.setup)
    }

    /// Marks the last plan of each unit that the runner says has failed, or gives the unit one.
    fn enter_failed_units(&mut self) {
        let last = self.found.iter().enumerate();
        let mut last: FxHashMap<Scope, usize> = last
            .map(|(position, found)| (found.scope.clone(), position))
            .collect();
        for Failure { scope, reason } in std::mem::take(&mut self.roster.failed_units) {
            let position = *last.entry(scope.clone()).or_insert(self.found.len());
            if position == self.found.len() {
                self.found
                    .push(Found::new(Plan::of_text(), scope, Origin::default()));
            }
            let found = &mut self.found[position];
            found.origin.is_only_start = false;
            // What failed was the apply, and its errors say so.
            if found.plan.has_failed_apply() {
                continue;
            }
            found.plan.gaps.retain(|gap| *gap != Gap::NoSummary);
            found.plan.add_gap(Gap::Errored);
            if let Some(reason) = reason {
                found.plan.add_diagnostic(reason);
            }
        }
    }

    /// The gaps of the input as a whole.
    fn gaps(&self) -> Vec<Gap> {
        let is_errored = |found: &Found| {
            found.plan.gaps.contains(&Gap::Errored) || found.plan.has_failed_apply()
        };
        let is_unexplained = self.roster.has_failure && !self.found.iter().any(is_errored);
        let unmatched = self.unmatched_headers();
        let mut gaps = self.roster.missing(&self.found, self.repeated_no_changes);
        gaps.extend(is_unexplained.then_some(Gap::RunFailed));
        gaps.extend((!unmatched.is_empty()).then_some(Gap::StrayHeaders(unmatched)));
        gaps.extend(self.has_unread_json.then_some(Gap::UnreadJson));
        gaps
    }

    fn unmatched_headers(&self) -> Vec<String> {
        if self.stray_headers.is_empty() {
            return Vec::new();
        }
        let mut changes: FxHashMap<&str, Vec<(&Found, &ResourceChange)>> = FxHashMap::default();
        for found in &self.found {
            for change in &found.plan.changes {
                let at_address = changes.entry(&change.address.text).or_default();
                at_address.push((found, change));
            }
        }
        let is_unmatched = |header: &&StrayHeader| {
            let at_address = changes.get(header.change.address.text.as_str());
            let mut candidates = at_address.into_iter().flatten().take(copies::MOST_COMPARED);
            !candidates.any(|(found, change)| {
                found.may_be_at(&header.scope, &header.place)
                    && (change.action.destroys() || !header.change.action.destroys())
            })
        };
        let unmatched = self.stray_headers.iter().filter(is_unmatched);
        let addresses: BTreeSet<&String> =
            inserted(unmatched.map(|header| &header.change.address.text));
        addresses.into_iter().cloned().collect()
    }
}
