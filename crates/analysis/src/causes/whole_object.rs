//! Causes that concern the object and no one attribute: it is new, gone, moved, or replaced by force.

use whyplan_plan::{Action, Reason};
use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::prose::code;

use super::{Finding, Follows, deferred_read};
use crate::fixes;
use crate::unit::{Subject, Unit};

pub fn explain(unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Finding> {
    let change = subject.change;
    Some(match &change.action {
        Action::Create => created(unit, subject),
        Action::Delete => deleted(subject),
        Action::Read => deferred_read::of_read(unit, subject),
        Action::Forget => stated(
            CauseKind::Edit,
            "Terraform stops managing it, as the configuration asks. The object itself stays."
                .into(),
        ),
        Action::NoOp => match &change.moved_from {
            Some(old) => stated(
                CauseKind::Edit,
                format!(
                    "It moves from {} in the state. The object itself stays as it is.",
                    code(old)
                ),
            ),
            None => stated(
                CauseKind::Edit,
                "An `import` block adopts an existing object, which stays as it is.".into(),
            ),
        },
        Action::Unfamiliar(words) => {
            let explanation = format!(
                "The plan's action is {}, which this release of whyplan does not know. Read Terraform's own output for it.",
                code(words)
            );
            Finding::new(CauseKind::Unknown, Confidence::Possible, explanation)
                .because("The action is not one of format 1.2.".to_owned())
        }
        Action::Replace(_) => return forced(unit, subject),
        Action::Update => return None,
    })
}

/// An update or replacement in which no attribute has a cause.
pub fn unexplained(unit: &Unit<'_>, subject: &Subject<'_>) -> Finding {
    let change = subject.change;
    let explanation = if change.before.is_hidden()
        || (subject.deltas.is_empty() && unit.plan.config.is_none())
    {
        "The input shows no attribute that changes; `terraform show -json` of the saved plan would."
    } else if subject.deltas.is_empty() {
        "No attribute differs. The provider asks for it, or a write-only argument changes, which no plan shows."
    } else {
        "Only attributes that the provider computes differ, so the provider itself asks for it."
    };
    Finding::new(CauseKind::Unknown, Confidence::Possible, explanation.into()).because(format!(
        "The plan has it {} and gives no reason.",
        subject.fate()
    ))
}

fn stated(kind: CauseKind, explanation: String) -> Finding {
    Finding::new(kind, Confidence::Certain, explanation).because("The plan states it.".to_owned())
}

fn created(unit: &Unit<'_>, subject: &Subject<'_>) -> Finding {
    match subject.drift {
        Some(drift) if drift.action == Action::Delete => {
            let explanation =
                "It was deleted outside Terraform, and the plan makes it again, without whatever it held."
                    .to_owned();
            Finding::new(CauseKind::Drift, Confidence::Certain, explanation)
                .because("The refresh did not find the object that the state records.".to_owned())
        }
        _ if unit.graph.was_refreshed(subject.address()) => {
            let explanation =
                "It was probably deleted outside Terraform, and the plan makes it again."
                    .to_owned();
            Finding::new(CauseKind::Drift, Confidence::Likely, explanation).because(
                "The run refreshed an object at this address, so the state had one.".to_owned(),
            )
        }
        _ => Finding::new(
            CauseKind::Edit,
            Confidence::Likely,
            "It is new in the configuration.".into(),
        )
        .because("The state has no object at this address.".to_owned()),
    }
}

fn deleted(subject: &Subject<'_>) -> Finding {
    let (change, address) = (subject.change, subject.address());
    if change.deposed.is_some() {
        return stated(CauseKind::Forced, "It is the old object of an earlier replacement that did not finish, and this plan clears it away.".into());
    }
    let key = address.key.as_ref().map(code).unwrap_or_default();
    let explanation = match change.reason {
        Some(Reason::NoResourceConfig) => {
            format!("{} is no longer in the configuration.", code(address.resource()))
        }
        Some(Reason::NoModule) => {
            format!("Its module, {}, is no longer in the configuration.", code(address.module()))
        }
        Some(Reason::CountIndex) => format!("`count` no longer reaches index {key}."),
        Some(Reason::EachKey) => format!("The key {key} is no longer in `for_each`."),
        Some(Reason::WrongRepetition) => {
            "The block's use of `count` or `for_each` has changed, so this address no longer exists.".into()
        }
        Some(Reason::Disabled) => "Its `enabled` argument is false.".into(),
        Some(Reason::NoMoveTarget) => {
            let from =
                change.moved_from.as_ref().map(|old| format!(" from {}", code(old))).unwrap_or_default();
            format!(
                "A `moved` block sends it{from} to an address that the configuration does not declare. Check that block's `to` for a typing error."
            )
        }
        _ => {
            let explanation = if subject.config.is_some() && address.key.is_none() {
                "It is still in the configuration, so the plan was probably made with `-destroy`."
            } else {
                "The configuration no longer has this instance, or the plan was made with `-destroy`."
            };
            return Finding::new(CauseKind::Edit, Confidence::Likely, explanation.into())
                .because("The plan gives no reason for the delete.".to_owned());
        }
    };
    // The reason is certain, but a rename would give the same one.
    Finding::new(CauseKind::Edit, Confidence::Likely, explanation)
        .because("The plan gives this as its reason.".to_owned())
}

fn forced(unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Finding> {
    let address = subject.address().canonical();
    Some(match subject.change.reason? {
        Reason::Tainted => {
            let fix = fixes::command(
                "Clear the taint, if the object works",
                &["terraform", "untaint", &address],
                "Whatever failed when it was created, such as a provisioner, is not run again.",
            );
            stated(
                CauseKind::Forced,
                "It is tainted: its creation failed part of the way, or someone ran `terraform taint`."
                    .into(),
            )
            .fix(fix)
        }
        Reason::Requested => {
            let fix = fixes::command(
                "Plan again without `-replace`, if it was not meant",
                &["terraform", "plan", "-out=tfplan"],
                "The object stays as it is.",
            );
            stated(
                CauseKind::Forced,
                "The plan was made with `-replace` for this address.".into(),
            )
            .fix(fix)
        }
        Reason::Triggered => triggered(unit, subject),
        _ => return None,
    })
}

fn triggered(unit: &Unit<'_>, subject: &Subject<'_>) -> Finding {
    let trigger = subject
        .config
        .iter()
        .flat_map(|config| &config.replace_triggered_by)
        .find_map(|reference| {
            let (local, _) = whyplan_plan::Address::parse_reference(reference)?;
            let address = local.within(&subject.address().modules);
            unit.graph.changes_at(&address).first().copied()
        });
    match trigger {
        Some(trigger) => stated(
            CauseKind::Forced,
            format!("Its `replace_triggered_by` names {}, which is {}.", trigger.name(), trigger.fate()),
        )
        .following(Follows::Change(trigger.index)),
        None => stated(
            CauseKind::Forced,
            "Something in its `replace_triggered_by` changes. Only the saved plan (`-out`) says what.".into(),
        ),
    }
}
