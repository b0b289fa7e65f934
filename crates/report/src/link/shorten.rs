//! Smaller copies of a report. Each says what it left out, and keeps the verdict and the totals.

use crate::model::{LeftOut, Report, Story};

/// A copy with no minor rows, and no drift that is beside the point.
pub fn without_minor(report: &Report) -> Report {
    let mut short = report.clone();
    short
        .changes
        .iter_mut()
        .for_each(|change| change.diff.retain(|row| !row.minor));
    short.drift.retain(|drift| drift.matters);
    left_out(&mut short).minor = true;
    short
}

/// A copy in which only the `kept` most severe changes have their diff. With none kept, drift and outputs lose theirs too.
pub fn with_diffs(report: &Report, kept: usize) -> Report {
    let mut short = report.clone();
    let mut order: Vec<usize> = report
        .stories
        .iter()
        .flat_map(|story| &story.changes)
        .copied()
        .collect();
    order.sort_by_key(|index| std::cmp::Reverse(report.changes[*index].severity));
    let mut dropped = 0;
    let mut drop_rows =
        |rows: &mut Vec<_>| dropped += usize::from(!std::mem::take(rows).is_empty());
    order
        .into_iter()
        .skip(kept)
        .for_each(|index| drop_rows(&mut short.changes[index].diff));
    if kept == 0 {
        short
            .drift
            .iter_mut()
            .map(|it| &mut it.diff)
            .chain(short.outputs.iter_mut().map(|it| &mut it.diff))
            .for_each(drop_rows);
    }
    left_out(&mut short).diffs += dropped;
    short
}

/// A report of one story, with at most `most` of its changes: its start, `needed`, and then the worst.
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
            std::cmp::Reverse(report.changes[index].severity),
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
    (
        short,
        needed.and_then(|needed| kept.iter().position(|index| *index == needed)),
    )
}

fn left_out(report: &mut Report) -> &mut LeftOut {
    report.left_out.get_or_insert_default()
}
