//! Visits every piece of free text in a report. Each record is taken apart in full, so that a new
//! field does not compile until it is either visited or set aside here.

use crate::model::{
    Cause, Change, DiffLine, DiffRow, Drift, Fix, Notice, Output, PlanInput, Provider, Report,
    Risk, Shown, Story, Verdict, VersionNote,
};

type Visit<'a> = &'a mut dyn FnMut(&mut String);

impl Report {
    #[doc(hidden)]
    pub fn for_each_text(&mut self, visit: Visit<'_>) {
        self.texts(visit);
    }
}

trait Texts {
    fn texts(&mut self, visit: Visit<'_>);
}

impl Texts for String {
    fn texts(&mut self, visit: Visit<'_>) {
        visit(self);
    }
}

impl<T: Texts> Texts for Vec<T> {
    fn texts(&mut self, visit: Visit<'_>) {
        self.iter_mut().for_each(|item| item.texts(visit));
    }
}

impl<T: Texts> Texts for Option<T> {
    fn texts(&mut self, visit: Visit<'_>) {
        self.iter_mut().for_each(|item| item.texts(visit));
    }
}

/// The fields after the semicolon hold numbers, flags and the report's own vocabulary.
macro_rules! texts {
    ($($record:ident { $($text:ident),+ ; $($other:ident),* })+) => {$(
        impl Texts for $record {
            fn texts(&mut self, visit: Visit<'_>) {
                let Self { $($text,)+ $($other: _,)* } = self;
                $($text.texts(visit);)+
            }
        }
    )+};
}

texts! {
    Report {
        verdict, warnings, inputs, stories, changes, outputs, drift, notices;
        schema, summary, left_out, is_reopened
    }
    Verdict { headline; severity, complete, accepted }
    PlanInput { unit, tool_version, providers, hints; form }
    Provider { name, version, constraint; }
    Story { unit, root, title; severity, changes, noise }
    Change {
        unit, address, deposed, resource_type, module, moved_from, accepted, forced_by, cause, risks,
        versions, fixes, diff;
        action, order, imported, severity, unknown_type
    }
    Cause { root, explanation, attribute, follows, evidence; rule, kind, confidence }
    Risk { explanation, accepted; rule, kind, confidence, severity }
    VersionNote { attribute, from, to, explanation; rule, kind, recurs }
    Fix { title, code, cost, source; language }
    DiffRow { path, decoded, before, after, lines, note; edit, forces, minor, cause }
    Shown { text; placeholder, changed }
    DiffLine { line; edit }
    Output { unit, name, diff; action }
    Drift { unit, address, diff; action, matters }
    Notice { unit, address, message; kind }
}
