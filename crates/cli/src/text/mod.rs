//! The report for a terminal: the verdict, then the stories, worst first.

mod diff;
mod page;

use anstyle::Style;
use whyplan_report::digest::{Digest, Shared};
use whyplan_report::kinds::{Action, Severity};
use whyplan_report::model::{Change, Report, Story};
use whyplan_report::prose::{code, count};

use self::page::{BOLD, CYAN, DIM, GREEN, MAGENTA, PLAIN, Page, RED, YELLOW};

/// Changes of one story that are shown without `--verbose`.
const MOST_CHANGES: usize = 8;
/// Where a story's sentences start.
const MARGIN: usize = 11;

/// The terminal's width, but no more than is good to read.
pub fn width() -> usize {
    let columns = std::env::var("COLUMNS")
        .ok()
        .and_then(|text| text.parse().ok());
    let terminal = || {
        terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0))
    };
    columns.or_else(terminal).unwrap_or(100).clamp(40, 120)
}

/// The text has colour codes, which the output stream drops where they are not wanted.
pub fn render(report: &Report, width: usize, verbose: bool) -> String {
    let mut page = Page {
        text: String::new(),
        width,
    };
    let verdict = &report.verdict;
    let label = format!(
        "{}{}  ",
        verdict.severity.name().to_uppercase(),
        if verdict.complete { "" } else { ", INCOMPLETE" }
    );
    page.paragraph(
        0,
        (severity_style(verdict.severity), &label),
        BOLD,
        &verdict.headline,
    );
    page.line(
        0,
        [(PLAIN, format!("Plan: {}.", report.summary.line()).as_str())],
    );
    for warning in report.warnings.iter().chain(&report.shortening()) {
        page.paragraph(0, (YELLOW.bold(), "Warning: "), PLAIN, warning);
    }
    for (position, story) in report.stories.iter().enumerate() {
        write_story(&mut page, report, position + 1, story, verbose);
    }
    write_rest(&mut page, report, verbose);
    page.text
}

/// Sentences as wrapped paragraphs, with a blank line between them.
pub fn paragraphs(sentences: &[String], width: usize) -> String {
    let wrapped = sentences.iter().map(|sentence| {
        let mut page = Page {
            text: String::new(),
            width,
        };
        page.paragraph(0, (PLAIN, ""), PLAIN, sentence);
        page.text
    });
    wrapped.collect::<Vec<_>>().join("\n")
}

fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Critical | Severity::High => RED.bold(),
        Severity::Medium => YELLOW.bold(),
        Severity::Low => CYAN.bold(),
        Severity::None => GREEN.bold(),
    }
}

fn in_unit(unit: &Option<String>) -> String {
    unit.as_ref()
        .map(|unit| format!(" (in {})", code(unit)))
        .unwrap_or_default()
}

fn write_story(page: &mut Page, report: &Report, number: usize, story: &Story, verbose: bool) {
    page.blank();
    let label = format!("{number}. {}  ", story.severity.name().to_uppercase());
    page.paragraph(
        0,
        (severity_style(story.severity), &label),
        BOLD,
        &format!("{}{}", story.title, in_unit(&story.unit)),
    );
    let is_all_there_is = report.stories.len() == 1;
    let Some(digest) = report
        .digest(story)
        .filter(|_| verbose || !story.noise || is_all_there_is)
    else {
        return;
    };
    write_findings(page, story, &digest, verbose);

    page.blank();
    let most = if verbose { usize::MAX } else { MOST_CHANGES };
    for change in story
        .changes
        .iter()
        .take(most)
        .map(|index| &report.changes[*index])
    {
        write_change(page, change, &digest, verbose);
    }
    if story.changes.len() > most {
        page.line(
            3,
            [(
                DIM,
                format!(
                    "and {}; --verbose shows all",
                    count(story.changes.len() - most, "more change")
                )
                .as_str(),
            )],
        );
    }
}

fn write_findings(page: &mut Page, story: &Story, digest: &Digest<'_>, verbose: bool) {
    let row = |page: &mut Page, label: &str, style: Style, sentence: &str| {
        page.paragraph(3, (style, &format!("{label:<8}")), PLAIN, sentence)
    };
    fn about<T>(story: &Story, shared: &Shared<'_, T>) -> String {
        let others = if shared.others > 0 {
            format!(" and {} like it", shared.others)
        } else {
            String::new()
        };
        if story.changes.len() > 1 {
            format!(" in {}{others}", code(shared.change.label()))
        } else {
            String::new()
        }
    }
    let cause = &digest.lead.cause;
    row(
        page,
        "Why",
        BOLD,
        &format!(
            "{} ({}): {}",
            cause.kind.label(),
            cause.confidence.label(),
            cause.explanation
        ),
    );
    for evidence in cause.evidence.iter().filter(|_| verbose) {
        page.paragraph(MARGIN, (DIM, "- "), DIM, evidence);
    }
    for shared in &digest.risks {
        let risk = shared.finding;
        let sentence = format!(
            "{} ({}){}: {}",
            risk.kind.label(),
            risk.confidence.label(),
            about(story, shared),
            risk.explanation
        );
        row(page, "Risk", severity_style(risk.severity), &sentence);
        risk.accepted
            .iter()
            .for_each(|reason| row(page, "", PLAIN, &format!("Accepted: {}", code(reason))));
    }
    digest
        .lead
        .accepted
        .iter()
        .for_each(|reason| row(page, "", PLAIN, &format!("Accepted: {}", code(reason))));
    for shared in &digest.versions {
        row(
            page,
            "Version",
            MAGENTA.bold(),
            &format!(
                "{}{}: {}",
                shared.finding.kind.label(),
                about(story, shared),
                shared.finding.explanation
            ),
        );
    }
    for shared in &digest.fixes {
        let fix = shared.finding;
        let others = if shared.others > 0 {
            format!(" The same goes for {} like it.", shared.others)
        } else {
            String::new()
        };
        row(
            page,
            "Fix",
            GREEN.bold(),
            &format!("{}. {}{others}", fix.title, fix.cost),
        );
        fix.code
            .lines()
            .for_each(|line| page.line(MARGIN + 2, [(GREEN, line)]));
        fix.source
            .iter()
            .for_each(|source| page.line(MARGIN, [(DIM, source.as_str())]));
    }
}

fn write_change(page: &mut Page, change: &Change, digest: &Digest<'_>, verbose: bool) {
    let style = match change.action {
        Action::Create => GREEN,
        Action::Update => YELLOW,
        Action::Replace | Action::Delete | Action::Unknown => RED,
        Action::Read | Action::Forget | Action::NoOp => CYAN,
    };
    let mut remarks = vec![change.action_label().to_owned()];
    remarks.extend(change.order.map(|order| order.label().to_owned()));
    remarks.extend(
        change
            .moved_from
            .as_ref()
            .map(|old| format!("moved from {old}")),
    );
    remarks.extend((change.imported && change.action != Action::NoOp).then(|| "imported".into()));
    remarks.extend(
        change
            .unknown_type
            .then(|| "risks of this type not known".into()),
    );
    let sign = format!("{:>3} ", change.action.sign(change.order));
    page.line(
        3,
        [
            (style.bold(), sign.as_str()),
            (BOLD, &change.label()),
            (DIM, &format!("  {}", remarks.join(", "))),
        ],
    );
    let is_lead = std::ptr::eq(change, digest.lead);
    if !is_lead && (verbose || change.cause.follows.is_some() || change.action == Action::Read) {
        page.paragraph(7, (PLAIN, ""), DIM, &change.cause.explanation);
    }
    if verbose
        || matches!(
            change.action,
            Action::Update | Action::Replace | Action::Unknown
        )
    {
        diff::write(page, 7, &change.diff, verbose);
    }
}

fn write_rest(page: &mut Page, report: &Report, verbose: bool) {
    let heading = |page: &mut Page, text: &str| {
        page.blank();
        page.line(0, [(BOLD, text)]);
    };
    for notice in &report.notices {
        let address = notice
            .address
            .as_ref()
            .map(|address| format!(": {address}"))
            .unwrap_or_default();
        heading(
            page,
            &format!("{}{address}{}", notice.kind.label(), in_unit(&notice.unit)),
        );
        textwrap::wrap(&notice.message, page.width - 3)
            .iter()
            .for_each(|line| page.line(3, [(PLAIN, line.as_ref())]));
    }
    if !report.outputs.is_empty() {
        heading(page, "Outputs");
    }
    for output in &report.outputs {
        output
            .unit
            .iter()
            .for_each(|unit| page.line(3, [(DIM, unit.as_str())]));
        diff::write(page, 3, &output.diff, verbose);
    }
    let (shown, folded): (Vec<_>, Vec<_>) = report.drift.iter().partition(|drift| {
        drift.matters || (verbose && (drift.action == Action::Delete || !drift.diff.is_empty()))
    });
    if !shown.is_empty() {
        heading(page, "Changed outside Terraform");
    }
    for drift in shown {
        page.line(
            3,
            [
                (PLAIN, drift.address.as_str()),
                (
                    DIM,
                    if drift.action == Action::Delete {
                        "  deleted"
                    } else {
                        ""
                    },
                ),
                (DIM, &in_unit(&drift.unit)),
            ],
        );
        diff::write(page, 5, &drift.diff, verbose);
    }
    page.blank();
    if !folded.is_empty() {
        page.paragraph(
            0,
            (PLAIN, ""),
            DIM,
            &format!(
                "The refresh found {} changed in ways that do not bear on this plan.",
                count(folded.len(), "object")
            ),
        );
    }
    page.paragraph(0, (PLAIN, ""), DIM, &report.provenance());
}
