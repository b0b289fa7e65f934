//! One story: its title, what was found, and its changes.

use anstyle::Style;
use whyplan_report::digest::{Digest, Shared};
use whyplan_report::kinds::Action;
use whyplan_report::model::{Change, Fix, Notice, Report, Risk, Story, VersionNote};
use whyplan_report::prose::{code, count};

use super::diff;
use super::labels::{in_unit, rule_tag, severity_style};
use super::page::{BOLD, CYAN, DIM, GREEN, MAGENTA, PLAIN, Page, RED, Styled, YELLOW};

/// Changes of one story that are shown without `--verbose`.
const MOST_CHANGES: usize = 8;
/// Where a finding's label starts, and a change's sign.
const INDENT: usize = 3;
/// Where a finding's sentences start.
const MARGIN: usize = 11;
/// Where a change's address starts.
const CHANGE_MARGIN: usize = 7;

pub fn write(page: &mut Page, report: &Report, story: &Story, number: usize, verbose: bool) {
    let label = format!("{number}. {}  ", story.severity.name().to_uppercase());
    let title = format!("{}{}", story.title, in_unit(&story.unit));
    page.blank();
    page.labelled(
        0,
        (severity_style(story.severity), &label),
        &[(BOLD, &title)],
    );
    if story.noise && !verbose && report.stories.len() > 1 {
        return;
    }
    let Some(digest) = report.digest(story) else {
        return;
    };
    write_findings(page, story, &digest, verbose);

    page.blank();
    let most = if verbose { usize::MAX } else { MOST_CHANGES };
    for index in story.changes.iter().take(most) {
        write_change(page, &report.changes[*index], &digest, verbose);
    }
    if story.changes.len() > most {
        let more = count(story.changes.len() - most, "more change");
        page.line(
            INDENT,
            &[(DIM, &format!("and {more}; --verbose shows all"))],
        );
    }
}

fn write_findings(page: &mut Page, story: &Story, digest: &Digest<'_>, verbose: bool) {
    write_cause(page, digest.lead, verbose);
    write_edit(page, digest.lead);
    for risk in &digest.risks {
        write_risk(page, story, risk);
    }
    write_acceptance(page, &digest.lead.accepted);
    for note in &digest.versions {
        write_version(page, story, note);
    }
    for fix in &digest.fixes {
        write_fix(page, fix.finding, fix.same_goes());
    }
}

fn write_cause(page: &mut Page, change: &Change, verbose: bool) {
    let cause = &change.cause;
    let (kind, hedge) = (change.cause_phrase(), change.cause_hedge());
    let sentence = format!("{kind}{hedge}: {}", cause.explanation);
    write_row(page, (BOLD, "Why"), &sentence, &cause.rule);
    if verbose {
        for evidence in &cause.evidence {
            page.labelled(MARGIN, (DIM, "- "), &[(DIM, evidence)]);
        }
    }
}

fn write_edit(page: &mut Page, change: &Change) {
    if let Some((way, trace)) = change.way_from_edit().zip(change.trace.as_ref()) {
        write_row(page, (CYAN.bold(), "Edit"), &way, &None);
        diff::write_lines(page, MARGIN + 2, &trace.lines);
    }
}

fn write_risk(page: &mut Page, story: &Story, shared: &Shared<'_, Risk>) {
    let risk = shared.finding;
    let (kind, confidence) = (risk.kind.phrase(), risk.confidence.phrase());
    let place = shared.place(story);
    let sentence = format!("{kind} ({confidence}){place}: {}", risk.explanation);
    let label = (severity_style(risk.severity), "Risk");
    write_row(page, label, &sentence, &risk.rule);
    write_acceptance(page, &risk.accepted);
}

fn write_acceptance(page: &mut Page, reason: &Option<String>) {
    if let Some(reason) = reason {
        page.paragraph(MARGIN, &[(PLAIN, &format!("Accepted: {}", code(reason)))]);
    }
}

fn write_version(page: &mut Page, story: &Story, shared: &Shared<'_, VersionNote>) {
    let note = shared.finding;
    let place = shared.place(story);
    let sentence = format!("{}{place}: {}", note.kind.phrase(), note.explanation);
    write_row(page, (MAGENTA.bold(), "Version"), &sentence, &note.rule);
}

pub fn write_advice(page: &mut Page, notice: &Notice) {
    if let Some(explanation) = &notice.explanation {
        write_row(page, (BOLD, "Why"), explanation, &None);
    }
    for fix in &notice.fixes {
        write_fix(page, fix, None);
    }
}

fn write_fix(page: &mut Page, fix: &Fix, same_goes: Option<String>) {
    let mut sentences = fix.sentences();
    if let Some(same_goes) = same_goes {
        sentences += &format!(" {same_goes}");
    }
    write_row(page, (GREEN.bold(), "Fix"), &sentences, &None);
    for line in fix.code.lines() {
        page.line(MARGIN + 2, &[(GREEN, line)]);
    }
    if let Some(source) = &fix.source {
        page.line(MARGIN, &[(DIM, source)]);
    }
}

fn write_row(page: &mut Page, (style, label): Styled<'_>, sentence: &str, rule: &Option<String>) {
    let label = format!("{label:<width$}", width = MARGIN - INDENT);
    let sentences = [(PLAIN, sentence), (DIM, &rule_tag(rule))];
    page.labelled(INDENT, (style, &label), &sentences);
}

fn write_change(page: &mut Page, change: &Change, digest: &Digest<'_>, verbose: bool) {
    let sign = format!("{:>3} ", change.action.sign(change.order));
    page.line(
        INDENT,
        &[
            (action_style(&change.action).bold(), &sign),
            (BOLD, &change.label()),
            (DIM, &format!("  {}", remarks(change).join(", "))),
        ],
    );
    if !std::ptr::eq(change, digest.lead) {
        write_own_cause(page, change, verbose);
        if change.stands_apart_from(digest.lead) {
            let way = change
                .way_from_edit()
                .unwrap_or("Not from this edit.".into());
            page.paragraph(CHANGE_MARGIN, &[(DIM, &way)]);
        }
    }
    if let Some(caveat) = change.caveat() {
        page.paragraph(CHANGE_MARGIN, &[(DIM, &caveat)]);
    }
    let has_two_sides = matches!(
        change.action,
        Action::Update | Action::Replace | Action::Unknown | Action::Unfamiliar(_)
    );
    if verbose || has_two_sides {
        diff::write(page, CHANGE_MARGIN, &change.diff, verbose);
    }
}

/// The cause of a change that does not lead its story, where that adds something.
fn write_own_cause(page: &mut Page, change: &Change, verbose: bool) {
    let cause = &change.cause;
    let sentence = if !cause.kind.is_familiar() {
        format!("{}: {}", cause.kind.phrase(), cause.explanation)
    } else if verbose || cause.follows.is_some() || change.action == Action::Read {
        cause.explanation.clone()
    } else {
        return;
    };
    let sentences = [(DIM, sentence.as_str()), (DIM, &rule_tag(&cause.rule))];
    page.paragraph(CHANGE_MARGIN, &sentences);
}

fn remarks(change: &Change) -> Vec<String> {
    let mut remarks = vec![change.action_label().to_owned()];
    if let Some(order) = &change.order {
        remarks.push(order.label().to_owned());
    }
    if let Some(old) = &change.moved_from {
        remarks.push(format!("moved from {old}"));
    }
    if change.imported && change.action != Action::NoOp {
        remarks.push("imported".into());
    }
    if change.unknown_type {
        remarks.push("risks of this type not known".into());
    }
    remarks.extend(change.history_labels().map(str::to_lowercase));
    remarks
}

fn action_style(action: &Action) -> Style {
    match action {
        Action::Create => GREEN,
        Action::Update => YELLOW,
        Action::Replace | Action::Delete | Action::Unknown | Action::Unfamiliar(_) => RED,
        Action::Read | Action::Forget | Action::NoOp => CYAN,
    }
}
