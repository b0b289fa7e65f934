//! What the configuration asks for: a value, or an object that comes or goes.

use crate::graph::TagRole;
use crate::rules::prelude::*;
use crate::shapes;

/// An edit of an attribute.
pub fn asked_for(
    attribute: &Attribute<'_>,
    confidence: Confidence,
    mut explanation: Message,
) -> Cause {
    let (subject, name) = (attribute.subject, attribute.delta);
    let are_hashes = |(old, new)| shapes::is_hex(old) && shapes::is_hex(new);
    if subject.traits.hashed.matches(&name.dotted) && name.texts().is_some_and(are_hashes) {
        explanation =
            explanation.and("The plan holds only a hash of it, so it cannot show what differs.");
    }
    let cause = Cause::new(
        CauseKind::Edit,
        confidence,
        explanation.and(tag_effect(attribute)),
    );
    if !subject.common.versions.matches(&name.dotted) {
        return cause;
    }
    let (old, new) = (quote(&name.before), quote(&name.after));
    let note = message!(
        "The configuration moves {name} from {old} to {new}.",
        name,
        old,
        new
    );
    cause.version(VersionNote::of(
        name,
        VersionKind::Configured,
        note.or_nothing(),
    ))
}

fn tag_effect(attribute: &Attribute<'_>) -> Option<Message> {
    match attribute
        .unit
        .graph
        .tag_role(attribute.subject, attribute.delta)?
    {
        TagRole::Describes | TagRole::NotKnown => None,
        TagRole::Acts => Some(message!(
            "A tag or label like this one switches behaviour, or selects the object for a rule."
        )),
        TagRole::TestedBy(tester) => Some(message!("{tester} tests this tag.", tester)),
    }
}

/// A create or a delete, with what the diff says of it. `otherwise` is said if the diff clears it.
pub fn comes_or_goes<'a>(
    unit: &Unit<'a>,
    subject: &Subject<'a>,
    mut cause: Cause,
    otherwise: Message,
) -> Cause {
    let Some(edits) = &unit.edits else {
        return cause;
    };
    let reach = edits.of_object(&unit.graph, subject);
    match &reach {
        Reach::Edited(lead) => {
            let line = Name::of_line(&lead.line);
            cause.explanation = cause
                .explanation
                .and(message!("That comes from the edit at {line}.", line));
            if lead.kind == LeadKind::Sure {
                cause.confidence = Certain;
            }
        }
        Reach::Clear => cause.explanation = otherwise,
        Reach::Through(_) | Reach::Unknown(_) => {}
    }
    cause.reached(reach)
}
