//! What the verdict says first, where the plan was compared with another or has been applied.

use whyplan_plan::Gap;
use whyplan_report::kinds::{Action, NoticeKind, Outcome, Severity, Since};
use whyplan_report::model::{Change, Gone, Notice, Report};
use whyplan_report::prose::{code, count, list};

use super::veil::Veil;
use crate::unit::Unit;

/// What is known of the earlier plan as a whole.
pub struct Earlier {
    pub was_applied: bool,
    pub is_partial: bool,
    pub gone: Vec<Gone>,
}

/// `report` has its verdict.
pub fn add(report: &mut Report, units: &[&Unit<'_>], earlier: Option<Earlier>, veil: &Veil<'_>) {
    if let Some(damage) = damage(report, units) {
        report.verdict.headline = damage;
        if is_unsaved(units) {
            report.verdict.headline += " The state could not be saved, so it lacks what was done.";
            report.verdict.severity = report.verdict.severity.max(Severity::High);
        }
        let steps = next_steps(report, units);
        report.notices.extend(steps);
    } else if units.iter().all(|unit| unit.plan.apply.is_some()) {
        report
            .verdict
            .headline
            .insert_str(0, "The apply completed with no error. ");
    }
    let Some(earlier) = earlier else { return };
    let masked = |gone: Gone| Gone {
        unit: gone.unit.map(|unit| veil.name(&unit).into_owned()),
        address: veil.name(&gone.address).into_owned(),
    };
    report.gone = earlier.gone.into_iter().map(masked).collect();
    if earlier.is_partial {
        let warning = "The earlier plan is incomplete, so it may have had what counts as new.";
        report.warnings.push(warning.into());
    }
    report.verdict.headline = format!(
        "{} {}",
        since(report, earlier.was_applied),
        report.verdict.headline
    );
}

/// "Since the earlier plan: 2 new, 1 of them critical. 2 are the same."
fn since(report: &Report, was_applied: bool) -> String {
    let with = |since| {
        report
            .changes
            .iter()
            .filter(move |change| change.since == Some(since))
    };
    let mut parts = Vec::new();
    for (since, word) in [
        (Since::Again, "back"),
        (Since::New, "new"),
        (Since::Changed, "changed"),
    ] {
        let worst = with(since).map(|change| change.severity).max();
        let Some(worst) = worst else { continue };
        let (all, as_bad) = (
            with(since).count(),
            with(since)
                .filter(|change| change.severity == worst)
                .count(),
        );
        parts.push(match worst {
            Severity::High | Severity::Critical if all == 1 => {
                format!("1 {word}, which is {}", worst.name())
            }
            Severity::High | Severity::Critical => {
                format!("{all} {word}, {as_bad} of them {}", worst.name())
            }
            _ => format!("{all} {word}"),
        });
    }
    let (start, nothing, ended) = match was_applied {
        true => ("Since the applied plan", "nothing is back", "settled"),
        false => (
            "Since the earlier plan",
            "nothing is new or changed",
            "gone",
        ),
    };
    let parts = if parts.is_empty() {
        nothing.into()
    } else {
        parts.join("; ")
    };
    let mut sentences = format!("{start}: {parts}.");
    for (number, word) in [
        (with(Since::Same).count(), "the same"),
        (report.gone.len(), ended),
    ] {
        if number > 0 {
            sentences += &format!(
                " {number} {} {word}.",
                if number == 1 { "is" } else { "are" }
            );
        }
    }
    sentences
}

/// The damage, where the input has the log of an apply that did not end well.
fn damage(report: &Report, units: &[&Unit<'_>]) -> Option<String> {
    let is_unfinished = |unit: &&&Unit<'_>| {
        unit.plan
            .apply
            .as_ref()
            .is_some_and(|apply| !apply.is_complete)
    };
    let mut unfinished = units.iter().filter(is_unfinished).peekable();
    unfinished.peek()?;
    let number = |outcome| with(report, outcome).count();
    let [half, failed, done, ahead] = [
        Outcome::HalfDone,
        Outcome::Failed,
        Outcome::Done,
        Outcome::NotStarted,
    ]
    .map(number);
    let start = if unfinished.all(|unit| unit.plan.gaps.contains(&Gap::LogCut)) {
        "The log ends before the apply does, so its outcome is not known."
    } else if half + failed + ahead == 0 && done > 0 {
        "The apply ended with an error."
    } else if half + done > 0 {
        "The apply stopped half-way."
    } else {
        "The apply failed."
    };
    let is = |number| if number == 1 { "is" } else { "are" };
    let names = list(
        with(report, Outcome::HalfDone).map(|change| code(change.label())),
        2,
    );
    let destroys = |change: &&Change| matches!(change.action, Action::Delete | Action::Replace);
    let destroyed = match with(report, Outcome::Done).filter(destroys).count() {
        0 => String::new(),
        number => format!(", {number} of them destroyed or replaced"),
    };
    let parts = [
        (
            half,
            format!("{names} {} destroyed and not made again", is(half)),
        ),
        (failed, format!("{} failed", count(failed, "change"))),
        (done, format!("{done} {} done{destroyed}", is(done))),
        (ahead, format!("{ahead} did not start")),
    ];
    let parts: Vec<String> = parts
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(_, part)| part)
        .collect();
    Some(match parts.is_empty() {
        true => start.into(),
        false => format!("{start} {}.", parts.join("; ")),
    })
}

fn with(report: &Report, outcome: Outcome) -> impl Iterator<Item = &Change> {
    report
        .changes
        .iter()
        .filter(move |change| change.outcome == Some(outcome))
}

fn is_unsaved(units: &[&Unit<'_>]) -> bool {
    let mut errors = units.iter().flat_map(|unit| unit.fates.errors());
    errors.any(|error| error.is_unsaved_state())
}

/// What to do after an apply that failed, in order.
fn next_steps(report: &Report, units: &[&Unit<'_>]) -> Option<Notice> {
    let is_harmed =
        |change: &Change| matches!(change.outcome, Some(Outcome::Failed | Outcome::HalfDone));
    let is_unsaved = is_unsaved(units);
    if !is_unsaved && !report.changes.iter().any(is_harmed) {
        return None;
    }
    let steps = [
        is_unsaved.then_some("Save the state first, as its error says. Until then Terraform does not know what this apply did."),
        Some("Remove the cause of each error, starting with what is destroyed and not made again."),
        Some("Make a new plan: the old one no longer fits the state. An object whose create failed late is tainted, and that plan replaces it."),
        Some("Read that plan before you apply it. What did not start keeps its risks."),
    ];
    let numbered = steps.into_iter().flatten().zip(1..);
    let lines: Vec<String> = numbered
        .map(|(step, number)| format!("{number}. {step}"))
        .collect();
    Some(Notice::new(NoticeKind::NextSteps, lines.join("\n")))
}
