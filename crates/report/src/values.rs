//! A report with no values, for sharing where even those must not go.

use crate::model::{Change, DiffRow, Fix, Report};
use crate::prose::{Span, code, spans};

const GONE: &str = "…";

impl Report {
    /// Keeps addresses, attribute names, causes and risks.
    #[doc(hidden)]
    pub fn without_values(mut self) -> Self {
        self.changes.iter_mut().for_each(clear_change);
        for story in &mut self.stories {
            clear_sentence(&mut story.title);
        }
        for output in &mut self.outputs {
            clear_rows(&mut output.diff);
        }
        for drift in &mut self.drift {
            clear_rows(&mut drift.diff);
        }
        for notice in &mut self.notices {
            notice.message = GONE.into();
        }
        self.left_out.get_or_insert_default().values = true;
        self
    }
}

fn clear_change(change: &mut Change) {
    let cause = &mut change.cause;
    clear_sentence(&mut cause.explanation);
    cause.evidence.iter_mut().for_each(clear_sentence);
    cause.attribute.iter_mut().for_each(clear_path);
    for risk in &mut change.risks {
        clear_sentence(&mut risk.explanation);
    }
    for note in &mut change.versions {
        (note.from, note.to) = (None, None);
        clear_sentence(&mut note.explanation);
        clear_path(&mut note.attribute);
    }
    change.fixes.iter_mut().for_each(clear_fix);
    clear_rows(&mut change.diff);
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

/// A list element goes by its name, as in `env[name="A"]`, and that is a value. The path ends
/// there.
fn clear_path(path: &mut String) {
    let named = path.match_indices('[').find(|(at, _)| {
        path[at + 1..]
            .trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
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
    // There is no telling where such code has its values.
    if !fix.language.is_familiar() {
        fix.code = GONE.into();
        return;
    }
    if fix.code.contains("required_providers {") {
        return;
    }
    let lines: Vec<String> = fix.code.lines().map(line_without_value).collect();
    fix.code = lines.join("\n");
}

fn line_without_value(line: &str) -> String {
    let Some((name, value)) = line.split_once(" = ") else {
        return line.to_owned();
    };
    let holds_names = matches!(name.trim(), "from" | "to" | "ignore_changes");
    if holds_names || matches!(value, "true" | "false" | "null" | "[]") {
        return line.to_owned();
    }
    format!("{name} = \"{GONE}\"")
}
