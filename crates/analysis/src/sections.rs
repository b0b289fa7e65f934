//! What a report holds beside its changes: drift, outputs, counts, notices, and what was read.

use rustc_hash::FxHashSet;
use whyplan_plan::{Action, Form};
use whyplan_report::kinds::{self, CauseKind};
use whyplan_report::model::{
    Change, DiffRow, Drift, Notice, NoticeKind, Output, PlanInput, Provider, Summary,
};

use crate::causes::{Causes, Role};
use crate::changes;
use crate::diff::{self, Delta};
use crate::unit::{Subject, Unit};

/// `deltas` has an entry for each object of the plan's drift.
pub fn drift(
    unit: &Unit<'_>,
    deltas: &[Vec<Delta>],
    changes: &[Change],
    causes: &[Causes],
) -> Vec<Drift> {
    let plan = unit.plan;
    let drifting = changes.iter().zip(causes).filter(|(change, causes)| {
        let findings = causes.roles.iter().filter_map(Role::finding);
        findings
            .map(|it| it.kind)
            .chain([change.cause.kind])
            .any(|kind| kind == CauseKind::Drift)
    });
    let mattering: FxHashSet<&str> = drifting
        .flat_map(|(change, _)| [change.address.as_str(), change.cause.root.as_str()])
        .collect();
    let drift = plan
        .drift
        .iter()
        .zip(deltas)
        .filter(|(drift, _)| drift.action != Action::NoOp);
    let described = drift.map(|(drift, deltas)| Drift {
        unit: plan.unit.clone(),
        address: drift.address.text.clone(),
        action: changes::action(&drift.action),
        matters: mattering.contains(drift.address.text.as_str())
            || (plan.refresh_only && (drift.action == Action::Delete || !deltas.is_empty())),
        diff: rows(unit, deltas),
    });
    described.collect()
}

/// `deltas` has an entry for each of the plan's outputs.
pub fn outputs(unit: &Unit<'_>, deltas: &[Vec<Delta>]) -> Vec<Output> {
    let described = unit
        .plan
        .outputs
        .iter()
        .zip(deltas)
        .map(|(output, deltas)| Output {
            unit: unit.plan.unit.clone(),
            name: output.name.clone(),
            action: changes::action(&output.action),
            diff: rows(unit, deltas),
        });
    described.collect()
}

fn rows(unit: &Unit<'_>, deltas: &[Delta]) -> Vec<DiffRow> {
    deltas
        .iter()
        .take(changes::MAX_DELTAS)
        .flat_map(|delta| diff::rows(delta, unit.secrets))
        .collect()
}

pub fn count(summary: &mut Summary, change: &whyplan_plan::ResourceChange) {
    let action = &change.action;
    let is_known = !matches!(action, Action::Unfamiliar(_));
    // Terraform leaves out the delete of a data source, which old releases list.
    let is_managed = change.address.mode == whyplan_plan::Mode::Managed;
    summary.add += usize::from(action.creates());
    summary.change += usize::from(*action == Action::Update);
    summary.destroy += usize::from(action.destroys() && is_known && is_managed);
    summary.replace += usize::from(action.is_replace());
    summary.import += usize::from(change.import.is_some());
    summary.forget += usize::from(matches!(
        action,
        Action::Forget | Action::Replace(whyplan_plan::Order::KeepOld)
    ));
    summary.moved += usize::from(change.moved_from.is_some());
    summary.read += usize::from(*action == Action::Read);
}

pub fn notices(unit: &Unit<'_>) -> Vec<Notice> {
    let (plan, secrets) = (unit.plan, unit.secrets);
    let notice = |kind, address: &str, message: &str| Notice {
        unit: plan.unit.clone(),
        kind,
        address: Some(address.to_owned()).filter(|address| !address.is_empty()),
        message: secrets.mask(message).into_owned(),
    };
    let checks = plan.failed_checks.iter().map(|check| {
        let message = if check.messages.is_empty() {
            "The condition does not hold.".into()
        } else {
            check.messages.join("\n")
        };
        notice(NoticeKind::FailedCheck, &check.address, &message)
    });
    let invocations = plan.invocations.iter().map(|action| {
        let when = action
            .triggered_by
            .as_ref()
            .map(|trigger| format!(" when it changes {trigger}"))
            .unwrap_or_default();
        notice(
            NoticeKind::Invocation,
            &action.address,
            &format!("The apply runs this action{when}. whyplan does not judge what it does."),
        )
    });
    let diagnostics = plan.diagnostics.iter().map(|it| {
        let kind = if it.is_error {
            NoticeKind::Error
        } else {
            NoticeKind::Warning
        };
        notice(
            kind,
            it.address.as_deref().unwrap_or_default(),
            format!("{}\n{}", it.summary, it.detail).trim_end(),
        )
    });
    let mut notices: Vec<Notice> = diagnostics.chain(checks).chain(invocations).collect();
    notices.sort_by_key(|notice| {
        (
            notice.kind != NoticeKind::Error,
            notice.kind == NoticeKind::Warning,
        )
    });
    notices
}

pub fn input(unit: &Unit<'_>) -> PlanInput {
    let plan = unit.plan;
    let mut hints = Vec::new();
    let has_release_facts = |it: &Subject<'_>| {
        !it.defects.is_empty() || !unit.knowledge.leads(&it.address().resource_type).is_empty()
    };
    if unit
        .subjects
        .iter()
        .any(|subject| subject.release.exact.is_none() && has_release_facts(subject))
    {
        hints.push(format!(
            "Add {} to check the exact provider releases for known defects.",
            if plan.legacy {
                "the output of `terraform version`"
            } else {
                "`.terraform.lock.hcl`"
            }
        ));
    }
    let mut providers: Vec<Provider> = plan
        .providers
        .iter()
        .map(|provider| Provider {
            name: provider.name().to_owned(),
            version: provider.version.clone(),
            constraint: Some(provider.constraints.join(", ")).filter(|text| !text.is_empty()),
        })
        .collect();
    for subject in unit.subjects {
        if subject.release.name != "terraform"
            && !providers
                .iter()
                .any(|known| known.name == subject.release.name)
        {
            providers.push(Provider {
                name: subject.release.name.clone(),
                version: None,
                constraint: None,
            });
        }
    }
    providers.sort_by(|a, b| a.name.cmp(&b.name));
    let (form, richer) = match plan.form {
        Form::Saved => (kinds::Form::Saved, ""),
        Form::Json => (
            kinds::Form::Json,
            "The saved plan (`-out`) would add locals, `lifecycle`, and the file and line of each argument.",
        ),
        Form::Text if plan.legacy => (
            kinds::Form::Text,
            "Terraform 0.11 and earlier have no richer form.",
        ),
        Form::Text => (
            kinds::Form::Text,
            "Text hides unchanged settings, such as deletion protection, and all references; `terraform show -json` of the saved plan has them.",
        ),
        Form::Stream => (
            kinds::Form::Stream,
            "It has no attributes, so causes and most risks cannot be told; `terraform show -json` of the saved plan has them.",
        ),
    };
    hints.splice(
        ..0,
        Some(richer.to_owned()).filter(|hint| !hint.is_empty() && !unit.subjects.is_empty()),
    );
    PlanInput {
        unit: plan.unit.clone(),
        form,
        tool_version: plan.tool_version.clone(),
        providers,
        hints,
    }
}
