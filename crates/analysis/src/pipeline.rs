//! Runs the stages in order: what was lost, marks, differences, secrets, the comparison with an
//! earlier plan, causes, judgements, and the report.

use whyplan_knowledge::Knowledge;
use whyplan_plan::{Edit, Gap, Given, Plan, ReadError, Record};
use whyplan_report::link::Fragment;
use whyplan_report::{Report, Stored};

use crate::findings::Causes;
use crate::history::{self, Comparison};
use crate::judge;
use crate::publish::{self, Earlier, Judged, Values};
use crate::recover::recover;
use crate::secrets::{self, Collector, Secrets};
use crate::unit::{Differences, Unit};

/// Takes the report as soon as it is made, before all that led to it is freed.
pub type Deliver<'a> = &'a mut dyn FnMut(Report);

pub fn report(
    given: &mut Given,
    knowledge: &Knowledge,
    values: Values,
    deliver: Deliver<'_>,
) -> Result<(), ReadError> {
    let Given {
        plans,
        edits,
        earlier,
        ..
    } = given;
    // The earlier plans come last, so that their secrets are treated as the others' are.
    let count = plans.len();
    let was_applied = earlier.first().map(|earlier| earlier.was_applied);
    let mut stored = None;
    for earlier in earlier.drain(..) {
        stored = open(earlier.record, plans)?.or(stored);
    }
    plans.iter_mut().for_each(|plan| recover(plan, knowledge));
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

    // Only a provider's pack names some of its secrets.
    let mut gaps = plans.iter().flat_map(|plan| &plan.gaps);
    let lacks_facts = gaps.any(|gap| matches!(gap, Gap::NoFacts(_)));
    let values = if lacks_facts { Values::LeftOut } else { values };

    let (later, olds) = differences.split_at(count);
    let run = Run {
        differences: later,
        edits,
        secrets: &secrets,
    };
    let Some(was_applied) = was_applied else {
        run.report(&[], None, values, deliver);
        return Ok(());
    };
    let (comparisons, gone) = match &stored {
        Some(stored) => {
            let counts = later.iter().map(|plan| plan.subjects.len());
            let mut alone = Report::empty();
            run.report(&[], None, Values::Shown, &mut |report| alone = report);
            history::stored::compare(&alone, counts, stored, was_applied)
        }
        None => history::plans::compare(&sides(later), &sides(olds), was_applied),
    };
    let is_partial = stored.is_some_and(|stored| !stored.verdict.complete)
        || olds.iter().any(|old| !old.plan.gaps.is_empty());
    let earlier = Earlier {
        was_applied,
        is_partial,
        gone,
    };
    run.report(&comparisons, Some(earlier), values, deliver);
    Ok(())
}

/// Returns a stored report, or adds an earlier plan to `plans`.
fn open(record: Record, plans: &mut Vec<Plan>) -> Result<Option<Report>, ReadError> {
    let stored = match record {
        Record::Plans(earlier) => {
            plans.extend(earlier);
            return Ok(None);
        }
        Record::Report(json) => Stored::Json(json),
        Record::Link(fragment) => stored_in(&fragment),
    };
    let opened = stored.open().map(Some);
    opened.map_err(|error| ReadError::of_report(error.to_string()))
}

pub fn stored_in(fragment: &str) -> Stored {
    Stored::Link(Fragment::parse(fragment).payload.unwrap_or_default())
}

fn sides<'a>(plans: &'a [Differences<'a>]) -> Vec<history::plans::Side<'a>> {
    plans
        .iter()
        .map(|one| (one.plan, &one.subjects[..]))
        .collect()
}

struct Run<'a> {
    differences: &'a [Differences<'a>],
    edits: &'a [Edit],
    secrets: &'a Secrets<'a>,
}

impl Run<'_> {
    fn report(
        &self,
        comparisons: &[Comparison],
        earlier: Option<Earlier>,
        values: Values,
        deliver: Deliver<'_>,
    ) {
        let unit = |(index, differences)| {
            Unit::new(differences, self.edits.get(index), comparisons.get(index))
        };
        let units: Vec<Unit<'_>> = self.differences.iter().enumerate().map(unit).collect();
        let causes: Vec<Vec<Causes>> = units.iter().map(|unit| judge::causes(unit)).collect();
        let judged = units.iter().zip(&causes).map(|(unit, causes)| Judged {
            unit,
            judgements: judge::judge(unit, causes),
        });
        let judged: Vec<Judged<'_>> = judged.collect();
        deliver(publish::report(&judged, self.secrets, earlier, values));
    }
}
