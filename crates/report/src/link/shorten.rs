//! Smaller copies of a report. Each says what it left out, and keeps the verdict and the totals.

use std::cmp::Reverse;

use crate::model::{DiffRow, LeftOut, Report, Story};

/// A copy with no minor rows, and no drift that is beside the point.
pub fn without_minor(report: &Report) -> Report {
    let mut short = report.clone();
    for change in &mut short.changes {
        change.diff.retain(|row| !row.minor);
    }
    short.drift.retain(|drift| drift.matters);
    left_out(&mut short).minor = true;
    short
}

/// A copy in which only the `kept` most severe changes have their diff. With none kept, drift and
/// outputs lose theirs too.
pub fn with_diffs(report: &Report, kept: usize) -> Report {
    let mut short = report.clone();
    let mut dropped = 0;
    let mut drop_rows = |rows: &mut Vec<DiffRow>| {
        dropped += usize::from(!rows.is_empty());
        rows.clear();
    };
    for index in report.worst_first().into_iter().skip(kept) {
        drop_rows(&mut short.changes[index].diff);
    }
    if kept == 0 {
        for drift in &mut short.drift {
            drop_rows(&mut drift.diff);
        }
        for output in &mut short.outputs {
            drop_rows(&mut output.diff);
        }
    }
    left_out(&mut short).diffs += dropped;
    short
}

/// A report of one story, with at most `most` of its changes: its start, `needed`, and then the
/// worst.
pub fn one_story(
    report: &Report,
    story: &Story,
    most: usize,
    needed: Option<usize>,
) -> (Report, Option<usize>) {
    let mut positions: Vec<usize> = (0..story.changes.len()).collect();
    positions.sort_by_key(|&position| {
        let index = story.changes[position];
        (
            Some(index) != needed,
            position > 0,
            Reverse(report.changes[index].severity),
        )
    });
    positions.truncate(most);
    positions.sort();
    let kept: Vec<usize> = positions
        .into_iter()
        .map(|position| story.changes[position])
        .collect();
    let mut short = Report {
        summary: report.summary.clone(),
        verdict: report.verdict.clone(),
        warnings: report.warnings.iter().take(3).cloned().collect(),
        inputs: report
            .inputs
            .iter()
            .filter(|input| input.unit == story.unit)
            .cloned()
            .collect(),
        stories: vec![Story {
            changes: (0..kept.len()).collect(),
            ..story.clone()
        }],
        changes: kept
            .iter()
            .map(|index| report.changes[*index].clone())
            .collect(),
        left_out: report.left_out.clone(),
        ..Report::empty()
    };
    let others =
        report.outputs.len() + report.drift.len() + report.notices.len() + report.warnings.len()
            - short.warnings.len();
    let left_out = left_out(&mut short);
    left_out.changes += report.changes.len() - kept.len();
    left_out.others += others;
    let position = kept.iter().position(|index| Some(*index) == needed);
    (short, position)
}

fn left_out(report: &mut Report) -> &mut LeftOut {
    report.left_out.get_or_insert_default()
}
