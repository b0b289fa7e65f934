//! Takes the values out of a finished report, for sharing where even those must not go.
//!
//! Only text is left to go by, so this is an allow-list: what does not read as an address, a
//! schema's attribute or one of our own words goes.

mod code;
mod names;
mod paths;
mod sentences;

use self::names::{Attributes, Names};
pub use self::paths::{GONE, schema_part, split_key, without_keys};
use crate::model::{Change, DiffRow, Report};

impl Report {
    /// Keeps addresses, attribute names, causes and risks.
    #[doc(hidden)]
    pub fn without_values(mut self) -> Self {
        let names = Names::of(&self);
        let is_shortened = (self.left_out.as_ref()).is_some_and(|cut| cut.minor || cut.diffs > 0);
        let attributes_of = |change| Attributes::of(change, is_shortened);
        let attributes: Vec<Attributes> = self.changes.iter().map(attributes_of).collect();
        let none = Attributes::default();
        for story in &mut self.stories {
            let lead = story.changes.first().and_then(|lead| attributes.get(*lead));
            sentences::clear(&mut story.title, &names, lead.unwrap_or(&none));
        }
        sentences::clear(&mut self.verdict.headline, &names, &none);
        for verdict in self.inputs.iter_mut().flat_map(|input| &mut input.verdict) {
            sentences::clear(&mut verdict.headline, &names, &none);
        }
        for warning in &mut self.warnings {
            sentences::clear(warning, &names, &none);
        }
        for (change, attributes) in self.changes.iter_mut().zip(&attributes) {
            clear_change(change, &names, attributes);
        }
        for output in &mut self.outputs {
            clear_rows(&mut output.diff, |row| without_keys("", &row.path));
        }
        for drift in &mut self.drift {
            clear_rows(&mut drift.diff, attribute_of);
        }
        for notice in &mut self.notices {
            notice.message = GONE.into();
            notice.explanation = None;
            notice.fixes.clear();
        }
        self.left_out.get_or_insert_default().values = true;
        self
    }
}

fn clear_change(change: &mut Change, names: &Names, attributes: &Attributes) {
    let clear = |sentence: &mut String| sentences::clear(sentence, names, attributes);
    let cause = &mut change.cause;
    clear(&mut cause.explanation);
    cause.evidence.iter_mut().for_each(clear);
    let lists = [
        &mut change.forced_by,
        &mut change.not_judged,
        &mut change.cannot_tell,
    ];
    for path in cause
        .attribute
        .iter_mut()
        .chain(lists.into_iter().flatten())
    {
        *path = schema_part(path);
    }
    change.forced_by.dedup();
    if let Some(trace) = &mut change.trace {
        trace.lines.clear();
        trace.note.iter_mut().for_each(clear);
    }
    change.since_note.iter_mut().for_each(clear);
    for risk in &mut change.risks {
        clear(&mut risk.explanation);
    }
    for note in &mut change.versions {
        // The first release wrote a counter's numbers as plain words.
        for number in [note.from.take(), note.to.take()].into_iter().flatten() {
            sentences::remove_number(&mut note.explanation, &number);
        }
        clear(&mut note.explanation);
        note.attribute = schema_part(&note.attribute);
    }
    for fix in &mut change.fixes {
        clear(&mut fix.title);
        clear(&mut fix.cost);
        fix.code = code::cleared(fix, names, attributes);
    }
    clear_rows(&mut change.diff, attribute_of);
}

/// A row does not say where in its path a document starts.
fn attribute_of(row: &DiffRow) -> String {
    if row.decoded.is_empty() {
        return schema_part(&row.path);
    }
    let (name, rest) = paths::split_name(&row.path);
    without_keys(name, rest)
}

fn clear_rows(rows: &mut Vec<DiffRow>, path: fn(&DiffRow) -> String) {
    rows.retain(|row| !row.minor);
    for row in rows.iter_mut() {
        row.path = path(row);
        row.decoded.clear();
        row.lines.clear();
        for side in [&mut row.before, &mut row.after] {
            side.take_if(|shown| !shown.placeholder);
        }
    }
    rows.dedup();
}
