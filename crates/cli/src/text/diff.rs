//! The rows of a diff, for a terminal.

use anstyle::Style;
use textwrap::core::display_width;
use whyplan_report::kinds::Edit;
use whyplan_report::model::{DiffLine, DiffRow, Shown};
use whyplan_report::prose::count;

use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, Styled, YELLOW};

/// Rows of one change that are shown without `--verbose`.
const MOST_ROWS: usize = 12;
const ARROW: &str = " -> ";

pub fn write(page: &mut Page, indent: usize, rows: &[DiffRow], verbose: bool) {
    let mut shown: Vec<&DiffRow> = rows.iter().collect();
    if !verbose {
        shown.retain(|row| !row.minor);
        shown.truncate(MOST_ROWS);
    }
    for row in &shown {
        write_row(page, indent, row);
    }
    if shown.len() < rows.len() {
        let folded = count(rows.len() - shown.len(), "more attribute");
        page.line(indent + 2, &[(DIM, &format!("({folded} folded)"))]);
    }
}

fn write_row(page: &mut Page, indent: usize, row: &DiffRow) {
    let sides = row.sides();
    let is_inline = fits_one_line(page, indent + 2 + display_width(&row.path), &sides);
    let mut line = vec![
        (colour(&row.edit), row.edit.label()),
        (PLAIN, " "),
        (if row.forces { BOLD } else { PLAIN }, row.path.as_str()),
    ];
    if is_inline {
        for (separator, (edit, value)) in [" = ", ARROW].into_iter().zip(&sides) {
            line.push((DIM, separator));
            line.extend(pieces(value, edit));
        }
    }
    if row.forces {
        line.push((RED.bold(), "  # forces replacement"));
    }
    let remarks: Vec<String> = row.note.iter().cloned().chain(row.remarks()).collect();
    let comment = format!("  # {}", remarks.join("; "));
    if !remarks.is_empty() {
        line.push((DIM, &comment));
    }
    page.line(indent, &line);

    if !is_inline {
        for (edit, value) in &sides {
            write_value(page, indent + 4, edit, value);
        }
    }
    write_lines(page, indent + 4, &row.lines);
}

pub fn write_lines(page: &mut Page, indent: usize, lines: &[DiffLine]) {
    for line in lines {
        write_signed(page, indent, &line.edit, &pieces(&line.line, &line.edit));
    }
}

fn fits_one_line(page: &Page, mut column: usize, sides: &[(Edit, &Shown)]) -> bool {
    for (_, value) in sides {
        if value.text.contains('\n') {
            return false;
        }
        column += ARROW.len() + display_width(&value.text);
    }
    column <= page.width
}

fn write_value(page: &mut Page, indent: usize, edit: &Edit, value: &Shown) {
    if !value.text.contains('\n') {
        return write_signed(page, indent, edit, &pieces(value, edit));
    }
    for line in value.text.lines() {
        write_signed(page, indent, edit, &[(colour(edit), line)]);
    }
}

fn write_signed(page: &mut Page, indent: usize, edit: &Edit, parts: &[Styled<'_>]) {
    let sign = [(colour(edit), edit.label()), (PLAIN, " ")];
    page.line(indent, &[&sign, parts].concat());
}

/// The value, with the words that differ from the other side set off.
fn pieces<'a>(value: &'a Shown, edit: &Edit) -> Vec<Styled<'a>> {
    let style = if value.placeholder { DIM } else { colour(edit) };
    let styled = |(text, is_changed)| {
        if is_changed {
            return (style.bold().underline(), text);
        }
        (style, text)
    };
    value.pieces().into_iter().map(styled).collect()
}

fn colour(edit: &Edit) -> Style {
    match edit {
        Edit::Add => GREEN,
        Edit::Remove => RED,
        Edit::Change | Edit::Unfamiliar(_) => YELLOW,
        Edit::Keep | Edit::Skip => DIM,
    }
}
