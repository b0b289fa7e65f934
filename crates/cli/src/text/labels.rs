//! Small marks that several parts of the view use.

use anstyle::Style;
use whyplan_report::kinds::Severity;
use whyplan_report::prose::code;

use super::page::{CYAN, GREEN, RED, YELLOW};

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Critical | Severity::High => RED.bold(),
        Severity::Medium => YELLOW.bold(),
        Severity::Low => CYAN.bold(),
        Severity::None => GREEN.bold(),
    }
}

/// Empty where the report is of one plan.
pub fn in_unit(unit: &Option<String>) -> String {
    match unit {
        Some(unit) => format!(" (in {})", code(unit)),
        None => String::new(),
    }
}

/// Empty for a finding of the first release.
pub fn rule_tag(rule: &Option<String>) -> String {
    match rule {
        Some(id) => format!("[{id}]"),
        None => String::new(),
    }
}
