//! What a change holds besides its main cause, so that one cause never hides another.

use whyplan_report::kinds::{CauseKind, Confidence};

use crate::diff::{Delta, Label};
use crate::findings::Causes;
use crate::message;
use crate::message::{Mention, Message, list};
use crate::subject::Subject;

const MOST_NAMED: usize = 3;

/// Further sentences of the explanation.
pub fn sentences(subject: &Subject<'_>, causes: &Causes) -> Message {
    let sentences = [
        also_forcing(subject, causes),
        also_edited(subject, causes),
        also_reverted(subject, causes),
    ];
    Message::joined(" ", sentences.map(|sentence| sentence.mention()))
}

fn also_forcing(subject: &Subject<'_>, causes: &Causes) -> Option<Message> {
    let main = subject.deltas[causes.delta?].path.top();
    let forcing = subject
        .deltas
        .iter()
        .filter(|delta| delta.forces && delta.path.top() != main);
    let mut others: Vec<Label> = forcing.map(|delta| Label::top_of(&delta.path)).collect();
    others.dedup();
    let force = if others.len() == 1 { "forces" } else { "force" };
    Some(message!(
        "{others} {force} it too.",
        others = list(others, MOST_NAMED)?,
        force
    ))
}

fn also_edited(subject: &Subject<'_>, causes: &Causes) -> Option<Message> {
    if !causes.main.is_unasked() {
        return None;
    }
    let (names, may) = besides(subject, causes, CauseKind::Edit)?;
    let holds = if may { "may also hold" } else { "also holds" };
    Some(message!(
        "The change {holds} an edit to {names}.",
        holds,
        names
    ))
}

fn also_reverted(subject: &Subject<'_>, causes: &Causes) -> Option<Message> {
    let (names, may) = besides(subject, causes, CauseKind::Drift)?;
    let undoes = if may { "may also undo" } else { "also undoes" };
    Some(message!(
        "The plan {undoes} an outside change to {names}.",
        undoes,
        names
    ))
}

/// The attributes with this cause, and whether that is only possible for all of them.
fn besides(subject: &Subject<'_>, causes: &Causes, kind: CauseKind) -> Option<(Message, bool)> {
    let (deltas, causes): (Vec<&Delta>, Vec<_>) = causes.besides(subject, kind).unzip();
    let is_unsure = causes
        .iter()
        .all(|cause| cause.confidence == Confidence::Possible);
    Some((list(deltas, MOST_NAMED)?, is_unsure))
}
