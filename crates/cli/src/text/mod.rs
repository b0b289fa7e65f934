//! The report for a terminal: the verdict, then the stories, worst first.

mod diff;
mod labels;
mod manual;
mod page;
mod stacks;
mod story;

use terminal_size::{Width, terminal_size_of};
use whyplan_report::kinds::Action;
use whyplan_report::model::{Drift, Notice, Output, Report};

use self::labels::{in_unit, severity_style};
pub use self::manual::manual;
use self::page::{BOLD, DIM, PLAIN, Page, YELLOW};

/// Of what stands under a heading.
const INDENT: usize = 3;

/// The text has colour codes, which the output stream drops where they are not wanted.
pub fn render(report: &Report, width: usize, verbose: bool) -> String {
    let mut page = Page::new(width);
    write_verdict(&mut page, report);
    let rows = report.stacks();
    let mut folded = None;
    if rows.len() > 1 {
        stacks::write(&mut page, &rows, verbose);
        folded = (!verbose).then(|| report.folded().report);
    }
    let report = folded.as_ref().unwrap_or(report);
    write_warnings(&mut page, report);
    let mut numbers = 1..;
    for section in report.sections() {
        if let Some(heading) = section.heading {
            page.heading(&format!("── {heading} ──"));
        }
        for (index, number) in section.stories.iter().zip(&mut numbers) {
            story::write(&mut page, report, &report.stories[*index], number, verbose);
        }
    }
    for notice in &report.notices {
        write_notice(&mut page, notice);
    }
    write_outputs(&mut page, &report.outputs, verbose);
    let is_shown = |drift: &&Drift| drift.matters || (verbose && drift.is_real());
    let shown: Vec<&Drift> = report.drift.iter().filter(is_shown).collect();
    write_drift(&mut page, &shown, verbose);
    write_footer(&mut page, report);
    page.text
}

/// The terminal's width, but no more than is good to read.
pub fn width() -> usize {
    let columns = std::env::var("COLUMNS").unwrap_or_default();
    let terminal = || terminal_size_of(std::io::stdout()).map(|(Width(width), _)| width.into());
    let width: Option<usize> = columns.parse().ok().or_else(terminal);
    width.unwrap_or(100).clamp(40, 120)
}

fn write_verdict(page: &mut Page, report: &Report) {
    let verdict = &report.verdict;
    let caveat = if verdict.complete { "" } else { ", INCOMPLETE" };
    let label = format!("{}{caveat}  ", verdict.severity.name().to_uppercase());
    let style = severity_style(verdict.severity);
    page.labelled(0, (style, &label), &[(BOLD, &verdict.headline)]);
    page.line(0, &[(PLAIN, &format!("Plan: {}.", report.summary.line()))]);
}

fn write_warnings(page: &mut Page, report: &Report) {
    for warning in report.warnings.iter().chain(&report.shortening()) {
        page.labelled(0, (YELLOW.bold(), "Warning: "), &[(PLAIN, warning)]);
    }
}

fn write_notice(page: &mut Page, notice: &Notice) {
    let mut heading = notice.kind.phrase();
    if let Some(address) = &notice.address {
        heading += &format!(": {address}");
    }
    page.heading(&(heading + &in_unit(&notice.unit)));
    for line in textwrap::wrap(&notice.message, page.width - INDENT) {
        page.line(INDENT, &[(PLAIN, &line)]);
    }
    story::write_advice(page, notice);
}

fn write_outputs(page: &mut Page, outputs: &[Output], verbose: bool) {
    if !outputs.is_empty() {
        page.heading("Outputs");
    }
    for output in outputs {
        if let Some(unit) = &output.unit {
            page.line(INDENT, &[(DIM, unit)]);
        }
        if !output.action.is_familiar() {
            let remark = format!("  {}", output.action.label());
            page.line(INDENT, &[(PLAIN, &output.name), (DIM, &remark)]);
        }
        diff::write(page, INDENT, &output.diff, verbose);
    }
}

fn write_drift(page: &mut Page, shown: &[&Drift], verbose: bool) {
    if !shown.is_empty() {
        page.heading("Changed outside Terraform");
    }
    for drift in shown {
        let remark = match &drift.action {
            Action::Delete => "  deleted".to_owned(),
            Action::Unfamiliar(_) => format!("  {}", drift.action.label()),
            _ => String::new(),
        };
        let remarks = remark + &in_unit(&drift.unit);
        page.line(INDENT, &[(PLAIN, &drift.address), (DIM, &remarks)]);
        diff::write(page, INDENT + 2, &drift.diff, verbose);
    }
}

fn write_footer(page: &mut Page, report: &Report) {
    page.blank();
    page.paragraph(0, &[(DIM, &report.provenance())]);
    if let Some(hint) = report.rule_hint() {
        page.paragraph(0, &[(DIM, hint)]);
    }
}
