//! A report with no values, for sharing where even those must not go.

use crate::model::{DiffRow, Fix, Report};
use crate::prose::{Span, code, spans};

const GONE: &str = "…";

impl Report {
    /// Keeps addresses, attribute names, causes and risks.
    #[doc(hidden)]
    pub fn without_values(mut self) -> Self {
        for change in &mut self.changes {
            let cause = &mut change.cause;
            let risks = change.risks.iter_mut().map(|risk| &mut risk.explanation);
            cause
                .evidence
                .iter_mut()
                .chain([&mut cause.explanation])
                .chain(risks)
                .for_each(clear_sentence);
            cause.attribute.iter_mut().for_each(clear_path);
            for note in &mut change.versions {
                (note.from, note.to) = (None, None);
                clear_sentence(&mut note.explanation);
                clear_path(&mut note.attribute);
            }
            change.fixes.iter_mut().for_each(clear_fix);
            clear_rows(&mut change.diff);
        }
        self.stories
            .iter_mut()
            .for_each(|story| clear_sentence(&mut story.title));
        self.outputs
            .iter_mut()
            .map(|it| &mut it.diff)
            .chain(self.drift.iter_mut().map(|it| &mut it.diff))
            .for_each(clear_rows);
        self.notices
            .iter_mut()
            .for_each(|notice| notice.message = GONE.into());
        self.left_out.get_or_insert_default().values = true;
        self
    }
}

/// A sentence writes a value as an HCL literal, which no name or address looks like.
fn clear_sentence(sentence: &mut String) {
    let is_value = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_digit() || "\"-".contains(first))
            || matches!(text, "true" | "false")
    };
    let part = |span| match span {
        Span::Words(words) => words.to_owned(),
        Span::Code(text) if is_value(text) => code(GONE),
        Span::Code(text) => {
            let mut path = text.to_owned();
            clear_path(&mut path);
            code(path)
        }
    };
    *sentence = spans(sentence).into_iter().map(part).collect();
}

/// A list element goes by its name, as in `env[name="A"]`, and that is a value. The path ends there.
fn clear_path(path: &mut String) {
    let named = path.match_indices('[').find(|(at, _)| {
        path[at + 1..]
            .trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '_')
            .starts_with("=\"")
    });
    if let Some((at, _)) = named {
        path.replace_range(at.., &format!("[{GONE}]"));
    }
}

fn clear_rows(rows: &mut Vec<DiffRow>) {
    rows.retain(|row| !row.minor);
    for row in rows {
        clear_path(&mut row.path);
        row.lines.clear();
        for side in [&mut row.before, &mut row.after] {
            side.take_if(|shown| !shown.placeholder);
        }
    }
}

fn clear_fix(fix: &mut Fix) {
    clear_sentence(&mut fix.title);
    clear_sentence(&mut fix.cost);
    if fix.code.contains("required_providers {") {
        return;
    }
    let line = |line: &str| match line.split_once(" = ") {
        Some((name, value))
            if !matches!(name.trim(), "from" | "to" | "ignore_changes")
                && !matches!(value, "true" | "false" | "null" | "[]") =>
        {
            format!("{name} = \"{GONE}\"")
        }
        _ => line.to_owned(),
    };
    fix.code = fix.code.lines().map(line).collect::<Vec<_>>().join("\n");
}
