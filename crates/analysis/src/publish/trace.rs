//! Writes out the way from an edited line to a change. No other part of a source enters a report.

use whyplan_knowledge::looks_generated;
use whyplan_plan::{ChangedLine, Value};
use whyplan_report::kinds::Edit;
use whyplan_report::model::{DiffLine, Place, Shown, Trace};

use super::speller::Speller;
use super::veil::{Values, Veil};
use super::{text_diff, values};
use crate::edits::Doubt;
use crate::judge::{Attribution, Entry, Standing};
use crate::message;
use crate::message::{Command, Mention, Message, Name, list};
use crate::subject::Subject;
use crate::unit::Unit;

const MOST_STEPS: usize = 8;
const LONGEST_LINE: usize = 200;

pub fn place(attribution: &Attribution, speller: &Speller<'_>) -> Option<Place> {
    let Standing::Edited(entry) = &attribution.standing else {
        return None;
    };
    Some(Place {
        file: speller.name(&entry.lead.line.file),
        line: entry.lead.line.number(),
    })
}

pub fn of(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    attribution: &Attribution,
    speller: &Speller<'_>,
) -> Trace {
    let entry = match &attribution.standing {
        Standing::Clear => return Trace::default(),
        Standing::Unknown(doubt) => {
            let note =
                message!("Whether this edit leads to it is not known.").and(missing(unit, doubt));
            return Trace {
                note: Some(speller.sentence(&note)),
                ..Trace::default()
            };
        }
        Standing::Edited(entry) => entry,
    };
    let owner = &unit.subjects[entry.change];
    let mut through: Vec<String> = entry
        .lead
        .through
        .iter()
        .map(|step| speller.name(step))
        .collect();
    through.dedup();
    through.truncate(MOST_STEPS);
    if owner.index != subject.index {
        through.push(speller.address(owner.address()));
    }
    let doubt = attribution.doubt.as_ref().map(|doubt| {
        message!("Whether the edit accounts for all of it is not known.").and(missing(unit, doubt))
    });
    let note = speller.sentence(&beyond(subject, attribution).mention().and(doubt));
    Trace {
        through,
        lines: lines(entry, owner, speller.veil),
        partly: !note.is_empty(),
        note: (!note.is_empty()).then_some(note),
    }
}

fn beyond(subject: &Subject<'_>, attribution: &Attribution) -> Option<Message> {
    let deltas = attribution
        .beyond
        .iter()
        .flatten()
        .map(|index| &subject.deltas[*index]);
    let is_forced_by_other = subject.is_replace() && deltas.clone().any(|delta| delta.forces);
    match list(deltas, 3) {
        Some(names) if is_forced_by_other => Some(message!(
            "No edited line leads to {names}, so it would be replaced without this edit too.",
            names
        )),
        Some(names) => Some(message!("No edited line leads to {names}.", names)),
        None if attribution.beyond.is_empty() => None,
        None => Some(message!(
            "It would be {fate} without this edit too.",
            fate = subject.fate()
        )),
    }
}

/// What is missing, and how to give it.
fn missing(unit: &Unit<'_>, doubt: &Doubt) -> Message {
    let name = Name::of_doubt(doubt);
    match doubt {
        Doubt::Unseen if unit.edits.as_ref().is_some_and(|edits| edits.has_sources()) => {
            message!("A file on the way is missing from the sources, or does not parse.")
        }
        Doubt::Unseen => message!(
            "The diff changes something that only the sources would show the way from: give their folder too."
        ),
        Doubt::Variable(_) => message!(
            "It depends on {name}, whose value came from no file that was given: from `-var`, `TF_VAR_`, Terragrunt or the workspace.",
            name
        ),
        Doubt::Module(_) => message!(
            "The edit changes the call of {name}, which is not installed: run {init} first.",
            name,
            init = Command("init")
        ),
        Doubt::OtherState(_) => message!(
            "It depends on {name}, which reads the state of another configuration.",
            name
        ),
        Doubt::Disagrees => message!(
            "The sources ask for another value than the plan does, so the plan may be of another commit or have other variables."
        ),
        Doubt::Nearby(_) => message!(
            "{name} may bear on it, in a way that cannot be followed.",
            name
        ),
        Doubt::TooComplex => message!("The configuration is too involved to follow."),
    }
}

fn lines(entry: &Entry, owner: &Subject<'_>, veil: &Veil<'_>) -> Vec<DiffLine> {
    if veil.values == Values::LeftOut {
        return Vec::new();
    }
    let line = &*entry.lead.line;
    let delta = entry.delta.map(|index| &owner.deltas[index]);
    let fed: Vec<&Value> = delta
        .into_iter()
        .flat_map(|delta| [&delta.before, &delta.after])
        .collect();
    let holds_secret = |value: &&Value| {
        veil.is_secret(value) || value.any(&|part| part.is_sensitive() || part.is_hidden())
    };
    let is_secret =
        entry.lead.is_secret || fed.iter().any(holds_secret) || is_named_secret(line, veil);
    let mut sides = [0, 1].map(|side| {
        line.sides[side].as_ref().map(|(_, text)| match is_secret {
            true => Shown {
                placeholder: true,
                ..Shown::plain(values::SENSITIVE.into())
            },
            false => Shown::plain(masked(text, &fed, veil)),
        })
    });
    if let [Some(old), Some(new)] = &mut sides {
        text_diff::highlight(old, new);
    }
    let signed = [Edit::Remove, Edit::Add].into_iter().zip(sides);
    signed
        .filter_map(|(edit, line)| Some(DiffLine { edit, line: line? }))
        .collect()
}

/// The line of a variable's `default`, or of a map's entry, says nothing itself of what it holds.
fn is_named_secret(line: &ChangedLine, veil: &Veil<'_>) -> bool {
    let words = line.block.as_deref().unwrap_or_default();
    let variable = match words {
        [kind, name] if kind == "variable" || kind == "output" => Some(name),
        [name] => Some(name),
        _ => None,
    };
    let around = &line.keys[..line.keys.len().saturating_sub(1)];
    let mut names = variable.into_iter().chain(around);
    names.any(|name| veil.secrets.common.secrets.names.is_secret(name))
}

/// A line may hold more than reaches the plan. Its comment goes, and so does a token that the plan lacks.
fn masked(text: &str, fed: &[&Value], veil: &Veil<'_>) -> String {
    let is_outside_quotes = |at: &usize| text[..*at].matches('"').count().is_multiple_of(2);
    let comments = [" #", " //", " /*"].into_iter().filter_map(|mark| {
        text.match_indices(mark)
            .map(|(at, _)| at)
            .take(16)
            .find(is_outside_quotes)
    });
    let code = text[..comments.min().unwrap_or(text.len())].trim();
    let masked = values::shorten(veil.secrets.mask(code).into_owned(), LONGEST_LINE);
    let is_in_plan = |word: &str| {
        fed.iter()
            .any(|value| value.any(&|leaf| leaf.text().is_some_and(|text| text.contains(word))))
    };
    let is_break = |letter: char| letter.is_whitespace() || "\"'(),[]{}".contains(letter);
    let pieces = masked.split_inclusive(is_break).flat_map(|piece| {
        let word = piece.trim_end_matches(is_break);
        let is_token = looks_generated(word) && !is_in_plan(word);
        [if is_token { "…" } else { word }, &piece[word.len()..]]
    });
    pieces.collect()
}
