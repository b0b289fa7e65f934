//! The rows of a diff, for a terminal.

use anstyle::Style;
use textwrap::core::display_width;
use whyplan_report::kinds::Edit;
use whyplan_report::model::{DiffRow, Shown};
use whyplan_report::prose::count;

use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};

/// Rows of one change that are shown without `--verbose`.
const MOST_ROWS: usize = 12;

pub fn write(page: &mut Page, indent: usize, rows: &[DiffRow], verbose: bool) {
    let shown: Vec<&DiffRow> = rows
        .iter()
        .filter(|row| verbose || !row.minor)
        .take(if verbose { usize::MAX } else { MOST_ROWS })
        .collect();
    shown.iter().for_each(|row| write_row(page, indent, row));
    if shown.len() < rows.len() {
        page.line(
            indent + 2,
            [(
                DIM,
                format!(
                    "({} folded)",
                    count(rows.len() - shown.len(), "more attribute")
                )
                .as_str(),
            )],
        );
    }
}

fn colour(edit: Edit) -> Style {
    match edit {
        Edit::Add => GREEN,
        Edit::Remove => RED,
        Edit::Change => YELLOW,
        Edit::Keep | Edit::Skip => DIM,
    }
}

fn pieces(value: &Shown, style: Style) -> Vec<(Style, &str)> {
    let style = if value.placeholder { DIM } else { style };
    value
        .pieces()
        .into_iter()
        .map(|(text, changed)| {
            (
                if changed {
                    style.bold().underline()
                } else {
                    style
                },
                text,
            )
        })
        .collect()
}

fn write_row(page: &mut Page, indent: usize, row: &DiffRow) {
    let mut remarks: Vec<String> = row.note.iter().cloned().collect();
    remarks.extend(
        (!row.decoded.is_empty()).then(|| format!("decoded from {}", row.decoded.join(", "))),
    );
    let remarks = if remarks.is_empty() {
        String::new()
    } else {
        format!("  # {}", remarks.join("; "))
    };
    let tail = [
        (
            RED.bold(),
            if row.forces {
                "  # forces replacement"
            } else {
                ""
            },
        ),
        (DIM, remarks.as_str()),
    ];
    let mut line = vec![
        (colour(row.edit), row.edit.label()),
        (PLAIN, " "),
        (if row.forces { BOLD } else { PLAIN }, row.path.as_str()),
    ];

    let sides: Vec<(Edit, &Shown)> = [(Edit::Remove, &row.before), (Edit::Add, &row.after)]
        .into_iter()
        .filter_map(|(edit, side)| Some((edit, side.as_ref()?)))
        .collect();
    let length: usize = sides
        .iter()
        .map(|(_, side)| display_width(&side.text) + 4)
        .sum();
    let fits = sides.iter().all(|(_, side)| !side.text.contains('\n'))
        && indent + 2 + display_width(&row.path) + length <= page.width;
    for (position, (edit, side)) in sides.iter().enumerate().filter(|_| fits) {
        line.push((DIM, if position == 0 { " = " } else { " -> " }));
        line.extend(pieces(side, colour(*edit)));
    }
    page.line(indent, line.into_iter().chain(tail));

    let mut signed = |edit: Edit, parts: Vec<(Style, &str)>| {
        page.line(
            indent + 4,
            [(colour(edit), edit.label()), (PLAIN, " ")]
                .into_iter()
                .chain(parts),
        )
    };
    for (edit, side) in sides.into_iter().filter(|_| !fits) {
        if side.text.contains('\n') {
            side.text
                .lines()
                .for_each(|text| signed(edit, vec![(colour(edit), text)]));
        } else {
            signed(edit, pieces(side, colour(edit)));
        }
    }
    row.lines
        .iter()
        .for_each(|it| signed(it.edit, pieces(&it.line, colour(it.edit))));
}
