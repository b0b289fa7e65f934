//! Links by value, for where references stop: an attribute whose old value was another resource's
//! old id, and which is unknown now just as that id is, most likely refers to it.

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Value};

use super::{Graph, MAX_INSTANCES};
use crate::diff::Delta;
use crate::needles::Needles;
use crate::shapes;
use crate::unit::Subject;

const MAX_VALUE: usize = 400;

/// An attribute of another change whose old value shows in the attribute asked about.
#[derive(Clone, Copy)]
pub struct Echo<'a> {
    pub subject: &'a Subject<'a>,
    pub attribute: &'a str,
    /// The attribute identifies its object, so the match is hardly chance.
    pub is_strong: bool,
}

pub(super) struct Echoes<'a> {
    by_old_value: FxHashMap<&'a str, Vec<Echo<'a>>>,
    /// The old values that are telling even inside other text.
    embedded: Needles<&'a str>,
    /// Changes whose counter moves, by their ids and names, and by the counter's old value.
    counters: FxHashMap<&'a str, Vec<&'a Subject<'a>>>,
    /// Changes of an object's own name, by the old name.
    renames: FxHashMap<&'a str, Vec<(&'a Subject<'a>, &'a Delta)>>,
    /// Created and replaced resources, by the last word of their type.
    new_by_last_word: FxHashMap<&'a str, Vec<&'a Subject<'a>>>,
}

impl<'a> Echoes<'a> {
    fn new(graph: &Graph<'a>) -> Self {
        let mut echoes = Self {
            by_old_value: FxHashMap::default(),
            embedded: Needles::default(),
            counters: FxHashMap::default(),
            renames: FxHashMap::default(),
            new_by_last_word: FxHashMap::default(),
        };
        let current = || {
            graph
                .subjects
                .iter()
                .filter(|subject| subject.change.deposed.is_none())
        };
        for is_strong in [true, false] {
            current().for_each(|subject| echoes.add_old_values(subject, is_strong));
        }
        for subject in current() {
            if let Some(counter) = subject.counter_delta() {
                for key in names(subject).chain(counter.before.text()) {
                    push_bounded(echoes.counters.entry(key).or_default(), subject);
                }
            }
            if let Some(word) = subject
                .address()
                .resource_type
                .rsplit('_')
                .next()
                .filter(|_| subject.change.action.creates())
            {
                push_bounded(echoes.new_by_last_word.entry(word).or_default(), subject);
            }
            let name = subject.traits.name_attribute().unwrap_or("name");
            for delta in subject.deltas.iter().filter(|delta| delta.dotted == name) {
                if let Some((old, _)) = delta.texts().filter(|(old, _)| old.len() >= 3) {
                    push_bounded(echoes.renames.entry(old).or_default(), (subject, delta));
                }
            }
        }
        let is_telling = |(text, echoes): &(&&str, &Vec<Echo<'_>>)| {
            echoes[0].is_strong || text.contains(|it: char| it.is_ascii_digit())
        };
        echoes.embedded = Needles::new(
            echoes
                .by_old_value
                .iter()
                .filter(is_telling)
                .map(|(text, _)| *text)
                .collect(),
        );
        echoes
    }

    fn add_old_values(&mut self, subject: &'a Subject<'a>, is_strong: bool) {
        let old_values: Vec<(&'a str, &'a Value)> = match subject.change.action {
            Action::Update | Action::Replace(_) => {
                // An attribute that forces a replacement is an argument, so it takes a value and gives none.
                let computed = subject
                    .deltas
                    .iter()
                    .filter(|delta| delta.after.is_unknown() && !delta.forces);
                computed
                    .map(|delta| (delta.label.as_str(), &delta.before))
                    .collect()
            }
            Action::Delete => subject
                .change
                .before
                .entries()
                .filter(|(name, _)| is_identifying(name))
                .collect(),
            Action::Create => subject
                .drift
                .iter()
                .flat_map(|drift| drift.before.entries())
                .filter(|(name, _)| subject.change.after.attribute(name).is_unknown())
                .collect(),
            _ => Vec::new(),
        };
        for (attribute, value) in old_values
            .into_iter()
            .filter(|(name, _)| is_identifying(name) == is_strong)
        {
            let Some(text) = value.text().filter(|text| {
                (3..=MAX_VALUE).contains(&text.len()) && !matches!(*text, "true" | "false" | "none")
            }) else {
                continue;
            };
            push_bounded(
                self.by_old_value.entry(text).or_default(),
                Echo {
                    subject,
                    attribute,
                    is_strong,
                },
            );
        }
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MAX_INSTANCES {
        list.push(item);
    }
}

fn is_identifying(attribute: &str) -> bool {
    const NAMES: &[&str] = &[
        "id",
        "arn",
        "name",
        "self_link",
        "hex",
        "dec",
        "b64_url",
        "b64_std",
        "result",
        "endpoint",
        "address",
        "url",
        "fqdn",
        "dns_name",
        "private_ip",
        "public_ip",
        "ip_address",
        "email",
        "qualified_arn",
        "invoke_arn",
    ];
    NAMES.contains(&attribute)
}

fn names<'a>(subject: &'a Subject<'a>) -> impl Iterator<Item = &'a str> {
    let attributes = ["id", "name", "arn"]
        .into_iter()
        .chain(subject.traits.name_attribute());
    attributes
        .filter_map(|name| subject.change.before.attribute(name).as_str())
        .filter(|text| text.len() >= 3)
}

impl<'a> Graph<'a> {
    fn echo_index(&self) -> &Echoes<'a> {
        self.echoes.get_or_init(|| Echoes::new(self))
    }

    /// The changes that the old value of `delta` may have come from, best first.
    pub fn echoes(&self, subject: &Subject<'_>, delta: &Delta) -> Vec<Echo<'a>> {
        let index = self.echo_index();
        let mut found: Vec<(usize, Echo<'a>)> = Vec::new();
        delta.before.for_each_leaf(&mut |_, leaf| {
            let Some(old) = leaf.text().filter(|_| found.len() < 8 * MAX_INSTANCES) else {
                return;
            };
            let old = crate::content::unwrap(old).text;
            let inside = index.embedded.find(old.as_bytes()).into_iter();
            let inside = inside
                .filter(|(range, _)| shapes::is_token_at(&old, range.start, range.end))
                .map(|(_, value)| *value);
            for value in inside.take(MAX_INSTANCES).chain([old.as_ref()]) {
                let echoes = index.by_old_value.get(value).into_iter().flatten();
                found.extend(echoes.map(|echo| {
                    (
                        if value == old {
                            usize::MAX
                        } else {
                            value.len()
                        },
                        *echo,
                    )
                }));
            }
        });
        found.extend(
            self.counter_echo(subject, delta)
                .map(|echo| (usize::MAX, echo)),
        );
        found.retain(|(_, echo)| echo.subject.index != subject.index);
        found.sort_by_cached_key(|(length, echo)| {
            let block = echo.subject.address().block();
            let stem = delta
                .path
                .leaf()
                .rsplit_once('_')
                .map_or(delta.path.leaf(), |(stem, _)| stem);
            std::cmp::Reverse((
                subject.change.depended_on.contains(&block),
                echo.is_strong,
                *length,
                echo.subject.address().resource_type.ends_with(stem),
                // What is replaced for a reason of its own is nearer the root than what follows it.
                !echo
                    .subject
                    .deltas
                    .iter()
                    .any(|it| it.forces && it.after.has_unknown()),
                echo.subject.address().modules == subject.address().modules,
            ))
        });
        found.into_iter().map(|(_, echo)| echo).collect()
    }

    /// A counter is too short to match by itself, so its owner must be named nearby, or be the only one.
    fn counter_echo(&self, subject: &Subject<'_>, delta: &Delta) -> Option<Echo<'a>> {
        let counters = &self.echo_index().counters;
        let old = delta.before.text()?;
        if counters.is_empty()
            || subject
                .counter()
                .is_some_and(|own| own.attribute == delta.dotted)
        {
            return None;
        }
        let last_number = shapes::numbers(old).next_back()?;
        let has_that_number = |owner: &&&'a Subject<'a>| {
            owner.index != subject.index
                && owner
                    .counter_delta()
                    .and_then(|it| it.before.text())
                    .is_some_and(|it| shapes::has_token(old, it))
        };
        let mut mentions = vec![
            old.trim_end_matches(last_number)
                .trim_end_matches(['-', ':', '_', 'v']),
        ];
        subject.change.before.for_each_leaf(&mut |_, leaf| {
            mentions.extend(leaf.as_str().filter(|text| text.len() >= 3))
        });
        let named = mentions
            .iter()
            .filter_map(|text| counters.get(text))
            .flatten()
            .find(has_that_number);
        let alone = || {
            let owners: Vec<_> = counters.get(old)?.iter().filter(has_that_number).collect();
            let beside: Vec<_> = owners
                .iter()
                .filter(|it| it.address().modules == subject.address().modules)
                .collect();
            let is_about_version = ["version", "revision"]
                .iter()
                .any(|word| delta.path.leaf().contains(word));
            match (beside.as_slice(), owners.as_slice()) {
                (&[&only], _) | (_, &[only]) => is_about_version.then_some(only),
                _ => None,
            }
        };
        let owner = named.or_else(alone)?;
        Some(Echo {
            subject: owner,
            attribute: &owner.counter_delta()?.label,
            is_strong: true,
        })
    }

    /// The change whose own name goes from and to what `delta` does.
    pub fn renamed_with(&self, subject: &Subject<'_>, delta: &Delta) -> Option<Echo<'a>> {
        let (old, _) = delta
            .texts()
            .filter(|_| delta.dotted != subject.traits.name_attribute().unwrap_or("name"))?;
        let renames = self.echo_index().renames.get(old)?;
        let (owner, name) = renames
            .iter()
            .find(|(owner, name)| owner.index != subject.index && name.texts() == delta.texts())?;
        Some(Echo {
            subject: owner,
            attribute: &name.label,
            is_strong: true,
        })
    }

    /// The only created or replaced resource, nearest first, whose type an attribute such as `subnet_id` names.
    pub fn named_like(&self, subject: &Subject<'_>, delta: &Delta) -> Option<&'a Subject<'a>> {
        let leaf = delta.path.leaf();
        let stem = ["_ids", "_id", "_arns", "_arn", "_name"]
            .iter()
            .find_map(|end| leaf.strip_suffix(end))
            .unwrap_or(leaf);
        let last_word = stem.rsplit('_').next()?.trim_end_matches('s');
        let fitting = self
            .echo_index()
            .new_by_last_word
            .get(last_word)?
            .iter()
            .filter(|owner| owner.index != subject.index);
        let beside: Vec<_> = fitting
            .clone()
            .filter(|owner| owner.address().modules == subject.address().modules)
            .collect();
        match (beside.as_slice(), fitting.collect::<Vec<_>>().as_slice()) {
            (&[only], _) | ([], &[only]) => Some(only),
            _ => None,
        }
    }
}
