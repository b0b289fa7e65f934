//! Puts together what the rules found about each change, and rates it.

use whyplan_plan::{Action, Mode, Order};
use whyplan_report::kinds::{self, CauseKind, Confidence, Edit, Severity};
use whyplan_report::model::{Cause, Change, DiffRow, Fix, Risk};

use crate::causes::{Causes, Chain, Follows, Role};
use crate::risks::{self, Review};
use crate::unit::{Subject, Unit};
use crate::{diff, versions};

/// The most deltas of one change that a report shows.
pub const MAX_DELTAS: usize = 500;
const MAX_FIXES: usize = 6;

/// The changes, without their [`rows`].
pub fn describe(unit: &Unit<'_>, causes: &[Causes], chains: &[Chain]) -> Vec<Change> {
    let mut followers: Vec<Vec<usize>> = vec![Vec::new(); causes.len()];
    for (subject, causes) in unit.subjects.iter().zip(causes) {
        for (_, finding) in causes.attributes(subject) {
            if let Some(Follows::Change(earlier)) = finding.follows {
                followers[earlier].push(subject.index);
            }
        }
    }
    let described = unit.subjects.iter().enumerate().map(|(index, subject)| {
        describe_one(
            &Review {
                unit,
                subject,
                causes: &causes[index],
                followers: &followers[index],
            },
            &chains[index],
        )
    });
    described.collect()
}

fn describe_one(review: &Review<'_, '_>, chain: &Chain) -> Change {
    let Review {
        unit,
        subject,
        causes,
        ..
    } = *review;
    let (change, main) = (subject.change, &causes.main);
    let found = risks::find(review);
    let (versions, release_fixes) = versions::find(unit, subject, causes);

    // What removes the cause comes first. Other attributes' fixes count unless the change is explained as a whole.
    let of_attributes = causes
        .attributes(subject)
        .filter(|_| causes.delta.is_some())
        .filter(|(_, it)| it.kind != CauseKind::Equivalent);
    let mut fixes: Vec<Fix> = Vec::with_capacity(main.fixes.len());
    for fix in main
        .fixes
        .iter()
        .chain(&release_fixes)
        .chain(&found.fixes)
        .chain(of_attributes.flat_map(|(_, finding)| &finding.fixes))
    {
        if fixes.len() < MAX_FIXES && !fixes.iter().any(|earlier| earlier.code == fix.code) {
            fixes.push(fix.clone());
        }
    }
    let mut forced_by: Vec<String> = match main.kind {
        CauseKind::Forced => Vec::new(),
        _ => change
            .replace_paths
            .iter()
            .flatten()
            .map(|path| forcing_name(unit, subject, path))
            .collect(),
    };
    forced_by.sort();
    forced_by.dedup();

    Change {
        unit: unit.plan.unit.clone(),
        address: change.address.text.clone(),
        deposed: change.deposed.clone(),
        resource_type: change.address.resource_type.to_string(),
        module: change.address.module(),
        action: action(&change.action),
        order: match change.action {
            Action::Replace(Order::DestroyFirst) => Some(kinds::Order::DestroyFirst),
            Action::Replace(Order::CreateFirst) => Some(kinds::Order::CreateFirst),
            Action::Replace(Order::KeepOld) => Some(kinds::Order::KeepOld),
            _ => None,
        },
        moved_from: change.moved_from.as_ref().map(|old| old.text.clone()),
        imported: change.import.is_some(),
        severity: severity(review, &found.risks),
        unknown_type: subject.traits.guessed,
        accepted: None,
        forced_by,
        cause: Cause {
            kind: main.kind,
            rule: None,
            confidence: main.confidence,
            root: chain.root.clone(),
            explanation: explanation(review),
            attribute: causes
                .delta
                .map(|index| unit.secrets.mask(&subject.deltas[index].label).into_owned()),
            follows: main.follows.as_ref().map(|follows| match follows {
                Follows::Change(index) => unit.subjects[*index].address().text.clone(),
                Follows::Source(address) => address.clone(),
            }),
            evidence: main.evidence.clone(),
        },
        risks: found.risks,
        versions,
        fixes,
        diff: Vec::new(),
    }
}

/// A path ends where the value becomes sensitive, because the keys of a secret map are secret too.
fn forcing_name(unit: &Unit<'_>, subject: &Subject<'_>, path: &whyplan_plan::Path) -> String {
    let is_open = |length: &usize| {
        [&subject.change.before, &subject.change.after]
            .iter()
            .all(|side| !side.at(&path[..*length]).is_sensitive())
    };
    let length = (1..path.len()).take_while(is_open).count() + 1;
    unit.secrets
        .mask(&whyplan_plan::Path(path.iter().take(length).cloned().collect()).to_string())
        .into_owned()
}

/// The main cause, and the other attributes that force the replacement as well.
fn explanation(review: &Review<'_, '_>) -> String {
    let Review {
        unit,
        subject,
        causes,
        ..
    } = *review;
    let Some(main) = causes.delta.map(|index| &subject.deltas[index]) else {
        return causes.main.explanation.clone();
    };
    let mut others: Vec<&str> = subject
        .deltas
        .iter()
        .filter(|it| it.forces && it.path.top() != main.path.top())
        .map(|it| it.path.top())
        .collect();
    others.dedup();
    if others.is_empty() {
        return causes.main.explanation.clone();
    }
    let verb = if others.len() == 1 { "forces" } else { "force" };
    let names = whyplan_report::prose::list(
        others
            .into_iter()
            .map(|name| whyplan_report::prose::code(unit.secrets.mask(name))),
        3,
    );
    format!("{} {names} {verb} it too.", causes.main.explanation)
}

pub fn rows(unit: &Unit<'_>, subject: &Subject<'_>, causes: &Causes) -> Vec<DiffRow> {
    let mut rows = Vec::with_capacity(subject.deltas.len().min(MAX_DELTAS));
    for (delta, role) in subject.deltas.iter().zip(&causes.roles).take(MAX_DELTAS) {
        rows.extend(diff::rows(delta, unit.secrets).into_iter().map(|row| {
            // Inside a document that really changes, the service's own `[]` and `null` are beside the point.
            let is_filler = !row.decoded.is_empty() && row.minor && delta.sameness.is_none();
            DiffRow {
                minor: matches!(role, Role::Minor) || is_filler,
                cause: role.finding().map(|it| it.kind),
                forces: row.forces && !is_filler,
                ..row
            }
        }));
    }
    rows.sort_by_key(|row| (!row.forces, row.minor));
    if let Some(left_out) = subject
        .deltas
        .len()
        .checked_sub(MAX_DELTAS)
        .filter(|count| *count > 0)
    {
        rows.push(DiffRow {
            note: Some(format!("{left_out} more differences are left out")),
            ..DiffRow::new("…".into(), Edit::Change)
        });
    }
    rows
}

pub fn action(action: &Action) -> kinds::Action {
    match action {
        Action::NoOp => kinds::Action::NoOp,
        Action::Create => kinds::Action::Create,
        Action::Read => kinds::Action::Read,
        Action::Update => kinds::Action::Update,
        Action::Replace(_) => kinds::Action::Replace,
        Action::Delete => kinds::Action::Delete,
        Action::Forget => kinds::Action::Forget,
        Action::Unfamiliar(_) => kinds::Action::Unknown,
    }
}

/// The worst risk, but never less than the action deserves by itself.
fn severity(review: &Review<'_, '_>, risks: &[Risk]) -> Severity {
    let Review {
        unit,
        subject,
        causes,
        ..
    } = *review;
    let traits = &subject.traits;
    let floor = match &subject.change.action {
        _ if subject.address().mode != Mode::Managed => Severity::None,
        Action::NoOp | Action::Read => Severity::None,
        Action::Unfamiliar(_) => Severity::High,
        Action::Update if is_only_labels(unit, subject, causes) => Severity::None,
        Action::Update
            if causes.main.kind == CauseKind::Equivalent
                && causes.main.confidence == Confidence::Certain =>
        {
            Severity::None
        }
        Action::Create if causes.main.kind == CauseKind::Drift && traits.holds.is_some() => {
            Severity::Medium
        }
        Action::Create | Action::Update | Action::Forget => Severity::Low,
        // "Not known" is not "safe".
        Action::Replace(_) | Action::Delete if traits.guessed => Severity::Medium,
        Action::Replace(_) | Action::Delete
            if traits.harmless || !risks.is_empty() || !subject.leaves_gap() =>
        {
            Severity::Low
        }
        Action::Replace(_) | Action::Delete => Severity::Medium,
    };
    risks
        .iter()
        .map(|risk| risk.severity)
        .fold(floor, Severity::max)
}

pub fn is_only_labels(unit: &Unit<'_>, subject: &Subject<'_>, causes: &Causes) -> bool {
    let mut changed = causes.substantial(subject).peekable();
    changed.peek().is_some()
        && changed
            .all(|delta| unit.is_label(delta) && !subject.traits.restarts.matches(&delta.dotted))
}
