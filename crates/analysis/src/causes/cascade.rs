//! An attribute that follows another resource's change.

use whyplan_plan::{Action, Path, Value};
use whyplan_report::kinds::{CauseKind, Confidence, VersionKind};
use whyplan_report::prose::code;

use super::{Attribute, Finding, Follows, deferred_read, drift};
use crate::graph::{Configured, Echo, Source};
use crate::unit::Subject;
use crate::{fixes, shapes};

/// An unknown value whose argument refers to something that is unknown.
pub fn by_reference(it: &Attribute<'_, '_>) -> Option<Finding> {
    let origin = it.origin()?;
    let is_unknown = |(source, owner): &(&Source, &Subject<'_>)| {
        owner.index != it.subject.index
            && (owner.change.after.at(&source.attribute).has_unknown()
                || counts_from_zero(owner, &source.attribute))
    };
    let mut candidates: Vec<(&Source, &Subject<'_>)> = origin
        .sources
        .iter()
        .flat_map(|source| {
            owners(it, source)
                .into_iter()
                .map(move |owner| (source, owner))
        })
        .filter(is_unknown)
        .collect();
    // A reference to a whole resource with many instances does not say which; an old value can.
    if candidates.len() > 1 {
        let echoes = it.unit.graph.echoes(it.subject, it.delta);
        let by_value = echoes.iter().find_map(|echo| {
            let source = origin
                .sources
                .iter()
                .find(|source| source.address.block() == echo.subject.address().block())?;
            Some((source, echo.subject))
        });
        candidates.sort_by_key(|(_, owner)| {
            !(origin.by_key && owner.address().key == it.subject.address().key)
        });
        candidates.splice(..0, by_value.filter(is_unknown));
    }
    let &(source, owner) = candidates.first()?;
    let evidence = format!(
        "In the configuration, {} refers to {}.",
        it.name(),
        code(source.spelled())
    );
    // With no attribute named, the reference may be to a part that is known.
    let is_exact =
        !source.attribute.is_empty() || (candidates.len() == 1 && origin.dead_ends.is_empty());
    let confidence = if is_exact {
        Confidence::Certain
    } else {
        Confidence::Likely
    };
    Some(
        follow(it, owner, &source.attribute.to_string(), confidence)
            .because(evidence)
            .because(it.location()),
    )
}

fn counts_from_zero(owner: &Subject<'_>, attribute: &Path) -> bool {
    owner
        .counter_delta()
        .is_some_and(|counter| counter.path == *attribute && counter.after.is_zero())
}

/// The changes that `source` may mean, the instance with the same key first.
fn owners<'a>(it: &Attribute<'_, 'a>, source: &Source) -> Vec<&'a Subject<'a>> {
    let graph = &it.unit.graph;
    let by_key = it.origin().is_some_and(|origin| origin.by_key) && source.address.key.is_none();
    let twin = whyplan_plan::Address {
        key: it.subject.address().key.clone(),
        ..source.address.clone()
    };
    let mut owners = if by_key && twin.key.is_some() {
        graph.changes_at(&twin)
    } else {
        Vec::new()
    };
    if owners.is_empty() {
        owners = graph.changes_at(&source.address);
    }
    owners
}

/// An unknown value that used to be another changing resource's id.
pub fn by_identifier(it: &Attribute<'_, '_>) -> Option<Finding> {
    if !it.configured.is_opaque() {
        return None;
    }
    let echo = it
        .unit
        .graph
        .echoes(it.subject, it.delta)
        .into_iter()
        .find(|echo| echo.is_strong && is_plausible(it, echo))?;
    Some(from_echo(it, &echo, Confidence::Likely))
}

/// In an update, a provider's own computed attributes go unknown too, and may repeat their neighbours'.
fn is_plausible(it: &Attribute<'_, '_>, echo: &Echo<'_>) -> bool {
    let is_own_identity = matches!(it.delta.dotted.as_str(), "id" | "arn") && it.origin().is_none();
    let points_back = || {
        echo.subject.deltas.iter().any(|theirs| {
            theirs.forces && theirs.after.is_unknown() && theirs.before == it.delta.before
        })
    };
    !is_own_identity && (it.delta.forces || !points_back())
}

/// An unknown value with no better sign than a shared old value, a recorded dependency or its name.
pub fn by_weak_sign(it: &Attribute<'_, '_>) -> Option<Finding> {
    if !it.configured.is_opaque() || !needs_a_cause(it) {
        return None;
    }
    let graph = &it.unit.graph;
    if let Some(echo) = graph
        .echoes(it.subject, it.delta)
        .iter()
        .find(|echo| is_plausible(it, echo))
    {
        return Some(from_echo(
            it,
            echo,
            if it.delta.forces {
                Confidence::Likely
            } else {
                Confidence::Possible
            },
        ));
    }
    let makes_unknowns =
        |owner: &&Subject<'_>| owner.index != it.subject.index && owner.change.after.has_unknown();
    let recorded = it
        .subject
        .change
        .depended_on
        .iter()
        .filter_map(|block| whyplan_plan::Address::parse(block));
    if let Some(owner) = recorded
        .flat_map(|block| graph.changes_at(&block))
        .find(makes_unknowns)
    {
        let evidence = format!(
            "The state records that it depends on {}.",
            code(owner.address().block())
        );
        return Some(
            follow(it, owner, "", Confidence::Possible)
                .because(evidence)
                .because(dead_end(it)),
        );
    }
    let owner = graph.named_like(it.subject, it.delta)?;
    let evidence = format!(
        "The name {} fits {}, which is {} in this plan.",
        it.name(),
        owner.name(),
        owner.fate()
    );
    Some(
        follow(it, owner, "", Confidence::Possible)
            .because(evidence)
            .because(dead_end(it)),
    )
}

/// Whether the change has no other explanation for this attribute than that it is an input.
pub(super) fn needs_a_cause(it: &Attribute<'_, '_>) -> bool {
    let has_own_edit = || {
        it.subject
            .deltas
            .iter()
            .any(|delta| !delta.after.has_unknown() && !delta.is_between_zeros())
    };
    it.delta.forces || it.origin().is_some() || !has_own_edit()
}

fn from_echo(it: &Attribute<'_, '_>, echo: &Echo<'_>, confidence: Confidence) -> Finding {
    let theirs = code(format!("{}.{}", echo.subject.address(), echo.attribute));
    let evidence = match it.unit.brief(&it.delta.before) {
        Some(old) => format!("The old value, {old}, holds the old {theirs}."),
        None => format!("The old value holds the old {theirs}."),
    };
    follow(it, echo.subject, echo.attribute, confidence)
        .because(evidence)
        .because(dead_end(it))
}

fn dead_end(it: &Attribute<'_, '_>) -> Option<String> {
    match &it.configured {
        Configured::Set(origin) => origin.dead_ends.first().map(|local| {
            format!(
                "The reference passes through {}, which the input does not show.",
                code(local)
            )
        }),
        Configured::NotShown | Configured::NotSet => {
            Some("The input does not show what the attribute refers to.".into())
        }
    }
}

/// A known value that is taken from another resource's known new value.
pub fn known_value(it: &Attribute<'_, '_>) -> Option<Finding> {
    let Some(origin) = it.origin() else {
        let echo = it
            .unit
            .graph
            .renamed_with(it.subject, it.delta)
            .filter(|_| it.configured.is_opaque())?;
        let evidence = format!(
            "{} of {} changes from and to the same values.",
            code(echo.attribute),
            echo.subject.name()
        );
        return Some(
            follow(it, echo.subject, echo.attribute, Confidence::Likely).because(evidence),
        );
    };
    for source in origin
        .sources
        .iter()
        .filter(|source| !source.attribute.is_empty())
    {
        let evidence = format!(
            "In the configuration, {} refers to {}.",
            it.name(),
            code(source.spelled())
        );
        for owner in owners(it, source)
            .into_iter()
            .filter(|owner| owner.index != it.subject.index)
        {
            let (old, new) = (
                owner.change.before.at(&source.attribute),
                owner.change.after.at(&source.attribute),
            );
            if owner.change.action == Action::Create
                || old.same_as(new)
                || new.has_unknown()
                || !holds(&it.delta.after, new)
            {
                continue;
            }
            let confidence = if holds(&it.delta.before, old) {
                Confidence::Certain
            } else {
                Confidence::Likely
            };
            return Some(
                follow(it, owner, &source.attribute.to_string(), confidence)
                    .because(evidence)
                    .because(it.location()),
            );
        }
        if let Some(finding) = drift::of_source(it, source) {
            return Some(finding.because(evidence));
        }
    }
    None
}

/// Whether `whole` shows `part`, as itself or inside a string.
pub(super) fn holds(whole: &Value, part: &Value) -> bool {
    let shows = |text: &str| {
        whole.any(&|leaf| {
            leaf.text()
                .is_some_and(|it| shapes::has_token(&crate::content::unwrap(it).text, text))
        })
    };
    whole.same_as(part) || part.any(&|leaf| leaf.text().is_some_and(shows))
}

fn follow(
    it: &Attribute<'_, '_>,
    owner: &Subject<'_>,
    attribute: &str,
    confidence: Confidence,
) -> Finding {
    if owner.change.action == Action::Read {
        return deferred_read::finding(it, owner, confidence);
    }
    let (name, theirs, fate) = (it.name(), owner.name(), owner.fate());
    let part = if attribute.is_empty() {
        theirs.clone()
    } else {
        format!("{} of {theirs}", code(it.unit.secrets.mask(attribute)))
    };
    let forces = if it.delta.forces {
        " That forces the replacement."
    } else {
        ""
    };
    let counter = owner
        .counter()
        .filter(|counter| counter.attribute == attribute);
    let explanation = if counter.is_some() {
        format!(
            "{name} follows {part}, which rises because that {} is {fate}.{forces}",
            owner.traits.noun
        )
    } else if it.delta.after.has_unknown() {
        format!(
            "{name} takes its value from {part}, which is being {fate}, so the value is not known until the apply.{forces}"
        )
    } else {
        format!(
            "{}, because it takes its value from {part}.{forces}",
            it.unit.describe(it.delta)
        )
    };
    // Referring to a new resource for the first time is an edit as well.
    let is_new = owner.change.action == Action::Create && owner.drift.is_none();
    let confidence = if is_new {
        confidence.min(Confidence::Likely)
    } else {
        confidence
    };
    let mut finding = Finding::new(CauseKind::Cascade, confidence, explanation)
        .following(Follows::Change(owner.index));
    if let Some(counter) = counter.or(owner.counter().filter(|_| owner.traits.published)) {
        let note = counter
            .follower_note
            .as_ref()
            .filter(|_| it.delta.path.leaf().contains("version"))
            .map(|note| format!(" {note}"))
            .unwrap_or_default();
        let explanation = format!(
            "{name} moves to the new version of {theirs}, and will with each later one.{note}"
        );
        finding.version = Some(it.version_note(VersionKind::Counter, false, explanation));
    }
    finding.fixes.extend(tips(it));
    finding
}

fn tips(it: &Attribute<'_, '_>) -> Option<whyplan_report::model::Fix> {
    let tip = it
        .subject
        .traits
        .tips
        .iter()
        .find(|tip| tip.attribute == it.delta.dotted)?;
    let old = it
        .delta
        .before
        .as_str()
        .filter(|old| !it.delta.before.is_sensitive() && !it.unit.secrets.is_in(old))?;
    let quoted = whyplan_plan::hcl_string(old.rsplitn(tip.cut_at + 1, '/').nth(tip.cut_at)?);
    let body = tip.body.replace("{old}", &quoted[1..quoted.len() - 1]);
    Some(fixes::in_resource(
        it.unit, it.subject, &tip.title, &body, &tip.cost,
    ))
}
