//! `--fail-on`, and the findings that a team has accepted.

use std::str::FromStr;

use serde::Deserialize;
use whyplan_analysis::glob;
use whyplan_report::kinds::{RiskKind, Severity};
use whyplan_report::model::{Change, Report};
use whyplan_report::prose::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threshold {
    /// This severity or worse.
    Severity(Severity),
    Risk(RiskKind),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// `*` stands for any text.
    pub address: String,
    /// Where absent, the change is accepted with all its risks.
    risk: Option<RiskKind>,
    unit: Option<String>,
    pub reason: String,
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let severity = Severity::from_name(name).filter(|severity| *severity != Severity::None);
        severity
            .map(Self::Severity)
            .or(RiskKind::from_name(name).map(Self::Risk))
            .ok_or_else(|| {
                let names = Severity::ALL[1..]
                    .iter()
                    .map(|it| it.name())
                    .chain(RiskKind::ALL.iter().map(|it| it.name()));
                format!(
                    "{name:?} is neither a severity nor a risk kind. They are: {}",
                    names.collect::<Vec<_>>().join(", ")
                )
            })
    }
}

/// Marks the accepted findings. They keep their severity, so they stay in the verdict and in every view.
pub fn accept(report: &mut Report, acceptances: &[Acceptance]) {
    let mut accepted = 0;
    for change in &mut report.changes {
        let unit = change.unit.as_deref().unwrap_or_default();
        let fitting: Vec<&Acceptance> = acceptances
            .iter()
            .filter(|it| {
                glob(&it.address, &change.address)
                    && it.unit.as_ref().is_none_or(|wanted| glob(wanted, unit))
            })
            .collect();
        let reason = |kind| {
            fitting
                .iter()
                .find(|it| it.risk.is_none() || it.risk == kind)
                .map(|it| it.reason.clone())
        };
        for risk in change
            .risks
            .iter_mut()
            .filter(|risk| risk.accepted.is_none())
        {
            risk.accepted = reason(Some(risk.kind));
            accepted += usize::from(risk.accepted.is_some());
        }
        if change.risks.is_empty() && change.accepted.is_none() && change.severity > Severity::None
        {
            change.accepted = reason(None);
            accepted += usize::from(change.accepted.is_some());
        }
    }
    if accepted > 0 {
        report.verdict.accepted += accepted;
        report.verdict.headline +=
            &format!(" `whyplan.toml` accepts {}.", count(accepted, "finding"));
    }
}

/// Why the gate fails, if it does.
pub fn failure(report: &Report, thresholds: &[Threshold]) -> Option<String> {
    if thresholds.is_empty() {
        return None;
    }
    if !report.verdict.complete || report.left_out.as_ref().is_some_and(|it| it.changes > 0) {
        return Some("the input is errored, partial or only partly read".into());
    }
    let matching: Vec<&Change> = report
        .changes
        .iter()
        .filter(|change| thresholds.iter().any(|it| it.matches(change)))
        .collect();
    if let Some(first) = matching
        .iter()
        .min_by_key(|change| std::cmp::Reverse(change.severity))
    {
        return Some(format!(
            "{} matched, the worst being {}",
            count(matching.len(), "change"),
            first.label()
        ));
    }
    // An error or a failed check can raise the verdict above every change.
    let is_from_notices = report
        .changes
        .iter()
        .all(|change| change.severity < report.verdict.severity);
    let is_reached = thresholds
        .iter()
        .any(|it| matches!(it, Threshold::Severity(least) if report.verdict.severity >= *least));
    (is_from_notices && is_reached)
        .then(|| format!("the verdict is {}", report.verdict.severity.name()))
}

impl Threshold {
    fn matches(self, change: &Change) -> bool {
        let mut open = change.risks.iter().filter(|risk| risk.accepted.is_none());
        match self {
            Self::Risk(kind) => open.any(|risk| risk.kind == kind),
            Self::Severity(least) => {
                let is_own = change.accepted.is_none()
                    && change
                        .risks
                        .iter()
                        .all(|risk| risk.severity < change.severity);
                open.any(|risk| risk.severity >= least) || (is_own && change.severity >= least)
            }
        }
    }
}
