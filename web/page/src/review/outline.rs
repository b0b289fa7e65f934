//! Reduces a story's chain of causes to a tree that stays legible however many changes it has.

use std::collections::BTreeMap;

use whyplan_report::model::Change;

const MOST_BRANCHES: usize = 5;
const MOST_DEPTH: usize = 5;

/// Changes that are alike and follow the same node.
#[derive(Debug, PartialEq)]
pub struct Node {
    /// Positions in the report's changes; the first is the worst.
    pub changes: Vec<usize>,
    pub children: Branches,
}

#[derive(Debug, Default, PartialEq)]
pub struct Branches {
    pub nodes: Vec<Node>,
    /// Changes that did not fit, with all that follows them.
    pub rest: Vec<usize>,
}

/// `members` are a story's changes. The top branches are those that follow no other member.
pub fn outline(changes: &[Change], members: &[usize]) -> Branches {
    let mut by_address: BTreeMap<&str, usize> = BTreeMap::new();
    by_address.extend(
        members
            .iter()
            .rev()
            .map(|index| (changes[*index].address.as_str(), *index)),
    );
    let mut followers: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    for (position, &index) in members.iter().enumerate() {
        let parent = changes[index]
            .cause
            .follows
            .as_deref()
            .and_then(|address| by_address.get(address))
            .copied();
        followers
            .entry(parent.filter(|_| position > 0))
            .or_default()
            .push(index);
    }
    branches(
        changes,
        followers.remove(&None).unwrap_or_default(),
        &mut followers,
        0,
    )
}

fn branches(
    changes: &[Change],
    mut siblings: Vec<usize>,
    followers: &mut BTreeMap<Option<usize>, Vec<usize>>,
    depth: usize,
) -> Branches {
    siblings.sort_by_key(|index| std::cmp::Reverse(changes[*index].severity));
    let is_crowded = siblings.len() > MOST_BRANCHES;
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut rest = Vec::new();
    for index in siblings {
        let kind = |index: usize| {
            (
                &changes[index].resource_type,
                changes[index].action,
                &changes[index].cause.attribute,
            )
        };
        match groups
            .iter()
            .position(|group| is_crowded && kind(group[0]) == kind(index))
        {
            Some(group) => groups[group].push(index),
            None if groups.len() < MOST_BRANCHES && depth < MOST_DEPTH => groups.push(vec![index]),
            None => rest.push(index),
        }
    }
    let mut next = 0;
    while let Some(&index) = rest.get(next) {
        rest.extend(followers.remove(&Some(index)).unwrap_or_default());
        next += 1;
    }
    let node = |group: Vec<usize>| {
        let below = group
            .iter()
            .flat_map(|index| followers.remove(&Some(*index)).unwrap_or_default())
            .collect();
        Node {
            children: branches(changes, below, followers, depth + 1),
            changes: group,
        }
    };
    Branches {
        nodes: groups.into_iter().map(node).collect(),
        rest,
    }
}
