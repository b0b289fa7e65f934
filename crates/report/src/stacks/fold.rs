//! Tells a story once, however many stacks have it.

use std::collections::{BTreeMap, BTreeSet};

use crate::addresses;
use crate::model::{Change, Notice, Report, Story};
use crate::prose::{code, count, list};

const MOST_NAMED: usize = 24;

/// A report for a view, and never for a gate: it lacks the changes of the stories that repeat.
pub struct Folded<'a> {
    pub report: Report,
    /// For each story of `report`, its position in the whole report.
    pub origins: Vec<usize>,
    /// For each story of `report`, the forms that it takes. The first is the one that is told.
    pub variants: Vec<Vec<Variant<'a>>>,
}

/// The stacks in which a story has the same addresses, values and fixes.
pub struct Variant<'a> {
    pub stacks: Vec<&'a str>,
    pub changes: Vec<&'a Change>,
}

impl Report {
    #[doc(hidden)]
    pub fn folded(&self) -> Folded<'_> {
        let mut folded = Folded {
            report: Self {
                summary: self.summary.clone(),
                verdict: self.verdict.clone(),
                warnings: self.warnings.clone(),
                inputs: self.inputs.clone(),
                outputs: self.outputs.clone(),
                drift: self.drift.clone(),
                notices: fold_notices(&self.notices),
                gone: self.gone.clone(),
                left_out: self.left_out.clone(),
                ..Self::empty()
            },
            origins: Vec::new(),
            variants: Vec::new(),
        };
        for group in self.alike_stories() {
            let variants = self.variants(&group);
            let mut story = self.stories[group[0]].clone();
            let start = folded.report.changes.len();
            let told = variants[0].changes.iter().copied().cloned();
            folded.report.changes.extend(told);
            story.changes = (start..folded.report.changes.len()).collect();
            if group.len() > 1 {
                story.title += &whereabouts(&variants);
                story.unit = None;
            }
            folded.report.stories.push(story);
            folded.origins.push(group[0]);
            folded.variants.push(variants);
        }
        folded
    }

    /// Positions in `stories`. A group has at most one story of a stack.
    fn alike_stories(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut repeats = BTreeMap::<_, usize>::new();
        let mut positions = BTreeMap::new();
        for (index, story) in self.stories.iter().enumerate() {
            let gist = self.gist(story);
            let repeat = repeats.entry((gist.clone(), &story.unit)).or_default();
            *repeat += 1;
            let position = *positions.entry((gist, *repeat)).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push(index);
        }
        groups
    }

    /// Equal for stories with one cause, the same effects and the same risks, in whichever module.
    fn gist(&self, story: &Story) -> String {
        let of_change = |change: &Change| {
            let cause = &change.cause;
            let risks = change.risks.iter();
            let risks = risks.map(|risk| {
                let accepted = &risk.accepted;
                (
                    risk.kind,
                    &risk.rule,
                    risk.severity,
                    risk.confidence,
                    accepted,
                )
            });
            let rows = change.diff.iter().filter(|row| !row.minor);
            format!(
                "{:?}",
                (
                    (local_name(&change.address), change.action, change.order),
                    (change.severity, &change.accepted, change.edited),
                    (change.since, change.outcome, &change.cannot_tell),
                    (cause.kind, &cause.rule, &cause.attribute),
                    Vec::from_iter(risks),
                    Vec::from_iter(rows.map(|row| &row.path)),
                )
            )
        };
        let effects: BTreeSet<String> = self.members(story).map(of_change).collect();
        let root = local_name(&story.root);
        format!("{root} {:?} {} {effects:?}", story.severity, story.noise)
    }

    fn variants(&self, group: &[usize]) -> Vec<Variant<'_>> {
        let mut variants: Vec<Variant<'_>> = Vec::new();
        for story in group.iter().map(|index| &self.stories[*index]) {
            let changes: Vec<&Change> = self.members(story).collect();
            let stack = story.unit.as_deref().unwrap_or_default();
            match variants.iter_mut().find(|known| known.is_form_of(&changes)) {
                Some(known) => known.stacks.push(stack),
                None => variants.push(Variant {
                    stacks: vec![stack],
                    changes,
                }),
            }
        }
        variants
    }

    fn members<'a>(&'a self, story: &'a Story) -> impl Iterator<Item = &'a Change> {
        story.changes.iter().map(|index| &self.changes[*index])
    }
}

impl Variant<'_> {
    pub fn named(&self) -> String {
        list(self.stacks.iter().map(code), 3)
    }

    pub fn has_addresses_of(&self, other: &Self) -> bool {
        let own = self.changes.iter().map(|change| &change.address);
        own.eq(other.changes.iter().map(|change| &change.address))
    }

    fn is_form_of(&self, changes: &[&Change]) -> bool {
        let is_same = |(own, other): (&&Change, &&Change)| {
            let [own_rows, other_rows] =
                [own, other].map(|change| change.diff.iter().filter(|row| !row.minor));
            own.address == other.address
                && own_rows.eq(other_rows)
                && own.cause.explanation == other.cause.explanation
                && own.versions == other.versions
                && own.risks == other.risks
                && own.fixes == other.fixes
                && own.edited_at == other.edited_at
        };
        self.changes.len() == changes.len() && self.changes.iter().zip(changes).all(is_same)
    }
}

/// Ends a title. A fix with one stack's values would do harm in another.
fn whereabouts(variants: &[Variant<'_>]) -> String {
    let stacks: Vec<&&str> = variants
        .iter()
        .flat_map(|variant| &variant.stacks)
        .collect();
    let mut text = format!(
        " (in {}: {}",
        count(stacks.len(), "stack"),
        list(stacks.iter().map(code), MOST_NAMED)
    );
    if variants.len() > 1 {
        text += &format!(
            ". The details differ; the values and fixes here are for {}",
            variants[0].named()
        );
    }
    text + ")"
}

/// The type and the name, with no module and no key.
fn local_name(address: &str) -> String {
    let mut names = addresses::parts(address);
    names.retain(|part| !part.starts_with('['));
    let last_two = &names[names.len().saturating_sub(2)..];
    last_two.concat().trim_start_matches('.').to_owned()
}

fn fold_notices(notices: &[Notice]) -> Vec<Notice> {
    let mut groups: Vec<Vec<&Notice>> = Vec::new();
    let mut positions = BTreeMap::new();
    for notice in notices {
        let codes: Vec<&String> = notice.fixes.iter().map(|fix| &fix.code).collect();
        let gist = (
            notice.kind,
            &notice.address,
            &notice.message,
            &notice.explanation,
            codes,
        );
        let position = *positions.entry(gist).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(notice);
    }
    let once = |group: Vec<&Notice>| {
        let units = list(group.iter().filter_map(|notice| notice.unit.clone()), 10);
        Notice {
            unit: (!units.is_empty()).then_some(units),
            ..group[0].clone()
        }
    };
    groups.into_iter().map(once).collect()
}
