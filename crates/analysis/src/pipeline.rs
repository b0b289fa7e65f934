//! Runs the stages in order: marks, differences, secrets, causes, judgements, and the report.

use whyplan_knowledge::Knowledge;
use whyplan_plan::Given;
use whyplan_report::Report;

use crate::findings::Causes;
use crate::judge;
use crate::publish::{self, Judged, Values};
use crate::secrets::{self, Collector};
use crate::unit::{Differences, Unit};

pub fn report(given: &mut Given, knowledge: &Knowledge, values: Values) -> Report {
    let Given { plans, edits, .. } = given;
    let public = secrets::correct_marks(plans, knowledge);
    let differences: Vec<Differences<'_>> = plans
        .iter()
        .map(|plan| Differences::of(plan, knowledge))
        .collect();

    // Secrets are pooled, because one unit's output is often another's input.
    let mut collector = Collector::new(knowledge, public);
    for plan in plans.iter() {
        collector.add_plan(plan);
    }
    let secrets = collector.finish(differences.iter().flat_map(Differences::all));

    let unit = |(index, differences)| Unit::new(differences, edits.get(index));
    let units: Vec<Unit<'_>> = differences.iter().enumerate().map(unit).collect();
    let causes: Vec<Vec<Causes>> = units.iter().map(|unit| judge::causes(unit)).collect();
    let judged = units.iter().zip(&causes).map(|(unit, causes)| Judged {
        unit,
        judgements: judge::judge(unit, causes),
    });
    publish::report(&judged.collect::<Vec<_>>(), &secrets, values)
}
