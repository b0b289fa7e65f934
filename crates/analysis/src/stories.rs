//! Gathers each root cause with all that follows from it, and changes that are alike with each other.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Reason};
use whyplan_report::kinds::{self, CauseKind};
use whyplan_report::model::{Change, Report, Story};
use whyplan_report::prose::{code, count};

use crate::causes::{Causes, Chain, Follows};
use crate::changes;
use crate::unit::{Subject, Unit};

/// Chains with the same theme make one story.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Theme<'a> {
    /// They start at the same data source.
    Source(&'a str),
    /// The same change to instances of one block, or to the same block of several modules.
    Alike {
        block: (&'a str, &'a str),
        action: &'a Action,
        cause: CauseKind,
        attribute: Option<&'a str>,
    },
    ModuleRemoved(String),
    DestroyPlan,
    Alone(usize),
    Created,
    Imported,
    Forgotten,
    Labels,
    SameMeaning,
    Moved,
    Read,
}

/// `offset` is the position of this unit's first change in the report.
pub fn gather(
    unit: &Unit<'_>,
    causes: &[Causes],
    chains: &[Chain],
    changes: &[Change],
    offset: usize,
) -> Vec<Story> {
    let mut members: Vec<Vec<usize>> = vec![Vec::new(); chains.len()];
    chains
        .iter()
        .enumerate()
        .for_each(|(index, chain)| members[chain.head].push(index));
    let mut positions: FxHashMap<Theme<'_>, usize> = FxHashMap::default();
    let mut groups: Vec<(Theme<'_>, Vec<usize>)> = Vec::new();
    for (head, chain) in members
        .iter_mut()
        .enumerate()
        .filter(|(_, chain)| !chain.is_empty())
    {
        chain.sort_by_cached_key(|index| chains[*index].depth);
        let is_quiet = chain.len() == 1 && changes[head].risks.is_empty();
        let theme = theme(unit, &unit.subjects[head], &causes[head], is_quiet);
        let position = *positions.entry(theme.clone()).or_insert_with(|| {
            groups.push((theme, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(head);
    }

    let story = |(theme, mut heads): (Theme<'_>, Vec<usize>)| {
        let worst = |head: &usize| {
            members[*head]
                .iter()
                .map(|index| changes[*index].severity)
                .max()
        };
        heads.sort_by_cached_key(|head| Reverse(worst(head)));
        let all: Vec<usize> = heads
            .iter()
            .flat_map(|head| &members[*head])
            .copied()
            .collect();
        Story {
            unit: unit.plan.unit.clone(),
            root: changes[heads[0]].cause.root.clone(),
            severity: worst(&heads[0]).unwrap_or(kinds::Severity::None),
            title: title(unit, &theme, &heads, &all, changes),
            noise: matches!(
                theme,
                Theme::Labels | Theme::SameMeaning | Theme::Moved | Theme::Read
            ),
            changes: all.into_iter().map(|index| index + offset).collect(),
        }
    };
    groups.into_iter().map(story).collect()
}

fn theme<'a>(
    unit: &Unit<'_>,
    head: &'a Subject<'a>,
    causes: &'a Causes,
    is_quiet: bool,
) -> Theme<'a> {
    let (change, main) = (head.change, &causes.main);
    if let Some(Follows::Source(address)) = &main.follows {
        return Theme::Source(address);
    }
    let is_edit = main.kind == CauseKind::Edit;
    match &change.action {
        Action::Create if is_quiet && is_edit => Theme::Created,
        Action::NoOp if is_quiet && change.import.is_some() => Theme::Imported,
        Action::NoOp if is_quiet => Theme::Moved,
        Action::Read if is_quiet => Theme::Read,
        Action::Forget if is_quiet => Theme::Forgotten,
        Action::Update if is_quiet && is_edit && changes::is_only_labels(unit, head, causes) => {
            Theme::Labels
        }
        Action::Update
            if is_quiet
                && main.kind == CauseKind::Equivalent
                && causes.substantial(head).next().is_none() =>
        {
            Theme::SameMeaning
        }
        Action::Delete if is_edit && change.reason == Some(Reason::NoModule) => {
            Theme::ModuleRemoved(
                change
                    .address
                    .modules
                    .first()
                    .map(|step| step.name.to_string())
                    .unwrap_or_default(),
            )
        }
        Action::Delete if is_edit && change.reason.is_none() && unit.graph.only_deletes() => {
            Theme::DestroyPlan
        }
        _ if main.kind == CauseKind::Readdress => Theme::Alone(head.index),
        action => {
            let attribute = causes.delta.map(|index| head.deltas[index].path.top());
            Theme::Alike {
                block: (&change.address.resource_type, &change.address.name),
                action,
                cause: main.kind,
                attribute,
            }
        }
    }
}

fn title(
    unit: &Unit<'_>,
    theme: &Theme<'_>,
    heads: &[usize],
    all: &[usize],
    changes: &[Change],
) -> String {
    let (lead, subject) = (&changes[heads[0]], &unit.subjects[heads[0]]);
    let others = if heads.len() > 1 {
        format!(" and {} like it", heads.len() - 1)
    } else {
        String::new()
    };
    let who = format!("{}{others}", code(lead.label()));
    let (is, fate) = (if heads.len() > 1 { "are" } else { "is" }, subject.fate());
    let many = |noun: &str| {
        if heads.len() == 1 {
            code(lead.label())
        } else {
            count(heads.len(), noun)
        }
    };
    let attribute = code(lead.cause.attribute.as_deref().unwrap_or_default());
    let verb = if subject.change.action.is_replace() {
        "replaces"
    } else {
        "updates"
    };
    let mut followers = all.len() - heads.len();

    let start = match (theme, lead.cause.kind) {
        (Theme::Created | Theme::Imported | Theme::Forgotten, _) => {
            format!("{} {is} {fate}", many("resource"))
        }
        (Theme::Moved, _) => format!("{} {is} moved in the state only", many("resource")),
        (Theme::Read, _) => format!("{} {is} read during the apply", many("data source")),
        (Theme::Labels, _) => format!("Only tags or labels change on {}", many("resource")),
        (Theme::SameMeaning, _) => format!(
            "Only the spelling of a value changes on {}",
            many("resource")
        ),
        (Theme::DestroyPlan, _) => format!("{} {is} destroyed", many("resource")),
        (Theme::ModuleRemoved(_), _) => {
            format!(
                "Removing {} destroys {}",
                code(&lead.module),
                count(heads.len(), "resource")
            )
        }
        (Theme::Source(source), CauseKind::FloatingInput) => {
            format!("A new value from {} {verb} {who}", code(source))
        }
        (Theme::Source(source), _) => {
            format!("An earlier change to {} now {verb} {who}", code(source))
        }
        (_, CauseKind::DeferredRead) if lead.action == kinds::Action::Read => {
            let reader = all
                .iter()
                .map(|index| &changes[*index])
                .filter(|it| it.action != kinds::Action::Read)
                .max_by_key(|it| it.severity);
            followers = followers.saturating_sub(1);
            let effect = reader
                .map(|it| format!(", which {}s {}", it.action.label(), code(it.label())))
                .unwrap_or_default();
            format!("{who} {is} read only during the apply{effect}")
        }
        (_, CauseKind::Readdress) => {
            let same: Vec<&Change> = all
                .iter()
                .map(|index| &changes[*index])
                .filter(|it| it.cause.kind == CauseKind::Readdress)
                .collect();
            followers = all.len() - same.len();
            match (lead.action, same.as_slice()) {
                (kinds::Action::Delete, [_, new]) if new.action == kinds::Action::Create => {
                    format!(
                        "{who} is destroyed, only to come back as {}",
                        code(&new.address)
                    )
                }
                (kinds::Action::Delete, _) => format!(
                    "{who} and {} more are destroyed, only to come back under new addresses",
                    same.len() / 2 - 1
                ),
                _ => format!(
                    "A shifted `count` index disturbs {} of {}",
                    count(same.len(), "instance"),
                    code(subject.address().resource())
                ),
            }
        }
        (_, CauseKind::Drift) if lead.action == kinds::Action::Create => {
            format!("{who} {is} created again after a delete outside Terraform")
        }
        (_, CauseKind::Forced) if lead.action == kinds::Action::Replace => {
            format!("{who} {is} replaced by force")
        }
        _ if lead.cause.attribute.is_none() && lead.action == kinds::Action::Unknown => {
            format!("{who} has an action that whyplan does not know")
        }
        _ if lead.cause.attribute.is_none() => format!("{who} {is} {fate}"),
        (_, CauseKind::Edit) => format!("An edit to {attribute} {verb} {who}"),
        (_, CauseKind::Drift) => format!("Undoing an outside change to {attribute} {verb} {who}"),
        (_, CauseKind::FloatingInput) => format!("{attribute} moves by itself, which {verb} {who}"),
        (_, CauseKind::ProviderBug) => format!("A provider defect in {attribute} {verb} {who}"),
        (_, CauseKind::ProviderDefault) => {
            format!("The provider's default for {attribute} {verb} {who}")
        }
        (_, CauseKind::Equivalent) => format!("A respelled {attribute} {verb} {who}"),
        _ => format!("A change to {attribute} {verb} {who}"),
    };
    match followers {
        0 => start,
        1 => format!("{start}; 1 change follows"),
        _ => format!("{start}; {followers} changes follow"),
    }
}

/// Worst first: by severity, then by the gravest kind of risk, then what destroys, then what is large.
pub fn sort(report: &mut Report) {
    let changes = &report.changes;
    report.stories.sort_by_cached_key(|story| {
        let members = || story.changes.iter().map(|index| &changes[*index]);
        let gravest = members()
            .flat_map(|it| &it.risks)
            .filter(|risk| risk.severity == story.severity)
            .map(|risk| risk.kind)
            .min();
        let destroys =
            members().any(|it| matches!(it.action, kinds::Action::Delete | kinds::Action::Replace));
        let is_routine = members().all(|it| it.cause.kind == CauseKind::Edit);
        (
            story.noise,
            Reverse(story.severity),
            gravest.is_none(),
            gravest,
            !destroys,
            is_routine,
            Reverse(story.changes.len()),
        )
    });
}
