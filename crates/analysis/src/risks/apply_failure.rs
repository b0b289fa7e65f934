//! The apply is expected to stop with an error, with the changes before it already made.

use whyplan_plan::{Action, Order};
use whyplan_report::kinds::{CauseKind, Confidence, RiskKind, Severity};
use whyplan_report::prose::code;

use super::{Findings, Review};
use crate::diff::Delta;
use crate::fixes;
use crate::knowledge::Version;
use crate::unit::Subject;

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    stated_error(review, findings);
    if review.subject.is_lost() {
        protection(review, findings);
        refused_destroy(review, findings);
        still_in_use(review, findings);
    }
    name_collision(review, findings);
    reserved_name(review, findings);
    refused_update(review, findings);
    downgrade(review, findings);
    rejected_create(review, findings);
}

fn fail(findings: &mut Findings, confidence: Confidence, explanation: String) {
    let severity = if confidence == Confidence::Possible {
        Severity::Medium
    } else {
        Severity::High
    };
    findings.add(RiskKind::ApplyFailure, severity, confidence, explanation);
}

/// The input itself says that Terraform refuses this change.
fn stated_error(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, address) = (review.subject, &review.subject.address().text);
    let is_about_it = |it: &&whyplan_plan::Diagnostic| {
        it.address.as_ref() == Some(address) || it.detail.contains(&format!(" {address} "))
    };
    let error = review
        .unit
        .plan
        .diagnostics
        .iter()
        .filter(|it| it.is_error)
        .find(is_about_it);
    let is_guarded = subject.config.is_some_and(|config| config.prevents_destroy)
        || error.is_some_and(|it| it.detail.contains("prevent_destroy"));
    if is_guarded && subject.change.action.destroys() {
        fail(
            findings,
            Confidence::Certain,
            "It has `prevent_destroy`, so Terraform refuses the whole plan.".into(),
        );
        findings.fix(review.avoid_replacement());
    } else if let Some(error) = error {
        fail(
            findings,
            Confidence::Likely,
            format!(
                "The input holds an error about it: {}.",
                code(whyplan_plan::hcl_string(
                    &review.unit.secrets.mask(&error.summary)
                ))
            ),
        );
    }
}

fn protection(review: &Review<'_, '_>, findings: &mut Findings) {
    let change = review.subject.change;
    let Some(protection) = review.subject.protection() else {
        return;
    };
    let too_late = if review.is_replace() && protection.holds(&change.after) == Some(false) {
        " This plan turns it off, but too late: that takes an apply of its own first."
    } else {
        ""
    };
    let state = change
        .before
        .attribute(protection.attribute())
        .as_str()
        .map_or_else(|| "on".into(), code);
    let confidence = if review.subject.traits.guessed {
        Confidence::Possible
    } else {
        Confidence::Likely
    };
    fail(
        findings,
        confidence,
        format!(
            "{} is {state} in the state, so the destroy of this {} is refused.{too_late}",
            code(protection.attribute()),
            review.noun()
        ),
    );
}

fn refused_destroy(review: &Review<'_, '_>, findings: &mut Findings) {
    let (traits, old) = (&review.subject.traits, &review.subject.change.before);
    if let Some(force) = traits
        .empty_unless
        .as_ref()
        .filter(|force| old.attribute(force).is_zero())
    {
        fail(
            findings,
            Confidence::Possible,
            format!(
                "Unless this {} is empty, its destroy is refused, because {} is off in the state.",
                review.noun(),
                code(force)
            ),
        );
    }
    let Some(backup) = traits.backup.as_ref().filter(|backup| {
        backup
            .condition
            .as_ref()
            .is_some_and(|it| it.holds(old) == Some(true))
    }) else {
        return;
    };
    if let Some(name) = backup
        .needs
        .as_ref()
        .filter(|name| old.attribute(name).is_empty())
    {
        fail(
            findings,
            Confidence::Likely,
            format!(
                "The destroy must leave {}, but the state has no {} to name it.",
                backup.what,
                code(name)
            ),
        );
    }
}

/// Terraform updates the user only after the replacement, so the old object is still in use at its destroy.
fn still_in_use(review: &Review<'_, '_>, findings: &mut Findings) {
    let subject = review.subject;
    if subject.change.action != Action::Replace(Order::DestroyFirst) {
        return;
    }
    let is_user = |user: &&Subject<'_>| {
        user.change.action == Action::Update
            && subject
                .traits
                .used_by
                .iter()
                .any(|it| *it == user.address().resource_type)
    };
    if let Some(user) = review
        .followers
        .iter()
        .map(|index| &review.unit.subjects[*index])
        .find(is_user)
    {
        let explanation = format!(
            "The old {} is destroyed first, while {} still uses it, and that is refused.",
            review.noun(),
            user.name()
        );
        fail(findings, Confidence::Likely, explanation);
        findings.fix(review.create_first());
    }
}

/// Whether the new object has the old one's value for `name`.
pub(super) fn keeps(subject: &Subject<'_>, name: &str) -> bool {
    let (old, new) = (
        subject.change.before.attribute(name),
        subject.change.after.attribute(name),
    );
    old.same_as(new) || (old.is_empty() && new.is_empty())
}

fn name_collision(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, noun) = (review.subject, review.noun());
    let Some(name) = subject
        .traits
        .name_attribute()
        .filter(|name| !subject.change.after.attribute(name).is_empty())
    else {
        return;
    };
    let value = || {
        review
            .unit
            .brief(subject.change.after.attribute(name))
            .map(|value| format!(", {value}"))
    };
    let old_one_stays =
        matches!(
            subject.change.action,
            Action::Replace(Order::CreateFirst | Order::KeepOld)
        ) || (review.is_replace() && !subject.is_lost() && !subject.traits.published);
    // A scope that the provider computes afresh, such as a default VPC, comes out the same.
    let is_same_scope = |scope: &String| {
        keeps(subject, scope)
            || subject
                .deltas
                .iter()
                .any(|it| it.dotted == *scope && !it.forces && it.after.is_unknown())
    };
    if old_one_stays && keeps(subject, name) && subject.traits.unique[1..].iter().all(is_same_scope)
    {
        let explanation = format!(
            "The new {noun} is created while the old one exists, and both have the same {}{}, which must be unique.",
            code(name),
            value().unwrap_or_default()
        );
        fail(findings, Confidence::Likely, explanation);
        let prefix = subject
            .traits
            .name_prefix
            .as_ref()
            .zip(review.unit.bare(subject.change.after.attribute(name)));
        findings.fix(match prefix {
            Some((argument, text)) => {
                let body = format!("{name} = null\n{argument} = {}", whyplan_plan::hcl_string(&format!("{text}-")));
                review.edit(format!("Use {} in place of {}", code(argument), code(name)), &body, "The name gets a generated ending, so nothing may rely on the exact name.")
            }
            None => {
                let cost = format!("There is no {noun} in between. The setting may also be inherited from a resource that depends on this one.");
                review.edit(format!("Destroy the old {noun} first"), &fixes::block("lifecycle", "create_before_destroy = false"), &cost)
            }
        });
    } else if subject.change.action == Action::Create
        && review.causes.main.kind == CauseKind::Readdress
        && let Some(value) = value()
    {
        let explanation = format!(
            "Nothing orders this create after the destroy of the old {noun}, and both have the same {}{value}.",
            code(name)
        );
        fail(findings, Confidence::Possible, explanation);
    }
}

fn reserved_name(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, traits) = (review.subject, &review.subject.traits);
    let Some(is_reserved) = traits
        .name_reserved_if
        .as_ref()
        .map(|condition| condition.holds(&subject.change.before))
    else {
        return;
    };
    if subject.change.action == Action::Replace(Order::DestroyFirst)
        && is_reserved != Some(false)
        && traits.unique.iter().all(|name| keeps(subject, name))
    {
        let explanation = format!(
            "The name of a destroyed {} stays taken, so the new one cannot be created under it.",
            review.noun()
        );
        fail(
            findings,
            if is_reserved.is_some() {
                Confidence::Likely
            } else {
                Confidence::Possible
            },
            explanation,
        );
    }
}

fn refused_update(review: &Review<'_, '_>, findings: &mut Findings) {
    let subject = review.subject;
    for delta in review
        .causes
        .substantial(subject)
        .filter(|it| subject.change.action == Action::Update && !it.before.is_zero())
    {
        if let Some(reason) = subject.traits.refuses.get(&delta.dotted) {
            fail(
                findings,
                Confidence::Likely,
                format!(
                    "{}, which is refused: {reason}.",
                    review.unit.describe(delta)
                ),
            );
        }
    }
}

pub(super) fn goes_down(delta: &Delta) -> bool {
    let versions = delta
        .texts()
        .and_then(|(old, new)| Version::parse(old).zip(Version::parse(new)));
    versions.is_some_and(|(old, new)| new.is_older_than(&old)) && !delta.after.is_zero()
}

fn downgrade(review: &Review<'_, '_>, findings: &mut Findings) {
    let subject = review.subject;
    let lowered = subject
        .deltas
        .iter()
        .filter(|delta| subject.traits.one_way.matches(&delta.dotted) && goes_down(delta));
    for delta in lowered.filter(|_| subject.change.action == Action::Update) {
        let (name, noun) = (review.unit.name(delta), review.noun());
        fail(
            findings,
            Confidence::Likely,
            format!(
                "{}, but on an existing {noun} it can only go up.",
                review.unit.describe(delta)
            ),
        );
        let title = format!("Write the live value of {name} into the configuration");
        findings.fix(fixes::keep_value(
            review.unit,
            subject,
            delta,
            title,
            "The diff comes back if the value moves again.",
        ));
    }
}

fn rejected_create(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, release) = (review.subject, &review.subject.release);
    for defect in subject
        .defects
        .iter()
        .filter(|_| subject.change.action.creates())
    {
        let Some(error) = &defect.create_fails else {
            continue;
        };
        let new = &subject.change.after;
        let is_sent = defect
            .attributes
            .0
            .iter()
            .any(|name| !new.attribute(name).is_zero() && !new.attribute(name).is_unknown());
        if !is_sent
            || defect.affects(release) == Some(false)
            || defect
                .condition
                .as_ref()
                .is_some_and(|it| it.holds(new) != Some(true))
        {
            continue;
        }
        let confidence = if defect.affects(release).is_some() {
            Confidence::Likely
        } else {
            Confidence::Possible
        };
        let explanation = format!(
            "{error} This affects {}; {}.",
            defect.releases(&release.name),
            release.describe()
        );
        fail(findings, confidence, explanation);
        findings.fix(
            defect
                .fixed
                .as_ref()
                .map(|fixed| fixes::upgrade(release, fixed, &defect.source)),
        );
    }
}
