//! Runs the stages in order, for each plan, and joins their results in one report.

use rustc_hash::FxHashSet;
use whyplan_plan::{Action, Plan, Value};
use whyplan_report::Report;

use crate::causes::Causes;
use crate::diff::{self, Delta};
use crate::knowledge::Knowledge;
use crate::secrets::{Collector, prepare};
use crate::unit::{self, Subject, Unit};
use crate::{causes, changes, sections, stories, verdict};

/// All that differs in one plan.
struct Differences<'a> {
    subjects: Vec<Subject<'a>>,
    drift: Vec<Vec<Delta>>,
    outputs: Vec<Vec<Delta>>,
}

pub fn report(plans: &mut [Plan], knowledge: &Knowledge) -> Report {
    // Secrets are pooled, because one unit's output is often another's input.
    let mut collector = Collector::default();
    plans
        .iter_mut()
        .for_each(|plan| prepare::correct_marks(plan, knowledge, &mut collector));
    plans
        .iter()
        .for_each(|plan| collector.add_plan(plan, knowledge));
    let differences: Vec<Differences<'_>> = plans
        .iter()
        .map(|plan| Differences::of(plan, knowledge))
        .collect();
    let secrets = collector.finish(
        differences
            .iter()
            .flat_map(Differences::all)
            .map(|delta| (&delta.before, &delta.after)),
    );

    let mut report = Report::empty();
    let units: Vec<Unit<'_>> = plans
        .iter()
        .zip(&differences)
        .map(|(plan, it)| Unit::new(plan, &it.subjects, knowledge, &secrets))
        .collect();
    let causes: Vec<Vec<Causes>> = units
        .iter()
        .zip(&differences)
        .map(|(unit, it)| add_unit(&mut report, unit, it))
        .collect();
    stories::sort(&mut report);
    let is_blind = |it: &Subject<'_>| it.change.action == Action::Update && it.deltas.is_empty();
    verdict::conclude(
        &mut report,
        plans,
        units.iter().flat_map(|unit| unit.subjects).any(is_blind),
    );

    let mut changes = report.changes.iter_mut();
    for (unit, causes) in units.iter().zip(causes) {
        for ((subject, causes), change) in unit.subjects.iter().zip(causes).zip(&mut changes) {
            change.diff = changes::rows(unit, subject, &causes);
        }
    }
    secrets.scrub(&mut report, || source_names(plans));
    report
}

impl<'a> Differences<'a> {
    fn of(plan: &'a Plan, knowledge: &'a Knowledge) -> Self {
        let drift = plan.drift.iter().map(|drift| {
            let mut deltas = if drift.action == Action::Delete {
                Vec::new()
            } else {
                diff::pairs(&drift.before, &drift.after)
            };
            deltas.retain(|delta| !delta.is_between_zeros());
            deltas
        });
        let outputs = plan.outputs.iter().map(|output| {
            let named = |value: &Value| {
                Value::Map(vec![(output.name.as_str().into(), value.clone())].into())
            };
            diff::pairs(&named(&output.before), &named(&output.after))
        });
        Self {
            subjects: unit::subjects(plan, knowledge),
            drift: drift.collect(),
            outputs: outputs.collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Delta> {
        self.subjects
            .iter()
            .map(|subject| &subject.deltas)
            .chain(&self.drift)
            .chain(&self.outputs)
            .flatten()
    }
}

/// Adds all but the changes' diffs, which the verdict does not wait for.
fn add_unit(report: &mut Report, unit: &Unit<'_>, differences: &Differences<'_>) -> Vec<Causes> {
    let causes = causes::find(unit);
    let chains = causes::chains(unit, &causes);
    let changes = changes::describe(unit, &causes, &chains);
    report.stories.extend(stories::gather(
        unit,
        &causes,
        &chains,
        &changes,
        report.changes.len(),
    ));

    report
        .drift
        .extend(sections::drift(unit, &differences.drift, &changes, &causes));
    report
        .outputs
        .extend(sections::outputs(unit, &differences.outputs));
    unit.plan
        .changes
        .iter()
        .for_each(|change| sections::count(&mut report.summary, change));
    report.changes.extend(changes);
    report.notices.extend(sections::notices(unit));
    report.inputs.push(sections::input(unit));
    causes
}

/// The names that the configuration's author chose, and the attributes that the providers did.
fn source_names(plans: &[Plan]) -> String {
    let mut names: FxHashSet<String> = FxHashSet::default();
    for change in plans
        .iter()
        .flat_map(|plan| plan.changes.iter().chain(&plan.drift))
    {
        names.insert(change.address.block());
        names.extend(
            change
                .before
                .entries()
                .chain(change.after.entries())
                .map(|(name, _)| name.to_owned()),
        );
    }
    names.extend(
        plans
            .iter()
            .flat_map(|plan| &plan.untouched)
            .map(|object| object.address.block()),
    );
    Vec::from_iter(names).join("\n")
}
