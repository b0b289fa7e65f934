//! Says of each change whether the edit leads to it, directly or through other changes.

use std::cmp::Reverse;
use std::rc::Rc;

use whyplan_plan::{Action, Value, sorted_by_key};

use super::weight::weight;
use crate::edits::{Doubt, Edits, Lead, LeadKind, Reach};
use crate::findings::{Cause, Causes, Follows, Role};
use crate::subject::Subject;
use crate::unit::Unit;

/// The most attributes with no cause that are traced for one change.
const MOST_TRACED: usize = 500;

pub struct Attribution {
    pub standing: Standing,
    /// What an edited change holds that no edited line leads to: a delta, or else its action.
    pub beyond: Vec<Option<usize>>,
    /// Why it is not known whether the edit accounts for all of an edited change.
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub enum Standing {
    Clear,
    Unknown(Doubt),
    Edited(Rc<Entry>),
}

/// Where an edited line enters the plan.
pub struct Entry {
    pub lead: Lead,
    pub change: usize,
    pub delta: Option<usize>,
}

/// One attribute of a change, or its action.
struct Part {
    delta: Option<usize>,
    standing: Standing,
    /// The changes whose values it takes.
    owners: Vec<usize>,
    /// Others get new values through it. Of a replacement, only what forces it counts.
    is_passed_on: bool,
}

/// One for each of the unit's subjects, or none if no diff was given.
pub fn of<'a>(unit: &'a Unit<'a>, causes: &[Causes]) -> Vec<Attribution> {
    let Some(edits) = &unit.edits else {
        return Vec::new();
    };
    let subjects = unit.subjects.iter().zip(causes);
    let parts = subjects.map(|(subject, causes)| parts(unit, edits, subject, causes));
    let mut changes: Vec<Vec<Part>> = parts.collect();
    spread(&mut changes);
    changes.iter().map(|parts| conclude(parts)).collect()
}

/// The one that matters most comes first.
fn parts<'a>(
    unit: &Unit<'a>,
    edits: &Edits<'a>,
    subject: &Subject<'a>,
    causes: &Causes,
) -> Vec<Part> {
    let change = subject.change;
    let is_forced = subject.is_replace() && subject.deltas.iter().any(|delta| delta.forces);
    let part = |delta: Option<usize>, reach: Reach, cause: Option<&Cause>| {
        let mut owners = Vec::new();
        if let Some(Follows::Change(owner)) = cause.and_then(|cause| cause.follows.as_ref()) {
            owners.push(*owner);
        }
        let standing = match reach {
            Reach::Edited(lead) => Standing::Edited(Rc::new(Entry {
                lead,
                change: subject.index,
                delta,
            })),
            Reach::Unknown(doubt) => Standing::Unknown(doubt),
            Reach::Through(changes) => {
                owners.extend(changes);
                Standing::Clear
            }
            Reach::Clear => Standing::Clear,
        };
        let is_passed_on = !is_forced || delta.is_none_or(|index| subject.deltas[index].forces);
        Part {
            delta,
            standing,
            owners,
            is_passed_on,
        }
    };

    let roles = causes.roles.iter().enumerate();
    let explained: Vec<(usize, &Cause)> = roles
        .filter_map(|(index, role)| Some((index, role.cause()?)))
        .collect();
    let explained = sorted_by_key(explained, |(index, cause)| {
        Reverse(weight(subject, &subject.deltas[*index], cause))
    });
    let of_attribute = |(index, cause): (usize, &Cause)| {
        Some(part(Some(index), cause.reach.clone()?, Some(cause)))
    };
    let mut parts: Vec<Part> = explained.into_iter().filter_map(of_attribute).collect();

    clear_twins(subject, &mut parts);

    let has_two_sides =
        !change.before.is_null() && !change.after.is_null() && change.action != Action::Read;
    let is_traced = |role: &Role| {
        matches!(role, Role::Unexplained) || (parts.is_empty() && matches!(role, Role::Minor))
    };
    let others =
        (0..causes.roles.len()).filter(|index| has_two_sides && is_traced(&causes.roles[*index]));
    for (count, index) in others.collect::<Vec<_>>().into_iter().enumerate() {
        if count == MOST_TRACED {
            parts.push(part(None, Reach::Unknown(Doubt::TooComplex), None));
            break;
        }
        let reach = edits.of_attribute(&unit.graph, subject, &subject.deltas[index]);
        if reach.lead().is_some_and(|lead| lead.kind == LeadKind::Sure) {
            parts.push(part(Some(index), reach, None));
        }
    }

    let is_placed = change.moved_from.is_some() || change.import.is_some();
    let of_object = || edits.of_object(&unit.graph, subject);
    if causes.delta.is_none() {
        let main = &causes.main;
        let action = part(
            None,
            main.reach.clone().unwrap_or_else(of_object),
            Some(main),
        );
        // An update is nothing but its attributes.
        if !subject.is_update() || parts.is_empty() {
            parts.insert(0, action);
        }
    } else if is_placed {
        parts.push(part(None, of_object(), None));
    }
    parts
}

/// A block that only repeats the old or the new value of an attribute, as a table's does its key,
/// comes from where that does.
fn clear_twins(subject: &Subject<'_>, parts: &mut [Part]) {
    let delta_of = |part: &Part| Some(&subject.deltas[part.delta?]);
    let is_clear =
        |part: &&Part| matches!(part.standing, Standing::Clear) && part.owners.is_empty();
    let cleared = parts.iter().filter(is_clear).filter_map(delta_of);
    let cleared: Vec<_> = cleared
        .filter_map(|delta| delta.before.as_str().zip(delta.after.as_str()))
        .collect();
    for part in parts {
        let Some(delta) = delta_of(part).filter(|delta| delta.is_element()) else {
            continue;
        };
        let holds = |block: &Value, text: &str| {
            block
                .entries()
                .any(|(_, entry)| entry.as_str() == Some(text))
        };
        let repeats = |(old, new): &(&str, &str)| {
            (delta.after.is_null() && holds(&delta.before, old))
                || (delta.before.is_null() && holds(&delta.after, new))
        };
        if matches!(part.standing, Standing::Unknown(Doubt::Unseen)) && cleared.iter().any(repeats)
        {
            part.standing = Standing::Clear;
        }
    }
}

/// Hands each change's standing on to those that take its values. A standing only rises, so each
/// change is handed on at most twice.
fn spread(changes: &mut [Vec<Part>]) {
    let mut takers: Vec<Vec<(usize, usize)>> = vec![Vec::new(); changes.len()];
    for (change, parts) in changes.iter().enumerate() {
        for (position, part) in parts.iter().enumerate() {
            part.owners
                .iter()
                .for_each(|owner| takers[*owner].push((change, position)));
        }
    }
    let mut handed_on = vec![0; changes.len()];
    let mut pending: Vec<usize> = (0..changes.len()).rev().collect();
    while let Some(owner) = pending.pop() {
        let standing = highest(changes[owner].iter().filter(|part| part.is_passed_on));
        if standing.rank() <= handed_on[owner] {
            continue;
        }
        handed_on[owner] = standing.rank();
        for (change, position) in &takers[owner] {
            let part = &mut changes[*change][*position];
            if part.standing.rank() < standing.rank() {
                part.standing = standing.clone();
                pending.push(*change);
            }
        }
    }
}

fn highest<'p>(parts: impl Iterator<Item = &'p Part>) -> Standing {
    let first = parts.min_by_key(|part| Reverse(part.standing.rank()));
    first.map_or(Standing::Clear, |part| part.standing.clone())
}

fn conclude(parts: &[Part]) -> Attribution {
    let standing = highest(parts.iter());
    let others = || parts.iter().filter(|_part| standing.edited() == Some(true));
    let clear = others().filter(|part| matches!(part.standing, Standing::Clear));
    let doubt = others().find_map(|part| match &part.standing {
        Standing::Unknown(doubt) => Some(doubt.clone()),
        _ => None,
    });
    Attribution {
        beyond: clear.map(|part| part.delta).collect(),
        doubt,
        standing,
    }
}

impl Standing {
    pub fn edited(&self) -> Option<bool> {
        match self {
            Self::Clear => Some(false),
            Self::Unknown(_) => None,
            Self::Edited(_) => Some(true),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Clear => 0,
            Self::Unknown(_) => 1,
            Self::Edited(_) => 2,
        }
    }
}
