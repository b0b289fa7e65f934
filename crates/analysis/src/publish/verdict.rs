//! The one sentence that a reviewer reads first. It never reassures without grounds.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use whyplan_plan::Gap;
use whyplan_report::kinds::{Action, CauseKind, Confidence, RiskKind, Severity};
use whyplan_report::model::{Change, NoticeKind, Report, Risk, Story, Verdict};
use whyplan_report::prose::{code, count, list};

use super::refresh;
use super::warnings::shortfall;
use crate::unit::Unit;

/// `report` is whole but for its verdict.
pub fn conclude(report: &Report, units: &[&Unit<'_>]) -> Verdict {
    let gaps = units.iter().flat_map(|unit| &unit.plan.gaps);
    let gap = gaps.min_by_key(|gap| {
        let has_facts = !matches!(gap, Gap::NoFacts(_));
        (has_facts, **gap != Gap::Errored, **gap != Gap::RunFailed)
    });
    let severities = report.changes.iter().map(|change| change.severity);
    Verdict {
        severity: severities
            .chain(refresh::severities(units))
            .fold(floor(report, gap), Severity::max),
        complete: gap.is_none(),
        headline: headline(report, units, gap) + &asides(report, gap),
        accepted: 0,
    }
}

fn notices(report: &Report, kind: NoticeKind) -> usize {
    report
        .notices
        .iter()
        .filter(|notice| notice.kind == kind)
        .count()
}

/// The severity of what is no change.
fn floor(report: &Report, gap: Option<&Gap>) -> Severity {
    let of_gap = match gap {
        // With the facts, any change could have been this bad.
        Some(Gap::NoFacts(_)) if !report.changes.is_empty() => Severity::Critical,
        Some(Gap::Errored | Gap::RunFailed) => Severity::Medium,
        Some(_) => Severity::Low,
        None => Severity::None,
    };
    of_gap.max(report.severity_beside_changes())
}

fn headline(report: &Report, units: &[&Unit<'_>], gap: Option<&Gap>) -> String {
    if units.iter().all(|unit| unit.plan.has_only_errors) {
        return "The run failed. This input has its errors, and not what it planned or did.".into();
    }
    let failed_to_plan =
        |unit: &&Unit<'_>| unit.plan.gaps.contains(&Gap::Errored) && !unit.plan.has_only_errors;
    let gap = match gap {
        Some(Gap::Errored) if !units.iter().any(failed_to_plan) => Some(&Gap::RunFailed),
        other => other,
    };
    let shortfall = gap.map(|gap| shortfall(gap, units.len()));
    match (shortfall, report.changes.is_empty()) {
        (None, true) => without_changes(report, units),
        (None, false) => format!("This plan {}", finding(report, units)),
        (Some(shortfall), true) if gap == Some(&Gap::NoPlan) => format!("{shortfall}."),
        (Some(shortfall), true) => format!(
            "{shortfall}, and what there is shows no resource change. That does not mean that \
             there is none."
        ),
        (Some(shortfall), false) => {
            format!(
                "{shortfall}. As far as it goes, it {}",
                finding(report, units)
            )
        }
    }
}

/// Further sentences, each after a space.
fn asides(report: &Report, gap: Option<&Gap>) -> String {
    let mut asides = report
        .edit_tally()
        .map(|tally| format!(" {tally}"))
        .unwrap_or_default();
    let failed = notices(report, NoticeKind::FailedCheck);
    if failed > 0 {
        asides += &format!(" {} failed.", count(failed, "check"));
    }
    if notices(report, NoticeKind::Error) > 0 && gap != Some(&Gap::Errored) {
        asides += " The input also holds an error.";
    }
    let invoked = notices(report, NoticeKind::Invocation);
    if invoked > 0 {
        asides += &format!(" The apply runs {}.", count(invoked, "action"));
    }
    asides
}

/// Completes "This plan …".
fn finding(report: &Report, units: &[&Unit<'_>]) -> String {
    let told = report.stories.iter().flat_map(|story| &story.changes);
    let changes: Vec<&Change> = told.map(|index| &report.changes[*index]).collect();
    worst_risk(&changes)
        .or_else(|| worst_destroy(&changes))
        .unwrap_or_else(|| without_destroys(report, units))
}

/// `None` unless a risk is what makes the worst change as bad as it is.
fn worst_risk(changes: &[&Change]) -> Option<String> {
    let risks = changes
        .iter()
        .flat_map(|change| change.risks.iter().map(move |risk| (change, risk)));
    let (change, worst) = risks
        .min_by_key(|(_, risk)| (Reverse(risk.severity), risk.kind, Reverse(risk.confidence)))?;
    if changes.iter().any(|other| other.severity > worst.severity) {
        return None;
    }
    let is_alike = |risk: &Risk| {
        risk.kind == worst.kind && risk.severity >= worst.severity.min(Severity::High)
    };
    // The words for downtime name the action.
    let fits_words =
        |other: &Change| worst.kind != RiskKind::Downtime || other.action == change.action;
    let (mut as_sure, mut less_sure) = (0, 0);
    for other in changes.iter().filter(|other| fits_words(other)) {
        let alike = other.risks.iter().filter(|risk| is_alike(risk));
        match alike.map(is_unsure).min() {
            Some(true) if !is_unsure(worst) => less_sure += 1,
            Some(_) => as_sure += 1,
            None => {}
        }
    }
    let name = code(change.label());
    let others = |number| count(number, "other resource");
    let who = match (as_sure - 1, less_sure) {
        (0, 0) => name,
        (sure, 0) => format!("{name} and {}", others(sure)),
        (0, unsure) => format!("{name} and perhaps {}", others(unsure)),
        (sure, unsure) => format!("{name}, {} and perhaps {unsure} more", others(sure)),
    };
    Some(consequence(change.action, worst, &who))
}

fn is_unsure(risk: &Risk) -> bool {
    risk.confidence == Confidence::Possible
}

fn consequence(action: Action, risk: &Risk, who: &str) -> String {
    let is_unsure = is_unsure(risk);
    let (sure, unsure) = match risk.kind {
        RiskKind::DataLoss if matches!(action, Action::Update | Action::Create) => {
            ("deletes data through", "may delete data through")
        }
        RiskKind::DataLoss => ("destroys the data in", "may destroy the data in"),
        RiskKind::Exposure => ("widens access through", "may widen access through"),
        RiskKind::ProtectionLoss if action == Action::Delete => {
            ("removes the safeguard", "may remove the safeguard")
        }
        RiskKind::ProtectionLoss => ("weakens a safeguard of", "may weaken a safeguard of"),
        RiskKind::Downtime if action == Action::Delete => ("takes down", "may take down"),
        RiskKind::Downtime if action == Action::Replace => {
            let perhaps = if is_unsure { "perhaps " } else { "" };
            return format!("replaces {who}, {perhaps}with downtime in between.");
        }
        RiskKind::Downtime => ("interrupts", "may interrupt"),
        RiskKind::ApplyFailure => ("is expected to fail at", "may fail at"),
        RiskKind::AccessLoss => ("removes access granted by", "may remove access granted by"),
        RiskKind::IdentityChange => (
            "gives up the address or credential of",
            "may give up the address or credential of",
        ),
        RiskKind::VersionLoss => (
            "destroys a published version of",
            "may destroy a published version of",
        ),
        RiskKind::Rollback => ("rolls back", "may roll back"),
        RiskKind::Unfamiliar(_) => ("puts at risk", "may put at risk"),
        RiskKind::SecondApply => {
            let will = if is_unsure { "may" } else { "will" };
            return format!(
                "changes {who}, and after the apply the next plan {will} show changes again."
            );
        }
    };
    format!("{} {who}.", if is_unsure { unsure } else { sure })
}

fn worst_destroy(changes: &[&Change]) -> Option<String> {
    let destroys = |change: &&&Change| {
        matches!(
            change.action,
            Action::Delete | Action::Replace | Action::Unknown
        )
    };
    let worst = changes
        .iter()
        .filter(destroys)
        .min_by_key(|change| Reverse(change.severity))?;
    let more = match changes.iter().filter(destroys).count() - 1 {
        0 => String::new(),
        others => format!(" and destroys or replaces {others} more"),
    };
    let (verb, name) = (worst.action.label(), code(worst.label()));
    Some(if worst.action == Action::Unknown {
        format!("does something to {name} that whyplan does not know.")
    } else if worst.unknown_type {
        let comma = if more.is_empty() { "" } else { "," };
        format!("{verb}s {name}, a type whose risks whyplan does not know{comma}{more}.")
    } else if worst.severity > Severity::Low {
        format!("{verb}s {name}{more}; check what relies on it.")
    } else {
        format!("{verb}s {name}{more}, with no known risk to data or service.")
    })
}

fn without_destroys(report: &Report, units: &[&Unit<'_>]) -> String {
    let total = count(report.changes.len(), "change");
    let mut subjects = units.iter().flat_map(|unit| unit.subjects);
    if subjects.any(|subject| subject.is_update() && subject.deltas.is_empty()) {
        return format!(
            "has {total} and destroys nothing, but the input does not show what the updates do."
        );
    }
    let is_remade =
        |change: &&Change| change.action == Action::Create && change.severity > Severity::Low;
    if let Some(remade) = report.changes.iter().find(is_remade) {
        let name = code(remade.label());
        return format!("creates {name} again, empty, after a delete outside Terraform.");
    }
    if report.stories.iter().all(|story| story.noise) {
        return format!("has {total}, to nothing but tags, spelling or the state.");
    }
    if let Some(veiled) = report
        .changes
        .iter()
        .find(|change| !change.cannot_tell.is_empty())
    {
        let (attribute, name) = (code(&veiled.cannot_tell[0]), code(veiled.label()));
        return format!(
            "has {total} and destroys nothing, but what becomes of {attribute} in {name} cannot be told until the apply."
        );
    }
    let mut changes = report.changes.iter();
    if changes.any(|change| change.unknown_type && change.action == Action::Update) {
        return format!(
            "has {total} and destroys nothing, but it updates a type whose risks whyplan does not know."
        );
    }
    let mut seen = FxHashSet::default();
    let not_judged = report.changes.iter().flat_map(|change| &change.not_judged);
    let not_judged = list(not_judged.filter(|path| seen.insert(*path)).map(code), 3);
    if !not_judged.is_empty() {
        return format!(
            "has {total} and destroys nothing, but whyplan has not judged {not_judged}.{}",
            unasked(report)
        );
    }
    format!(
        "has {total}, destroys nothing, and shows no known risk.{}",
        unasked(report)
    )
}

/// Points out changes that nobody asked for, because a reviewer would look for them in the pull
/// request in vain.
fn unasked(report: &Report) -> String {
    use CauseKind::{Drift, FloatingInput, ProviderBug, ProviderDefault};
    if report.changes.iter().any(|change| change.trace.is_some()) {
        return String::new();
    }
    let is_unasked = |story: &&Story| {
        let cause = report.changes[story.changes[0]].cause.kind;
        matches!(cause, FloatingInput | Drift | ProviderBug | ProviderDefault)
    };
    let stories = report.stories.iter().filter(is_unasked);
    let has_no_edit = |index: &&usize| {
        let mut rows = report.changes[**index].diff.iter();
        rows.all(|row| row.cause != Some(CauseKind::Edit))
    };
    match stories
        .flat_map(|story| &story.changes)
        .filter(has_no_edit)
        .count()
    {
        0 => String::new(),
        all if all == report.changes.len() => " No edit seems to be behind it.".into(),
        some => format!(" No edit seems to be behind {some} of them."),
    }
}

fn without_changes(report: &Report, units: &[&Unit<'_>]) -> String {
    if units.iter().any(|unit| unit.plan.refresh_only) {
        return refresh::headline(report);
    }
    match report.outputs.len() {
        0 if notices(report, NoticeKind::Invocation) > 0 => "No resource changes.".into(),
        0 => "No changes.".into(),
        outputs => format!("No resource changes; only {}.", count(outputs, "output")),
    }
}
