//! Gathers each root cause with all that follows from it, and changes that are alike with each other.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Reason, sorted_by_key};
use whyplan_report::kinds::{CauseKind, Outcome, Severity, Since};

use crate::findings::Follows;
use crate::judge::{Judgement, OnlyTags};
use crate::subject::Subject;
use crate::unit::Unit;

/// Each number is the index of a subject.
pub struct Story<'a> {
    pub theme: Theme<'a>,
    /// Where its chains start, the worst first.
    pub heads: Vec<usize>,
    /// Chain by chain. A cause comes before its consequences.
    pub members: Vec<usize>,
    pub severity: Severity,
}

/// Chains with the same theme make one story.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Theme<'a> {
    /// They start at the data source with this address.
    Source(&'a str),
    /// The same change to instances of one block, or to the same block of several modules.
    Alike {
        block: (&'a str, &'a str),
        action: &'a Action,
        cause: CauseKind,
        attribute: Option<&'a str>,
        is_mixed: bool,
    },
    /// A new release of the provider with this name brings them.
    Upgrade(&'a str),
    ModuleRemoved(Option<&'a str>),
    DestroyPlan,
    Alone(usize),
    Created,
    Imported,
    Forgotten,
    Tags(OnlyTags),
    SameMeaning,
    Moved,
    Read,
}

/// In the order of the plan.
pub fn gather<'a>(unit: &'a Unit<'_>, judgements: &[Judgement<'a>]) -> Vec<Story<'a>> {
    let mut chains: Vec<Vec<usize>> = vec![Vec::new(); judgements.len()];
    for (index, judgement) in judgements.iter().enumerate() {
        chains[judgement.chain.head].push(index);
    }
    let mut positions: FxHashMap<(Theme<'a>, Apart), usize> = FxHashMap::default();
    let mut groups: Vec<(Theme<'a>, Vec<usize>)> = Vec::new();
    for (head, chain) in chains.iter_mut().enumerate() {
        if chain.is_empty() {
            continue;
        }
        tiny_sort::stable::sort_by_key(chain, |index| judgements[*index].chain.depth);
        let is_quiet = chain.len() == 1 && judgements[head].risks.is_empty();
        let theme = theme(unit, &unit.subjects[head], &judgements[head], is_quiet);
        let position = *positions
            .entry((theme, apart(unit, head, &judgements[head])))
            .or_insert(groups.len());
        if position == groups.len() {
            groups.push((theme, Vec::new()));
        }
        groups[position].1.push(head);
    }

    let worst = |head: usize| {
        let severities = chains[head].iter().map(|index| judgements[*index].severity);
        severities.fold(Severity::None, Severity::max)
    };
    let story = |(theme, heads): (Theme<'a>, Vec<usize>)| {
        let heads = sorted_by_key(heads, |head| Reverse(worst(*head)));
        Story {
            theme,
            members: heads
                .iter()
                .flat_map(|head| &chains[*head])
                .copied()
                .collect(),
            severity: worst(heads[0]),
            heads,
        }
    };
    groups.into_iter().map(story).collect()
}

/// What keeps two chains of one theme in stories of their own.
type Apart = (Option<bool>, Option<Since>, Option<Outcome>);

fn apart(unit: &Unit<'_>, head: usize, judgement: &Judgement<'_>) -> Apart {
    let since = unit
        .standing(&unit.subjects[head])
        .map(|standing| standing.since);
    (judgement.edited(), since, judgement.outcome)
}

/// A head `is_quiet` if it has no risk and nothing follows it.
fn theme<'a>(
    unit: &Unit<'_>,
    head: &'a Subject<'a>,
    judgement: &Judgement<'a>,
    is_quiet: bool,
) -> Theme<'a> {
    let (change, causes, main) = (head.change, judgement.causes, &judgement.causes.main);
    if let Some(Follows::Source(address)) = &main.follows {
        return Theme::Source(&address.text);
    }
    if main.is_from_upgrade {
        return Theme::Upgrade(&head.release.name);
    }
    let is_edit = main.kind == CauseKind::Edit;
    let is_mixed = causes.is_mixed(head);
    let is_quiet = is_quiet && !is_mixed;
    if is_quiet
        && is_edit
        && let Some(only_tags) = judgement.only_tags
    {
        return Theme::Tags(only_tags);
    }
    let is_same =
        || main.kind == CauseKind::Equivalent && causes.substantial(head).next().is_none();
    match &change.action {
        Action::Create if is_quiet && is_edit => Theme::Created,
        Action::NoOp if is_quiet && change.import.is_some() => Theme::Imported,
        Action::NoOp if is_quiet => Theme::Moved,
        Action::Read if is_quiet => Theme::Read,
        Action::Forget if is_quiet => Theme::Forgotten,
        Action::Update if is_quiet && is_same() => Theme::SameMeaning,
        Action::Delete if is_edit && change.reason == Some(Reason::NoModule) => {
            Theme::ModuleRemoved(
                change
                    .address
                    .modules
                    .first()
                    .map(|step| step.name.as_str()),
            )
        }
        Action::Delete if is_edit && change.reason.is_none() && unit.graph.only_deletes() => {
            Theme::DestroyPlan
        }
        _ if main.kind == CauseKind::Readdress => Theme::Alone(head.index),
        action => Theme::Alike {
            block: (&change.address.resource_type, &change.address.name),
            action,
            cause: main.kind,
            attribute: causes.delta.map(|index| head.deltas[index].path.top()),
            is_mixed,
        },
    }
}

impl Theme<'_> {
    /// Whether nothing in such a story needs a reviewer.
    pub fn is_noise(self) -> bool {
        matches!(
            self,
            Self::Tags(OnlyTags::Describing) | Self::SameMeaning | Self::Moved | Self::Read
        )
    }
}
