//! What every view says about a story: each risk, version and fix once, however many changes share
//! it.

use std::cmp::Reverse;

use crate::kinds::CauseKind;
use crate::model::{Change, Fix, Report, Risk, Story, VersionNote};

#[derive(Debug)]
pub struct Digest<'a> {
    /// The change whose cause explains the story.
    pub lead: &'a Change,
    /// Worst first.
    pub risks: Vec<Shared<'a, Risk>>,
    pub versions: Vec<Shared<'a, VersionNote>>,
    pub fixes: Vec<Shared<'a, Fix>>,
}

/// A finding about `change`, which `others` more changes of the story have in like form.
#[derive(Debug)]
pub struct Shared<'a, T> {
    pub finding: &'a T,
    pub change: &'a Change,
    pub others: usize,
}

impl Report {
    /// `None` for a story whose changes were left out of a shortened report.
    #[doc(hidden)]
    pub fn digest<'a>(&'a self, story: &Story) -> Option<Digest<'a>> {
        let changes: Vec<&Change> = story
            .changes
            .iter()
            .filter_map(|index| self.changes.get(*index))
            .collect();
        let mut risks = gather(
            &changes,
            |change| &change.risks,
            |risk| (&risk.kind, risk.severity, &risk.confidence, &risk.accepted),
        );
        risks.sort_by_key(|risk| (Reverse(risk.finding.severity), risk.finding.kind));
        Some(Digest {
            lead: lead(story, &changes)?,
            risks,
            versions: gather(
                &changes,
                |change| &change.versions,
                |note| (&note.kind, &note.attribute),
            ),
            fixes: distinct_fixes(&changes),
        })
    }
}

impl<T> Shared<'_, T> {
    /// " in `a` and 2 like it", where the story has several changes. `code` sets the address.
    pub fn place(&self, story: &Story, code: fn(&str) -> String) -> String {
        if story.changes.len() <= 1 {
            return String::new();
        }
        let address = code(&self.change.label());
        match self.others {
            0 => format!(" in {address}"),
            others => format!(" in {address} and {others} like it"),
        }
    }
}

fn lead<'a>(story: &Story, changes: &[&'a Change]) -> Option<&'a Change> {
    // A deferred read is best explained by what it does to its first reader.
    let follower = changes
        .iter()
        .find(|change| change.cause.root == story.root && change.cause.follows.is_some());
    match follower {
        Some(reader) if reader.cause.kind == CauseKind::DeferredRead => Some(reader),
        _ => changes.first().copied(),
    }
}

fn distinct_fixes<'a>(changes: &[&'a Change]) -> Vec<Shared<'a, Fix>> {
    let mut fixes: Vec<Shared<'a, Fix>> = Vec::new();
    for mut fix in gather(changes, |change| &change.fixes, |fix| &fix.title) {
        let code = &fix.finding.code;
        if fixes.iter().any(|kept| kept.finding.code.contains(code)) {
            continue;
        }
        // One provider upgrade, or one list of `moved` blocks, serves all the changes that ask for
        // it.
        if code.contains("moved {") || !code.contains("resource \"") {
            fix.others = 0;
        }
        fixes.push(fix);
    }
    fixes
}

/// Findings are alike when they have the same key on the same resource type.
fn gather<'a, T, K: PartialEq>(
    changes: &[&'a Change],
    findings: fn(&'a Change) -> &'a Vec<T>,
    key: fn(&'a T) -> K,
) -> Vec<Shared<'a, T>> {
    let mut gathered: Vec<Shared<'a, T>> = Vec::new();
    for change in changes {
        for finding in findings(change) {
            let is_alike = |earlier: &&mut Shared<'a, T>| {
                !std::ptr::eq(earlier.change, *change)
                    && earlier.change.resource_type == change.resource_type
                    && key(earlier.finding) == key(finding)
            };
            match gathered.iter_mut().find(is_alike) {
                Some(earlier) => earlier.others += 1,
                None => gathered.push(Shared {
                    finding,
                    change,
                    others: 0,
                }),
            }
        }
    }
    gathered
}
