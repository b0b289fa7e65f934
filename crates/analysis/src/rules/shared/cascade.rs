//! An attribute that follows another resource's change.

use whyplan_plan::Address;

use super::{blocks, hcl, wording};
use crate::graph::{Echo, Source};
use crate::message::embedded;
use crate::rules::prelude::*;
use crate::{content, shapes};

/// The changes that `source` may mean. Under `count` or `for_each`, the one with the same key.
pub fn owners<'a>(attribute: &Attribute<'a>, source: &Source) -> Vec<&'a Subject<'a>> {
    let (graph, key) = (&attribute.unit.graph, &attribute.subject.address().key);
    let by_key = attribute.origin().is_some_and(|origin| origin.by_key);
    let mut owners = Vec::new();
    if by_key && source.address.key.is_none() && key.is_some() {
        owners = graph.changes_at(&Address {
            key: key.clone(),
            ..source.address.clone()
        });
    }
    if owners.is_empty() {
        owners = graph.changes_at(&source.address);
    }
    owners.retain(|owner| owner.index != attribute.subject.index);
    owners
}

/// Whether `whole` shows `part`, as itself or inside a string.
pub fn holds(whole: &Value, part: &Value) -> bool {
    let shows = |wanted: &str| {
        let has_it = |text: &str| shapes::has_token(&content::unwrap(text).text, wanted);
        whole.any(&|leaf| leaf.text().is_some_and(has_it))
    };
    whole.same_as(part) || part.any(&|leaf| leaf.text().is_some_and(shows))
}

/// The changes whose old values show in the attribute's, best first.
pub fn plausible_echoes<'a>(attribute: &Attribute<'a>) -> Vec<Echo<'a>> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    // In an update a provider's own attributes go unknown too, and may repeat their neighbours'.
    if subject.common.links.is_own_id(&delta.dotted) && attribute.origin().is_none() {
        return Vec::new();
    }
    let echoes = attribute.unit.graph.echoes();
    // An unknown value cannot come from what is destroyed, only from what takes its place.
    let living = |echo: Echo<'a>| match echo.subject.change.action {
        Action::Delete => Some(Echo {
            subject: echoes.successor(echo.subject)?,
            instead_of: Some(echo.subject),
            ..echo
        }),
        _ => Some(echo),
    };
    let found = echoes.of(subject, delta).into_iter();
    let found = found.filter(|echo| !is_fellow_taker(attribute, echo.subject));
    found
        .filter_map(living)
        .filter(|echo| echo.subject.index != subject.index)
        .collect()
}

/// Whether `other` waits for the same value, and nothing says that it hands the value on.
fn is_fellow_taker(attribute: &Attribute<'_>, other: &Subject<'_>) -> bool {
    let (subject, delta) = (attribute.subject, attribute.delta);
    let takes = |theirs: &Delta| {
        theirs.forces && theirs.after.is_unknown() && theirs.before == delta.before
    };
    let kind = shapes::last_word(&other.address().resource_type);
    let is_pointed_at = || {
        delta
            .path
            .leaf()
            .split('_')
            .any(|word| word.trim_end_matches('s') == kind)
            || subject
                .change
                .depended_on
                .contains(&other.address().block())
    };
    other.deltas.iter().any(takes) && !(delta.forces && is_pointed_at())
}

/// The only new object that computes an attribute of the same name, and the evidence.
pub fn by_result<'a>(attribute: &Attribute<'a>) -> Option<(&'a Subject<'a>, Message)> {
    let echoes = attribute.unit.graph.echoes();
    let owner = echoes.with_result(attribute.subject, attribute.delta)?;
    Some((
        owner,
        message!("Only {owner} gets a new attribute of the same name.", owner),
    ))
}

pub fn from_echo(attribute: &Attribute<'_>, echo: &Echo<'_>, confidence: Confidence) -> Cause {
    let old = quote(&attribute.delta.before);
    let holder = echo.instead_of.unwrap_or(echo.subject);
    let theirs = match Name::of_attribute(holder.address(), &echo.attribute) {
        Some(name) => name.mention(),
        None => part_of(holder, &echo.attribute),
    };
    let evidence = message!("The old value, {old}, holds the old {theirs}.", old, theirs)
        .or(message!("The old value holds the old {theirs}.", theirs));
    let succession = echo.instead_of.map(|old| {
        message!(
            "{old} is destroyed, and {new} is the new one that is most like it.",
            old,
            new = echo.subject
        )
    });
    follow(attribute, echo.subject, &echo.attribute, confidence)
        .because(evidence)
        .because(succession)
        .because(dead_end(attribute))
}

/// Why no reference proves the link.
pub fn dead_end(attribute: &Attribute<'_>) -> Option<Message> {
    let Some(origin) = attribute.origin() else {
        return Some(message!(
            "The input does not show what the attribute refers to."
        ));
    };
    let local = origin.dead_ends.first()?;
    Some(message!(
        "The reference passes through {local}, which the input does not show.",
        local
    ))
}

/// The attribute follows `theirs` of `owner`. An empty label is the whole object.
pub fn follow(
    attribute: &Attribute<'_>,
    owner: &Subject<'_>,
    theirs: &Label,
    confidence: Confidence,
) -> Cause {
    let (name, part, fate) = (attribute.delta, part_of(owner, theirs), owner.fate());
    let is_counter = owner
        .counter()
        .is_some_and(|counter| theirs.as_name() == Some(&counter.attribute));
    let explanation = if is_counter {
        let noun = &owner.traits.noun;
        message!(
            "{name} follows {part}, which rises because that {noun} is {fate}.",
            name,
            part,
            noun,
            fate
        )
    } else if attribute.delta.after.has_unknown() {
        message!(
            "{name} takes its value from {part}, which is being {fate}, so the value is not known \
             until the apply.",
            name,
            part,
            fate
        )
    } else {
        let change = wording::describe(attribute.delta, attribute.subject.common);
        message!(
            "{change}, because it takes its value from {part}.",
            change,
            part
        )
    };
    let explanation = explanation.and(wording::that_forces(attribute.delta));
    let mut cause = Cause::new(CauseKind::Cascade, confidence, explanation)
        .following(owner)
        .fix(tip(attribute));
    // Referring to a new resource for the first time is an edit as well.
    if owner.change.action == Action::Create && owner.drift.is_none() {
        cause.confidence = confidence.min(Likely);
    }
    if (is_counter || owner.traits.published)
        && let Some(counter) = owner.counter()
    {
        let mut note = message!(
            "{name} moves to the new version of {owner}, and will with each later one.",
            name,
            owner
        );
        if attribute
            .subject
            .common
            .links
            .is_about_counter(name.path.leaf())
        {
            note = note.and(&counter.follower_note);
        }
        cause = cause.version(VersionNote::of(name, VersionKind::Counter, note));
    }
    cause
}

fn part_of(owner: &Subject<'_>, attribute: &Label) -> Message {
    if attribute.is_empty() {
        return owner.mention();
    }
    message!("{attribute} of {owner}", attribute, owner)
}

/// The remedy that the facts have for just this attribute.
fn tip(attribute: &Attribute<'_>) -> Option<Fix> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    let mut tips = subject.traits.tips.iter();
    let tip = tips.find(|tip| tip.attribute == delta.dotted)?;
    let start = delta
        .before
        .as_str()?
        .rsplitn(tip.cut_at + 1, '/')
        .nth(tip.cut_at)?;
    let body = hcl::fill(&tip.body, "{old}", &embedded(&delta.before, start));
    Some(blocks::in_own_block(
        attribute.unit,
        subject,
        &tip.title,
        body,
        &tip.cost,
    ))
}
