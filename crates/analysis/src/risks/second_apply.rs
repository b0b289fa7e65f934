//! The plan is not the whole story, or does not converge: another plan afterwards shows changes.

use whyplan_plan::{Action, Gap};
use whyplan_report::kinds::{Confidence, RiskKind, Severity};
use whyplan_report::prose::{code, list};

use super::{Findings, Review, access_loss};
use crate::{fixes, versions};

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let recurring = review
        .causes
        .attributes(review.subject)
        .filter_map(|(_, finding)| finding.recurs.as_ref())
        .next();
    if let Some((confidence, explanation)) = recurring {
        let severity = if review.is_replace()
            && (!review.subject.traits.harmless || !review.subject.traits.used_by.is_empty())
        {
            Severity::Medium
        } else {
            Severity::Low
        };
        findings.add(
            RiskKind::SecondApply,
            severity,
            *confidence,
            explanation.clone(),
        );
    }
    if access_loss::undoes_itself(review) {
        let explanation = format!(
            "The apply may end with no {}, and only the next plan puts it back.",
            review.noun()
        );
        findings.add(
            RiskKind::SecondApply,
            Severity::Medium,
            Confidence::Likely,
            explanation,
        );
    }
    never_applied(review, findings);
    unplanned_counter(review, findings);
    walks_into_defect(review, findings);
    left_out_by_target(review, findings);
}

fn never_applied(review: &Review<'_, '_>, findings: &mut Findings) {
    let subject = review.subject;
    let ineffective = review
        .causes
        .substantial(subject)
        .find_map(|it| Some((it, subject.traits.never_applies.get(&it.dotted)?)));
    if let Some((delta, reason)) = ineffective.filter(|_| subject.change.action == Action::Update) {
        let explanation = format!(
            "The change of {} has no effect, because {reason}. Every later plan shows it again.",
            review.unit.name(delta)
        );
        findings.add(
            RiskKind::SecondApply,
            Severity::Medium,
            Confidence::Likely,
            explanation,
        );
    }
}

fn plan_again(findings: &mut Findings, cost: &str) {
    findings.fix(fixes::command(
        "Plan again straight after the apply",
        &["terraform", "plan"],
        cost,
    ));
}

fn unplanned_counter(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, release) = (review.subject, &review.subject.release);
    let Some((counter, defect)) = versions::unplanned_counter(review.unit, subject, review.causes)
    else {
        return;
    };
    let mut users: Vec<String> = review
        .unit
        .graph
        .usages(subject.address())
        .iter()
        .filter(|usage| usage.attribute.top() == counter.attribute)
        .map(|usage| format!("{} of {}", code(&usage.argument), code(&usage.user)))
        .collect();
    users.dedup();
    if users.is_empty() {
        return;
    }
    let explanation = format!(
        "The apply raises {}, but the plan shows it unchanged. So {}, which follows it, changes only in the next plan, and nobody reviews that here.",
        code(&counter.attribute),
        list(users, 3)
    );
    findings.add(
        RiskKind::SecondApply,
        Severity::Medium,
        Confidence::Likely,
        explanation,
    );
    findings.fix(defect.and_then(|defect| {
        Some(fixes::upgrade(
            release,
            defect.fixed.as_ref()?,
            &defect.source,
        ))
    }));
    plan_again(
        findings,
        "Review that plan as well: it may replace what follows the version.",
    );
}

/// The edit is harmless now, but brings about the condition under which a defect shows.
fn walks_into_defect(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, release) = (review.subject, &review.subject.release);
    for defect in subject
        .defects
        .iter()
        .filter(|it| it.recurs && it.how_to_tell.is_none() && it.affects(release) == Some(true))
    {
        let change = subject.change;
        let begins = defect.condition.as_ref().is_some_and(|it| {
            it.holds(&change.before) == Some(false) && it.holds(&change.after) == Some(true)
        });
        if begins && change.action == Action::Update {
            let explanation = format!(
                "After this apply every plan shows a change of {}. {} This affects {}; {}.",
                list(defect.attributes.0.iter().map(code), 2),
                defect.explanation,
                defect.releases(&release.name),
                release.describe()
            );
            findings.add(
                RiskKind::SecondApply,
                Severity::Low,
                Confidence::Likely,
                explanation,
            );
            findings.fix(
                defect
                    .fixed
                    .as_ref()
                    .map(|fixed| fixes::upgrade(release, fixed, &defect.source)),
            );
        }
    }
}

fn left_out_by_target(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, graph) = (review.subject, &review.unit.graph);
    if !review.unit.plan.gaps.contains(&Gap::Targeted) || subject.change.action == Action::NoOp {
        return;
    }
    if review.unit.plan.config.is_none() && review.is_replace() {
        let explanation = "`-target` leaves out whatever refers to this resource, and that keeps the old values until a full apply.";
        findings.add(
            RiskKind::SecondApply,
            Severity::Low,
            Confidence::Possible,
            explanation.into(),
        );
        return plan_again(findings, "Leave out `-target`, so that it shows the rest.");
    }
    let moves = |usage: &&crate::graph::Usage| {
        !subject
            .change
            .before
            .at(&usage.attribute)
            .same_as(subject.change.after.at(&usage.attribute))
    };
    let mut users: Vec<String> = graph
        .usages(subject.address())
        .iter()
        .filter(moves)
        .filter(|usage| graph.changes_at(&usage.user).is_empty())
        .map(|usage| code(&usage.user))
        .collect();
    users.dedup();
    if !users.is_empty() {
        let explanation = format!(
            "`-target` leaves out {}, which uses a value that changes here and keeps the old one until a full apply.",
            list(users, 3)
        );
        findings.add(
            RiskKind::SecondApply,
            Severity::Medium,
            Confidence::Likely,
            explanation,
        );
        plan_again(findings, "Leave out `-target`, so that it shows the rest.");
    }
}
