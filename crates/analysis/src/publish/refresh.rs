//! The verdict on a refresh-only plan, which changes nothing but may find that much has changed.

use whyplan_plan::Action;
use whyplan_report::kinds::{self, Severity};
use whyplan_report::model::Report;
use whyplan_report::prose::{code, count, list};

use crate::unit::Unit;

/// One for each object that a refresh-only plan found changed or gone.
pub fn severities(units: &[&Unit<'_>]) -> Vec<Severity> {
    let mut severities = Vec::new();
    for unit in units.iter().filter(|unit| unit.plan.refresh_only) {
        for (drift, deltas) in unit.plan.drift.iter().zip(unit.drift) {
            let traits = unit
                .knowledge
                .traits(&drift.address.resource_type, &drift.before);
            severities.push(match drift.action {
                Action::Delete if traits.holds.is_some() && !traits.guessed => Severity::High,
                Action::Delete if traits.harmless => Severity::Low,
                Action::Delete => Severity::Medium,
                _ if deltas.is_empty() => Severity::None,
                _ => Severity::Low,
            });
        }
    }
    severities
}

pub fn headline(report: &Report) -> String {
    let found = report.drift.iter().filter(|drift| drift.matters);
    let (deleted, changed): (Vec<_>, Vec<_>) =
        found.partition(|drift| drift.action == kinds::Action::Delete);
    let gone = list(deleted.iter().map(|drift| code(&drift.address)), 2);
    let finding = match (deleted.len(), changed.len()) {
        (0, changed) => format!("{} changed", count(changed, "object")),
        (_, 0) => format!("{gone} deleted"),
        (_, changed) => format!(
            "{gone} deleted and {} changed",
            count(changed, "other object")
        ),
    };
    format!("This plan only refreshes the state, and finds {finding} outside Terraform.")
}
