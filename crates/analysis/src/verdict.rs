//! The one sentence that a reviewer reads first. It never reassures without grounds.

use whyplan_plan::{Gap, Plan};
use whyplan_report::kinds::{Action, CauseKind, Confidence, RiskKind, Severity};
use whyplan_report::model::{Change, NoticeKind, Report, Risk, Story, Verdict};
use whyplan_report::prose::{code, count, list};

/// `is_blind` says that the input shows no difference for some update.
pub fn conclude(report: &mut Report, plans: &[Plan], is_blind: bool) {
    for plan in plans {
        let prefix = plan
            .unit
            .as_ref()
            .map(|unit| format!("{}: ", code(unit)))
            .unwrap_or_default();
        let warnings = plan
            .gaps
            .iter()
            .map(warning)
            .chain(plan.notes.iter().cloned());
        report
            .warnings
            .extend(warnings.map(|warning| format!("{prefix}{warning}")));
    }
    let gap = plans
        .iter()
        .flat_map(|plan| &plan.gaps)
        .min_by_key(|gap| **gap != Gap::Errored);
    let has = |kind| report.notices.iter().any(|notice| notice.kind == kind);
    let floor = match gap {
        Some(Gap::Errored) => Severity::Medium,
        _ if has(NoticeKind::Error) => Severity::Medium,
        Some(_) => Severity::Low,
        None if has(NoticeKind::FailedCheck) || has(NoticeKind::Invocation) => Severity::Low,
        None if report
            .outputs
            .iter()
            .any(|output| output.action == Action::Delete) =>
        {
            Severity::Low
        }
        None => Severity::None,
    };
    let severity = report
        .changes
        .iter()
        .map(|change| change.severity)
        .fold(floor, Severity::max);
    let finding = finding(report, plans, is_blind);
    let mut headline = match gap {
        None if report.changes.is_empty() => finding,
        None => format!("This plan {finding}"),
        Some(gap) if report.changes.is_empty() => format!(
            "{}, and what there is shows no resource change. That does not mean that there is none.",
            shortfall(gap)
        ),
        Some(gap) => format!("{}. As far as it goes, it {finding}", shortfall(gap)),
    };
    let failed = report
        .notices
        .iter()
        .filter(|notice| notice.kind == NoticeKind::FailedCheck)
        .count();
    if failed > 0 {
        headline += &format!(" {} failed.", count(failed, "check"));
    }
    if has(NoticeKind::Error) && gap != Some(&Gap::Errored) {
        headline += " The input also holds an error.";
    }
    let invoked = report
        .notices
        .iter()
        .filter(|notice| notice.kind == NoticeKind::Invocation)
        .count();
    if invoked > 0 {
        headline += &format!(" The apply runs {}.", count(invoked, "action"));
    }
    report.verdict = Verdict {
        severity,
        complete: gap.is_none(),
        headline,
        accepted: 0,
    };
}

fn shortfall(gap: &Gap) -> &'static str {
    match gap {
        Gap::Errored => "Planning failed, so this plan is partial and cannot be applied",
        Gap::Targeted => "This plan is partial, because it was made with `-target`",
        Gap::NoSummary | Gap::Miscounted { .. } | Gap::Damaged(_) => "This input is incomplete",
        Gap::Deferred(_) => "This plan is partial, because some resources are deferred",
        Gap::Unfamiliar(..) => "This plan was only partly understood",
    }
}

fn warning(gap: &Gap) -> String {
    match gap {
        Gap::Errored => "Planning stopped with an error, so resources may be missing from this plan.".into(),
        Gap::Targeted => "The plan leaves out part of the configuration, as `-target` and `-exclude` do. A full plan may show more changes.".into(),
        Gap::NoSummary => "The input has no `Plan:` line, so it is a fragment or was cut off, and changes may be missing.".into(),
        Gap::Miscounted { stated: [add, change, destroy], read } => format!(
            "The `Plan:` line says {add} to add, {change} to change and {destroy} to destroy, but the input shows {}, {} and {}.",
            read[0], read[1], read[2]
        ),
        Gap::Damaged(addresses) => format!("Lines of {} are cut off, missing or unreadable.", list(addresses.iter().map(code), 3)),
        Gap::Deferred(resources) => {
            let named = resources.iter().map(|(address, reason)| format!("{} ({})", code(address), code(reason)));
            format!("Planning was put off to a later run for {}.", list(named, 5))
        }
        Gap::Unfamiliar(what, name) => {
            format!("whyplan does not know {what}{}, so the report may lack something.", name.as_ref().map(|name| format!(", {}", code(name))).unwrap_or_default())
        }
    }
}

/// Completes "This plan …"; or, with no resource changes, is a sentence by itself.
fn finding(report: &Report, plans: &[Plan], is_blind: bool) -> String {
    let changes = || {
        report
            .stories
            .iter()
            .flat_map(|story| &story.changes)
            .map(|index| &report.changes[*index])
    };
    if report.changes.is_empty() {
        return without_changes(report, plans);
    }
    let risks = || changes().flat_map(|change| change.risks.iter().map(move |risk| (change, risk)));
    let worst = risks().min_by_key(|(_, risk)| {
        (
            std::cmp::Reverse(risk.severity),
            risk.kind,
            std::cmp::Reverse(risk.confidence),
        )
    });
    let highest = changes()
        .map(|change| change.severity)
        .max()
        .unwrap_or(Severity::None);
    if let Some((change, risk)) = worst.filter(|(_, risk)| risk.severity >= highest) {
        let alike = changes()
            .filter(|other| {
                other.risks.iter().any(|it| {
                    it.kind == risk.kind && it.severity >= risk.severity.min(Severity::High)
                })
            })
            .count();
        return with_risk(change, risk, alike - 1);
    }
    let destroying: Vec<&Change> = changes()
        .filter(|it| {
            matches!(
                it.action,
                Action::Delete | Action::Replace | Action::Unknown
            )
        })
        .collect();
    let Some(first) = destroying
        .iter()
        .min_by_key(|change| std::cmp::Reverse(change.severity))
    else {
        let total = count(report.changes.len(), "change");
        if is_blind {
            return format!(
                "has {total} and destroys nothing, but the input does not show what the updates do."
            );
        }
        return match (
            report.stories.iter().all(|story| story.noise),
            changes().any(|it| it.unknown_type && it.action == Action::Update),
        ) {
            (true, _) => format!("has {total}, to nothing but tags, spelling or the state."),
            (false, true) => format!(
                "has {total} and destroys nothing, but it updates a type whose risks whyplan does not know."
            ),
            (false, false) => {
                format!(
                    "has {total}, destroys nothing, and shows no known risk.{}",
                    unasked(report)
                )
            }
        };
    };
    let more = if destroying.len() > 1 {
        format!(" and destroys or replaces {} more", destroying.len() - 1)
    } else {
        String::new()
    };
    let (verb, name) = (first.action.label(), code(first.label()));
    match (
        first.action,
        first.unknown_type,
        first.severity > Severity::Low,
    ) {
        (Action::Unknown, ..) => format!("does something to {name} that whyplan does not know."),
        (_, true, _) => format!(
            "{verb}s {name}, a type whose risks whyplan does not know{}{more}.",
            if more.is_empty() { "" } else { "," }
        ),
        (_, false, true) => format!("{verb}s {name}{more}; check what relies on it."),
        (_, false, false) => {
            format!("{verb}s {name}{more}, with no known risk to data or service.")
        }
    }
}

/// Points out changes that nobody asked for, because a reviewer would look for them in the pull request in vain.
fn unasked(report: &Report) -> String {
    let is_unasked = |story: &&Story| {
        let cause = story
            .changes
            .first()
            .map(|index| report.changes[*index].cause.kind);
        matches!(
            cause,
            Some(
                CauseKind::FloatingInput
                    | CauseKind::Drift
                    | CauseKind::ProviderBug
                    | CauseKind::ProviderDefault
            )
        )
    };
    match report
        .stories
        .iter()
        .filter(is_unasked)
        .map(|story| story.changes.len())
        .sum()
    {
        0 => String::new(),
        all if all == report.changes.len() => " No edit seems to be behind it.".into(),
        some => format!(" No edit seems to be behind {some} of them."),
    }
}

fn with_risk(change: &Change, risk: &Risk, others: usize) -> String {
    let more = if others > 0 {
        format!(" and {}", count(others, "other resource"))
    } else {
        String::new()
    };
    let who = format!("{}{more}", code(change.label()));
    let (sure, unsure) = match risk.kind {
        RiskKind::DataLoss => ("destroys the data in", "may destroy the data in"),
        RiskKind::Downtime if change.action == Action::Delete => ("takes down", "may take down"),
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
        RiskKind::Unfamiliar(_) => ("endangers", "may endanger"),
        RiskKind::SecondApply => {
            let will = if risk.confidence == Confidence::Possible {
                "may"
            } else {
                "will"
            };
            return format!(
                "changes {who}, and after the apply the next plan {will} show changes again."
            );
        }
    };
    format!(
        "{} {who}.",
        if risk.confidence == Confidence::Possible {
            unsure
        } else {
            sure
        }
    )
}

fn without_changes(report: &Report, plans: &[Plan]) -> String {
    let drifted = report.drift.iter().filter(|drift| drift.matters).count();
    if plans.iter().any(|plan| plan.refresh_only) {
        return format!(
            "This plan only refreshes the state, and finds {} changed outside Terraform.",
            count(drifted, "object")
        );
    }
    match report.outputs.len() {
        0 => "No changes.".into(),
        outputs => format!("No resource changes; only {}.", count(outputs, "output")),
    }
}
