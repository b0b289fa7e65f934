//! Finds the changed lines that make a term differ from what it was.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use whyplan_plan::{Address, Path, inserted};

use super::reach::{Lead, LeadKind};
use super::term::{Form, Label, Term};

/// Bounds the work on one attribute, whatever the sources look like.
const MOST_STEPS: usize = 5000;
const MOST_LEADS: usize = 200;

/// The likeliest first.
pub fn leads(old: &Term, new: &Term) -> Vec<Lead> {
    // A line that was only realigned may still have moved, and so be all there is.
    for takes_cosmetic in [false, true] {
        let mut search = Search {
            takes_cosmetic,
            is_secret: old.taint.is_secret || new.taint.is_secret,
            ..Search::default()
        };
        search.compare(old, new);
        if !search.leads.is_empty() {
            return search.leads;
        }
    }
    Vec::new()
}

/// The attributes of resources and data sources that a term takes.
pub fn objects(term: &Term) -> Vec<Rc<(Address, Path)>> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![term], FxHashSet::default());
    while let Some(term) = pending.pop()
        && seen.len() < MOST_STEPS
    {
        if !term.taint.has_objects || !seen.insert(term.identity()) {
            continue;
        }
        match &term.form {
            _ if term.passes_on => pending.push(&term.inputs[0]),
            Form::Object(object) => {
                found.push(object.clone());
                pending.extend(&term.inputs);
            }
            _ => pending.extend(term.sources()),
        }
    }
    found
}

#[derive(Default)]
struct Search {
    takes_cosmetic: bool,
    is_secret: bool,
    leads: Vec<Lead>,
    /// The references that lead here, from the attribute on.
    way: Vec<Rc<str>>,
    is_loose: bool,
    seen: FxHashSet<[usize; 2]>,
}

impl Search {
    fn compare(&mut self, old: &Term, new: &Term) {
        if old.digest == new.digest || !self.visits(old, new) {
            return;
        }
        let found_so_far = self.leads.len();
        let is_alike = old.label == new.label && old.inputs.len() == new.inputs.len();
        if is_alike {
            self.within(new, |search| search.compare_insides(old, new));
        }
        let steps: [&dyn Fn(&mut Self); 4] = [
            &|search| {
                [new, old]
                    .into_iter()
                    .for_each(|term| search.take_lines(term))
            },
            &|search| search.compare_forms(old, new),
            &|search| search.take_all(new),
            &|search| search.take_all(old),
        ];
        for step in steps {
            if self.leads.len() == found_so_far {
                step(self);
            }
        }
    }

    fn compare_insides(&mut self, old: &Term, new: &Term) {
        if old.inputs.is_empty() {
            return self.compare_forms(old, new);
        }
        for (old, new) in old.inputs.iter().zip(&new.inputs) {
            self.compare(old, new);
        }
    }

    fn compare_forms(&mut self, old: &Term, new: &Term) {
        match (&old.form, &new.form) {
            (Form::Map(olds), Form::Map(news)) => {
                let keys: BTreeSet<_> = inserted(olds.keys().chain(news.keys()));
                for key in keys {
                    match (olds.get(key), news.get(key)) {
                        (Some(old), Some(new)) => self.compare(old, new),
                        (only, other) => only
                            .or(other)
                            .into_iter()
                            .for_each(|term| self.take_all(term)),
                    }
                }
            }
            (Form::List(olds), Form::List(news)) => {
                let (gone, come) = (lacking(olds, news), lacking(news, olds));
                if gone.len() == come.len() {
                    return gone
                        .into_iter()
                        .zip(come)
                        .for_each(|(old, new)| self.compare(old, new));
                }
                come.into_iter()
                    .chain(gone)
                    .for_each(|term| self.take_all(term));
            }
            _ => {}
        }
    }

    /// For a term that has no counterpart: any changed line that it is made from.
    fn take_all(&mut self, term: &Term) {
        if !term.taint.is_touched || !self.visits(term, term) {
            return;
        }
        let found_so_far = self.leads.len();
        self.take_lines(term);
        self.within(term, |search| {
            for source in term.sources() {
                if !term.passes_on || search.leads.len() == found_so_far {
                    search.take_all(source);
                }
            }
        });
    }

    fn take_lines(&mut self, term: &Term) {
        let lines = term
            .lines
            .iter()
            .filter(|line| self.takes_cosmetic || !line.is_cosmetic);
        let lead = |line| Lead {
            line: Rc::clone(line),
            through: self.way.iter().rev().cloned().collect(),
            kind: if self.is_loose {
                LeadKind::Loose
            } else {
                LeadKind::Sure
            },
            is_secret: self.is_secret,
        };
        let found: Vec<Lead> = lines.map(lead).collect();
        self.leads.extend(found);
    }

    fn visits(&mut self, old: &Term, new: &Term) -> bool {
        let has_room = self.seen.len() < MOST_STEPS && self.leads.len() < MOST_LEADS;
        has_room && self.seen.insert([old.identity(), new.identity()])
    }

    fn within(&mut self, term: &Term, work: impl FnOnce(&mut Self)) {
        let (length, was_loose) = (self.way.len(), self.is_loose);
        if let Label::Name(name) = &term.label {
            self.way.push(name.clone());
        }
        self.is_loose |= term.is_loose;
        work(self);
        self.way.truncate(length);
        self.is_loose = was_loose;
    }
}

fn lacking<'t>(ours: &'t [Term], theirs: &[Term]) -> Vec<&'t Term> {
    let known: FxHashSet<u64> = theirs.iter().map(|term| term.digest).collect();
    ours.iter()
        .filter(|term| !known.contains(&term.digest))
        .collect()
}
