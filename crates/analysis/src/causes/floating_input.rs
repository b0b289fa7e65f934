//! An input that moves by itself: the newest image, a parameter, the clock.

use whyplan_plan::{Mode, Object};
use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};
use whyplan_report::prose::code;

use super::{Attribute, Finding, Follows, cascade};
use crate::graph::Configured;
use crate::{fixes, shapes};

/// A new value that a data source returned.
pub fn from_lookup(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (source, evidence) = referred_lookup(it)
        .or_else(|| lookup_with_same_value(it))
        .or_else(|| lookup_that_feeds(it))?;
    // A lookup that the last saved state lacks was only now added, which is an edit.
    if source
        .previous
        .as_ref()
        .is_some_and(whyplan_plan::Value::is_null)
    {
        return None;
    }
    let name = code(&source.address);
    let history = (has_moved(it, source) == Some(true))
        .then(|| format!("At the last apply {name} returned the old value."));
    let (what, confidence) = match floats(it, source) {
        Some(what) => (
            what,
            if has_moved(it, source) == Some(true) {
                Confidence::Certain
            } else {
                Confidence::Likely
            },
        ),
        None if has_moved(it, source) == Some(false) => return None,
        None => (
            "what it finds at the time of each plan",
            Confidence::Possible,
        ),
    };
    let explanation = format!(
        "{}. It comes from {name}, which returns {what}, so it moves with no edit.",
        it.what()
    );
    let parameter = it
        .unit
        .brief(source.value.get().attribute("name"))
        .map(|value| format!("The lookup's `name` is {value}."));
    Some(
        moving(it, confidence, explanation, &name)
            .following(Follows::Source(source.address.text.clone()))
            .because(evidence)
            .because(history)
            .because(parameter)
            .because(it.location()),
    )
}

/// Whether the same lookup gave the old value before and gives the new one now. `None` if the input does not say.
fn has_moved(it: &Attribute<'_, '_>, source: &Object) -> Option<bool> {
    let (previous, now) = (source.previous.as_ref()?, source.value.get());
    let config = it.unit.plan.config.as_ref()?.resource(&source.address)?;
    let has_same_arguments = config
        .body
        .iter()
        .all(|(name, _)| previous.attribute(name).same_as(now.attribute(name)));
    let is_taken = |(name, old): (&str, &whyplan_plan::Value)| {
        !old.same_as(now.attribute(name))
            && cascade::holds(&it.delta.before, old)
            && cascade::holds(&it.delta.after, now.attribute(name))
    };
    Some(has_same_arguments && previous.entries().any(is_taken))
}

/// A known value that differs in every plan.
pub fn from_plan_time(it: &Attribute<'_, '_>) -> Option<Finding> {
    it.origin()
        .filter(|origin| {
            origin
                .impure_calls
                .iter()
                .any(|name| name == "plantimestamp")
        })
        .and_then(|_| from_function(it))
}

/// What a data source returns, if that is known to move.
fn floats<'a>(it: &Attribute<'_, 'a>, source: &Object) -> Option<&'a str> {
    let lookup = it.unit.knowledge.lookup(&source.address.resource_type)?;
    lookup.floats.as_deref().filter(|_| {
        lookup
            .floats_if
            .as_ref()
            .is_none_or(|it| it.holds(source.value.get()) != Some(false))
    })
}

fn referred_lookup<'a>(it: &Attribute<'_, 'a>) -> Option<(&'a Object, String)> {
    // A first use of a lookup is an edit.
    let origin = it.origin().filter(|_| {
        !it.delta.before.is_empty()
            || !matches!(it.delta.path.last(), Some(whyplan_plan::Step::Key(_)))
    })?;
    let sources = origin
        .sources
        .iter()
        .filter(|source| source.address.mode == Mode::Data);
    let mut found: Vec<_> = sources
        .flat_map(|source| {
            it.unit
                .graph
                .untouched_at(&source.address)
                .into_iter()
                .map(move |object| (source, object))
        })
        .collect();
    found.sort_by_key(|(_, object)| floats(it, object).is_none());
    let (source, object) = found.into_iter().find(|(source, object)| {
        let value = object.value.get().at(&source.attribute);
        let is_new_here = |value| {
            cascade::holds(&it.delta.after, value) && !cascade::holds(&it.delta.before, value)
        };
        match it.unit.knowledge.lookup(&source.address.resource_type) {
            _ if floats(it, object).is_some() => {
                is_new_here(value)
                    || (origin.sources.len() == 1
                        && !cascade::holds(&it.delta.before, value)
                        && is_derived(it, value))
            }
            // A listed lookup that does not float returns what its arguments say.
            Some(_) => false,
            None => {
                !source.attribute.is_empty()
                    && is_new_here(value)
                    && !is_argument(it, object, source.attribute.top())
            }
        }
    })?;
    Some((
        object,
        format!(
            "In the configuration, {} refers to {}.",
            it.name(),
            code(source.spelled())
        ),
    ))
}

/// Whether the new value is a part of what the lookup returned, or a hash that may be of it.
fn is_derived(it: &Attribute<'_, '_>, returned: &whyplan_plan::Value) -> bool {
    cascade::holds(returned, &it.delta.after) || it.subject.traits.hashed.matches(&it.delta.dotted)
}

fn is_argument(it: &Attribute<'_, '_>, source: &Object, attribute: &str) -> bool {
    let config = it
        .unit
        .plan
        .config
        .as_ref()
        .and_then(|root| root.resource(&source.address));
    config.is_some_and(|config| config.body.get(attribute).is_some())
}

fn lookup_with_same_value<'a>(it: &Attribute<'_, 'a>) -> Option<(&'a Object, String)> {
    let new = it
        .delta
        .after
        .as_str()
        .filter(|_| it.configured.is_opaque() && !it.delta.before.is_empty())?;
    let source = it
        .unit
        .graph
        .lookups_returning(new)
        .iter()
        .find(|source| floats(it, source).is_some())?;
    Some((
        source,
        format!(
            "The new value is the one that {} returned. The input shows no reference between them.",
            code(&source.address)
        ),
    ))
}

/// Where the input hides the values, a lookup of the kind that usually feeds this attribute.
fn lookup_that_feeds<'a>(it: &Attribute<'_, 'a>) -> Option<(&'a Object, String)> {
    if !matches!(it.configured, Configured::NotShown) || it.delta.before.is_empty() {
        return None;
    }
    let source = it.unit.graph.data_sources().find(|source| {
        let Some(lookup) = it.unit.knowledge.lookup(&source.address.resource_type) else {
            return false;
        };
        let id = source
            .value
            .get()
            .attribute("id")
            .as_str()
            .unwrap_or_default();
        let names_it = |word: &str| id.to_ascii_lowercase().contains(word);
        let hides_result =
            source.value.get().attribute("value").is_hidden() && shapes::id_prefix(id).is_none();
        hides_result
            && lookup.feeds.matches(&it.delta.dotted)
            && (it.delta.after.is_sensitive() || lookup.public_if.is_some())
            && (names_it("ami") || names_it("image"))
    })?;
    Some((
        source,
        format!(
            "The plan read {}, and the input shows neither its value nor a reference.",
            code(&source.address)
        ),
    ))
}

/// A new value that, by its shape, has moved on by itself.
pub fn by_sign(it: &Attribute<'_, '_>) -> Option<Finding> {
    let (old, new) = it.delta.texts()?;
    if let Some(what) = it
        .subject
        .traits
        .floats
        .get(&it.delta.dotted)
        .filter(|_| matches!(it.configured, Configured::NotSet))
    {
        let explanation = format!(
            "{}. The configuration does not set it, so it follows {what}.",
            it.what()
        );
        return Some(
            moving(it, Confidence::Likely, explanation, what)
                .because(format!("The configuration has no {}.", it.name())),
        );
    }
    let is_later = shapes::moment(old)
        .zip(shapes::moment(new))
        .is_some_and(|(old, new)| old < new);
    let is_image = it.unit.common.images.matches(&it.delta.dotted);
    let is_clock = !new
        .contains(|letter: char| letter.is_ascii_alphabetic() && !"TZ".contains(letter))
        && new.len() > 10
        || new.len() == 10 && !new.contains('-');
    let is_written = it.origin().is_some_and(|origin| {
        origin.is_literal || (!origin.variables.is_empty() && origin.dead_ends.is_empty())
    });
    if !is_later || is_written || !(is_image || is_clock) {
        return None;
    }
    let what = if is_image {
        "the newest image of a family"
    } else {
        "a clock or a file's time"
    };
    let explanation = format!(
        "{}. The date in it moves on, as it does when the value follows {what}.",
        it.what()
    );
    let mut finding = moving(it, Confidence::Possible, explanation, what)
        .because("The new value holds a later date than the old one.".to_owned());
    finding.recurs = (!is_image).then(|| {
        (
            Confidence::Possible,
            format!(
                "{} seems to follow {what}, so later plans may change it again.",
                it.name()
            ),
        )
    });
    Some(finding)
}

fn moving(
    it: &Attribute<'_, '_>,
    confidence: Confidence,
    explanation: String,
    mover: &str,
) -> Finding {
    let name = it.name();
    let pin = it.keep_fix(
        format!("Pin {name} to the value in use"),
        "Updates then need an edit, so arrange for someone, or a bot, to make them.",
    );
    let ignore = it.ignore_fix(&format!("The object keeps its old {name} until it is replaced for another reason. Edits to it are ignored too."));
    let accept = fixes::command(
        "Accept the new value",
        &["terraform", "apply"],
        "The same change comes back each time the input moves, in whatever plan is next.",
    );
    let mut finding = Finding::new(CauseKind::FloatingInput, confidence, explanation)
        .fix(pin)
        .fix(ignore)
        .fix(accept);
    finding.version = Some(it.version_note(
        VersionKind::Floating,
        true,
        format!("{name} follows {mover}, and moves again whenever that does."),
    ));
    finding
}

/// An unknown value whose argument refers to nothing unknown can only come from `timestamp()`, `uuid()` or `bcrypt()`.
pub fn from_function(it: &Attribute<'_, '_>) -> Option<Finding> {
    let origin = it.origin()?;
    if let Some(function) = origin.impure_calls.first() {
        return Some(
            every_run(it, &code(format!("{function}()")), Confidence::Certain)
                .because(format!(
                    "Its expression calls {}.",
                    code(format!("{function}()"))
                ))
                .because(it.location()),
        );
    }
    if !origin.dead_ends.is_empty() || origin.is_literal {
        return None;
    }
    let guessed = function_by_shape(it);
    // A provider may also turn a configured value unknown, so without a telling old value, ask for more.
    if guessed.is_none()
        && !(origin.sources.is_empty()
            && origin.variables.is_empty()
            && !origin.by_key
            && cascade::needs_a_cause(it))
    {
        return None;
    }
    let evidence =
        "The value is unknown although its expression refers to nothing that changes.".to_owned();
    Some(
        every_run(
            it,
            guessed.unwrap_or("a function such as `timestamp()` or `uuid()`"),
            Confidence::Likely,
        )
        .because(evidence),
    )
}

/// Where the input shows no expression, an old value that such a function would have made.
pub fn by_old_shape(it: &Attribute<'_, '_>) -> Option<Finding> {
    let function = function_by_shape(it)
        .filter(|_| it.configured.is_opaque() && cascade::needs_a_cause(it))?;
    // A provider's own `last_modified` looks the same, but is not an entry of a map.
    let is_input = it.delta.forces || it.origin().is_some() || it.delta.path.len() > 1;
    let evidence = format!(
        "The old value looks like a result of {function}, and no other change supplies it."
    );
    is_input.then(|| every_run(it, function, Confidence::Likely).because(evidence))
}

fn function_by_shape(it: &Attribute<'_, '_>) -> Option<&'static str> {
    let holds =
        |test: fn(&str) -> bool| it.delta.before.any(&|leaf| leaf.as_str().is_some_and(test));
    if holds(|old| shapes::moment(old).is_some()) {
        Some("`timestamp()`")
    } else if holds(shapes::is_uuid) && !it.delta.path.leaf().ends_with("id") {
        Some("`uuid()`")
    } else {
        holds(|old| old.starts_with("$2a$")).then_some("`bcrypt()`")
    }
}

fn every_run(it: &Attribute<'_, '_>, function: &str, confidence: Confidence) -> Finding {
    let (name, forces) = (
        it.name(),
        if it.delta.forces {
            " That forces the replacement."
        } else {
            ""
        },
    );
    let explanation =
        format!("{name} uses {function}, which gives a new value in every run.{forces}");
    let cost = "It keeps the value from when the object was made. To rerun on a real change, derive the value from what changes, with `filesha256()` for example.";
    let mut finding =
        Finding::new(CauseKind::FloatingInput, confidence, explanation).fix(it.ignore_fix(cost));
    finding.recurs = Some((
        confidence,
        format!("{name} changes in every run, so the next plan shows this change again."),
    ));
    finding.version = Some(it.version_note(
        VersionKind::Floating,
        true,
        format!("{name} follows {function}, and moves in every run."),
    ));
    finding
}
