//! What a report holds beside its changes: counts, drift, outputs and notices.

use rustc_hash::FxHashSet;
use whyplan_plan::{Action, Mode, Order, ResourceChange};
use whyplan_report::kinds::CauseKind;
use whyplan_report::model::{Drift, Notice, NoticeKind, Output, Summary};

use super::speller::Speller;
use super::veil::{GONE, Values};
use super::{changes, errors, rows};
use crate::findings::Role;
use crate::judge::Judgement;
use crate::unit::Unit;
use crate::upgrade::{self, Warning};

pub fn count(summary: &mut Summary, change: &ResourceChange) {
    let action = &change.action;
    let is_known = !matches!(action, Action::Unfamiliar(_));
    // Terraform leaves out the delete of a data source, which old releases list.
    let is_managed = change.address.mode == Mode::Managed;
    let forgets = matches!(action, Action::Forget | Action::Replace(Order::KeepOld));
    summary.add += usize::from(action.creates());
    summary.change += usize::from(*action == Action::Update);
    summary.destroy += usize::from(action.destroys() && is_known && is_managed);
    summary.replace += usize::from(action.is_replace());
    summary.import += usize::from(change.import.is_some());
    summary.forget += usize::from(forgets);
    summary.moved += usize::from(change.moved_from.is_some());
    summary.read += usize::from(*action == Action::Read);
}

pub fn drift(unit: &Unit<'_>, judgements: &[Judgement<'_>], speller: &Speller<'_>) -> Vec<Drift> {
    let mut mattering: FxHashSet<&str> = FxHashSet::default();
    for (subject, judgement) in unit.subjects.iter().zip(judgements) {
        let of_attributes = judgement.causes.roles.iter().filter_map(Role::cause);
        let mut causes = of_attributes.chain([&judgement.causes.main]);
        if causes.any(|cause| cause.kind == CauseKind::Drift || cause.overwrites_drift) {
            mattering
                .extend([subject.address(), judgement.chain.root].map(|address| &*address.text));
        }
    }
    let mut described = Vec::new();
    for (drift, deltas) in unit.plan.drift.iter().zip(unit.drift) {
        // A refresh turns many a null into an empty list, which is no change outside Terraform.
        let is_only_settling =
            drift.action == Action::Update && deltas.is_empty() && drift.before != drift.after;
        if drift.action == Action::NoOp || is_only_settling {
            continue;
        }
        let is_real = drift.action == Action::Delete || !deltas.is_empty();
        described.push(Drift {
            unit: speller.unit.clone(),
            address: speller.address(&drift.address),
            action: changes::action(&drift.action),
            matters: mattering.contains(&*drift.address.text)
                || (unit.plan.refresh_only && is_real),
            diff: rows::of_drift(deltas, speller.veil),
        });
    }
    described
}

pub fn outputs(unit: &Unit<'_>, speller: &Speller<'_>) -> Vec<Output> {
    let outputs = unit.plan.outputs.iter().zip(unit.outputs);
    let described = outputs.map(|(output, deltas)| Output {
        unit: speller.unit.clone(),
        name: speller.name(&output.name),
        action: changes::action(&output.action),
        diff: rows::of_output(deltas, speller.veil),
    });
    described.collect()
}

pub fn upgrade(unit: &Unit<'_>, speller: &Speller<'_>) -> Vec<Notice> {
    let notice = |warning: Warning<'_>| Notice {
        unit: speller.unit.clone(),
        address: warning.address.map(|address| speller.address(address)),
        ..Notice::new(NoticeKind::Upgrade, speller.sentence(&warning.message))
    };
    upgrade::warnings(unit).into_iter().map(notice).collect()
}

/// Errors first, warnings last.
pub fn notices(unit: &Unit<'_>, speller: &Speller<'_>) -> Vec<Notice> {
    let plan = unit.plan;
    let notice = |kind, address: &str, message: &str| Notice {
        unit: speller.unit.clone(),
        kind,
        address: (!address.is_empty()).then(|| speller.name(address)),
        message: match speller.veil.values {
            Values::Shown => speller.veil.secrets.mask(message).into_owned(),
            Values::LeftOut => GONE.into(),
        },
        explanation: None,
        fixes: Vec::new(),
    };
    let mut notices = errors::notices(unit, speller);
    for check in &plan.failed_checks {
        let message = match check.messages.as_slice() {
            [] => "The condition does not hold.".into(),
            messages => messages.join("\n"),
        };
        notices.push(notice(NoticeKind::FailedCheck, &check.address, &message));
    }
    for action in &plan.invocations {
        let when = match &action.triggered_by {
            Some(trigger) => format!(" when it changes {trigger}"),
            None => String::new(),
        };
        let message =
            format!("The apply runs this action{when}. whyplan does not judge what it does.");
        notices.push(notice(NoticeKind::Invocation, &action.address, &message));
    }
    tiny_sort::stable::sort_by_key(&mut notices, |notice| {
        (
            notice.kind != NoticeKind::Error,
            notice.kind == NoticeKind::Warning,
        )
    });
    notices
}
