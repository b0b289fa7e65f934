//! Links by value, for where references stop: an attribute whose old value was another resource's
//! old id, and which is unknown now just as that id is, most likely refers to it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Step, Value, sorted_by_key};

use super::index::MAX_INSTANCES;
use super::objects::Objects;
use crate::diff::{Delta, Label};
use crate::needles::Needles;
use crate::subject::Subject;
use crate::{content, shapes};

const SHORTEST_VALUE: usize = 3;
const LONGEST_VALUE: usize = 400;

/// An attribute of another change whose old value shows in the attribute asked about.
#[derive(Clone)]
pub struct Echo<'a> {
    pub subject: &'a Subject<'a>,
    pub attribute: Label,
    /// The attribute identifies its object, so the match is hardly chance.
    pub is_strong: bool,
    /// The destroyed object that had the old value, where `subject` only takes its place.
    pub instead_of: Option<&'a Subject<'a>>,
}

type ByText<'a, T> = FxHashMap<&'a str, Vec<T>>;

pub struct Echoes<'a> {
    by_old_value: ByText<'a, Echo<'a>>,
    /// The old values that are telling even inside other text.
    embedded: Needles<&'a str>,
    /// Changes whose counter moves, by their ids and names, and by the counter's old value.
    counters: ByText<'a, &'a Subject<'a>>,
    /// Changes of an object's own name, by the old name.
    renames: ByText<'a, (&'a Subject<'a>, &'a Delta)>,
    /// Created and replaced resources, by the last word of their type.
    new_by_last_word: ByText<'a, &'a Subject<'a>>,
    /// Created and replaced resources, by the attributes that they compute.
    new_by_result: ByText<'a, &'a Subject<'a>>,
    created_by_type: ByText<'a, &'a Subject<'a>>,
}

impl<'a> Echoes<'a> {
    pub(super) fn new(objects: &Objects<'a>) -> Self {
        let current = || {
            objects
                .subjects
                .iter()
                .filter(|subject| !subject.is_deposed())
        };
        let (strong, weak): (Vec<_>, Vec<_>) = current()
            .flat_map(|subject| old_values(subject, objects))
            .partition(|(_, echo)| echo.is_strong);
        let mut by_old_value = ByText::default();
        for (text, echo) in strong.into_iter().chain(weak) {
            add(&mut by_old_value, text, echo);
        }
        let telling = by_old_value.iter().filter(|(text, echoes)| {
            echoes[0].is_strong || text.contains(|letter: char| letter.is_ascii_digit())
        });
        let mut echoes = Self {
            embedded: Needles::new(telling.map(|(text, _)| *text).collect()),
            by_old_value,
            counters: ByText::default(),
            renames: ByText::default(),
            new_by_last_word: ByText::default(),
            new_by_result: ByText::default(),
            created_by_type: ByText::default(),
        };
        for subject in current() {
            echoes.add_subject(subject);
        }
        echoes
    }

    fn add_subject(&mut self, subject: &'a Subject<'a>) {
        if let Some(counter) = subject.counter_delta() {
            for key in handles(subject).chain(counter.before.text()) {
                add(&mut self.counters, key, subject);
            }
        }
        if subject.change.action.creates() {
            let word = shapes::last_word(&subject.address().resource_type);
            add(&mut self.new_by_last_word, word, subject);
            for delta in &subject.deltas {
                if !delta.forces && (delta.after.is_unknown() || delta.after.is_hidden()) {
                    add(&mut self.new_by_result, &delta.dotted, subject);
                }
            }
        }
        if subject.change.action == Action::Create {
            add(
                &mut self.created_by_type,
                &subject.address().resource_type,
                subject,
            );
        }
        for delta in &subject.deltas {
            if delta.dotted == name_attribute(subject)
                && let Some((old, _)) = delta.texts()
                && old.len() >= SHORTEST_VALUE
            {
                add(&mut self.renames, old, (subject, delta));
            }
        }
    }

    /// The changes that the old value of `delta` may have come from, best first.
    pub fn of(&self, subject: &Subject<'_>, delta: &Delta) -> Vec<Echo<'a>> {
        // Each with the length of the match. The whole value outranks any part.
        let mut found: Vec<(usize, Echo<'a>)> = Vec::new();
        delta.before.for_each_leaf(&mut |_, leaf| {
            if let Some(old) = leaf.text()
                && found.len() < 8 * MAX_INSTANCES
            {
                self.add_matches(&content::unwrap(old).text, &mut found);
            }
        });
        let of_counter = self.counter_echo(subject, delta);
        found.extend(of_counter.map(|echo| (usize::MAX, echo)));
        found.retain(|(_, echo)| echo.subject.index != subject.index);
        let leaf = delta.path.leaf();
        let stem = leaf.rsplit_once('_').map_or(leaf, |(stem, _)| stem);
        let found = sorted_by_key(found, |(length, echo)| {
            let address = echo.subject.address();
            // What is replaced for a reason of its own is nearer the root than what follows it.
            let follows = |theirs: &Delta| theirs.forces && theirs.after.has_unknown();
            Reverse((
                subject.change.depended_on.contains(&address.block()),
                echo.is_strong,
                *length,
                address.resource_type.ends_with(stem),
                !echo.subject.deltas.iter().any(follows),
                address.modules == subject.address().modules,
            ))
        });
        found.into_iter().map(|(_, echo)| echo).collect()
    }

    fn add_matches(&self, old: &str, found: &mut Vec<(usize, Echo<'a>)>) {
        let inside = self.embedded.find(old.as_bytes()).into_iter();
        let inside = inside
            .filter(|(range, _)| shapes::is_token_at(old, range.start, range.end))
            .map(|(_, value)| *value);
        for value in inside.take(MAX_INSTANCES).chain([old]) {
            let length = if value == old {
                usize::MAX
            } else {
                value.len()
            };
            let echoes = self.by_old_value.get(value).into_iter().flatten();
            found.extend(echoes.map(|echo| (length, echo.clone())));
        }
    }

    /// A counter is too short to match by itself, so its owner must be named nearby, or be the only one.
    fn counter_echo(&self, subject: &Subject<'_>, delta: &Delta) -> Option<Echo<'a>> {
        let old = delta.before.text()?;
        let is_own = subject
            .counter()
            .is_some_and(|own| own.attribute.as_str() == delta.dotted);
        if self.counters.is_empty() || is_own {
            return None;
        }
        let owners_by = |text: &str| {
            let owners = self.counters.get(text).into_iter().flatten().copied();
            owners.filter(|owner| {
                let number = owner.counter_delta().and_then(|delta| delta.before.text());
                owner.index != subject.index
                    && number.is_some_and(|number| shapes::has_token(old, number))
            })
        };
        let last_number = shapes::numbers(old).next_back()?;
        let stem = old.trim_end_matches(last_number);
        let mut mentions = vec![stem.trim_end_matches(['-', ':', '_', 'v'])];
        subject.change.before.for_each_leaf(&mut |_, leaf| {
            mentions.extend(leaf.as_str().filter(|text| text.len() >= SHORTEST_VALUE));
        });
        let mut owner = mentions.into_iter().flat_map(owners_by).next();
        if owner.is_none() && subject.common.links.is_about_counter(delta.path.leaf()) {
            owner = only_one(subject, owners_by(old).collect());
        }
        let owner = owner?;
        Some(Echo {
            subject: owner,
            attribute: owner.counter_delta()?.label.clone(),
            is_strong: true,
            instead_of: None,
        })
    }

    /// The change whose own name goes from and to what `delta` does.
    pub fn renamed_with(&self, subject: &Subject<'_>, delta: &Delta) -> Option<Echo<'a>> {
        if delta.dotted == name_attribute(subject) {
            return None;
        }
        let (old, _) = delta.texts()?;
        let mut renames = self.renames.get(old)?.iter();
        let (owner, name) = renames
            .find(|(owner, name)| owner.index != subject.index && name.texts() == delta.texts())?;
        Some(Echo {
            subject: owner,
            attribute: name.label.clone(),
            is_strong: true,
            instead_of: None,
        })
    }

    /// The only new resource of another type that computes an attribute of just this name.
    pub fn with_result(&self, subject: &Subject<'_>, delta: &Delta) -> Option<&'a Subject<'a>> {
        let (name, common) = (delta.path.leaf(), subject.common);
        // A short name, or one that ends like a pointer, is one that many types have.
        let is_pointer = common
            .links
            .endings
            .iter()
            .any(|ending| name.ends_with(ending));
        if !name.contains('_')
            || is_pointer
            || common.computed.matches(name)
            || subject.is_label(delta)
        {
            return None;
        }
        let mut owners = self.new_by_result.get(name)?.clone();
        owners.retain(|owner| owner.address().resource_type != subject.address().resource_type);
        only_one(subject, owners)
    }

    /// The created resource that takes a destroyed one's place: the one of its type that is most like it.
    pub fn successor(&self, destroyed: &Subject<'_>) -> Option<&'a Subject<'a>> {
        let created = self
            .created_by_type
            .get(destroyed.address().resource_type.as_str())?;
        let likeness = |new: &Subject<'_>| {
            let values = destroyed.change.before.entries();
            let shared = values.filter(|(name, old)| {
                !old.is_zero() && old.same_as(new.change.after.attribute(name))
            });
            (shared.count(), new.address().key == destroyed.address().key)
        };
        let best = created.iter().map(|new| likeness(new)).max()?;
        only_one(
            destroyed,
            created
                .iter()
                .copied()
                .filter(|new| likeness(new) == best)
                .collect(),
        )
    }

    /// The only created or replaced resource whose type the attribute's name gives.
    pub fn named_like(&self, subject: &Subject<'_>, delta: &Delta) -> Option<&'a Subject<'a>> {
        let leaf = delta.path.leaf();
        let mut endings = subject.common.links.endings.iter();
        let stem = endings.find_map(|ending| leaf.strip_suffix(ending));
        let word = shapes::last_word(stem.unwrap_or(leaf)).trim_end_matches('s');
        let mut fitting = self.new_by_last_word.get(word)?.clone();
        fitting.retain(|owner| owner.index != subject.index);
        only_one(subject, fitting)
    }
}

/// The only candidate in the module of `subject`, or else the only one at all.
fn only_one<'a>(
    subject: &Subject<'_>,
    candidates: Vec<&'a Subject<'a>>,
) -> Option<&'a Subject<'a>> {
    let mut beside = candidates.clone();
    beside.retain(|owner| owner.address().modules == subject.address().modules);
    match (beside.as_slice(), candidates.as_slice()) {
        ([only], _) | (_, [only]) => Some(only),
        _ => None,
    }
}

/// The values that the object gave to others, and gives no longer.
fn old_values<'a>(
    subject: &'a Subject<'a>,
    objects: &Objects<'a>,
) -> impl Iterator<Item = (&'a str, Echo<'a>)> + use<'a> {
    let (change, links) = (subject.change, &subject.common.links);
    let labelled = |(name, value): (&str, &'a Value)| (Label::of(&[Step::key(name)]), value);
    let values: Vec<(Label, &Value)> = match change.action {
        // An attribute that forces a replacement is an argument, so it takes a value and gives none.
        Action::Update | Action::Replace(_) => subject
            .deltas
            .iter()
            .filter(|delta| delta.after.is_unknown() && !delta.forces)
            .map(|delta| (delta.label.clone(), &delta.before))
            .collect(),
        Action::Delete => change
            .before
            .entries()
            .filter(|(name, _)| links.is_identifying(name))
            .map(labelled)
            .collect(),
        Action::Create => vanished(subject, objects)
            .into_iter()
            .flat_map(Value::entries)
            .filter(|(name, _)| change.after.attribute(name).is_unknown())
            .map(labelled)
            .collect(),
        _ => Vec::new(),
    };
    values.into_iter().filter_map(move |(attribute, value)| {
        let text = value.text()?;
        let is_telling = (SHORTEST_VALUE..=LONGEST_VALUE).contains(&text.len())
            && !matches!(text, "true" | "false" | "none");
        let is_strong = attribute
            .as_name()
            .is_some_and(|name| links.is_identifying(name));
        let echo = Echo {
            subject,
            attribute,
            is_strong,
            instead_of: None,
        };
        is_telling.then_some((text, echo))
    })
}

/// What the state had of an object that is created again. Text shows at least its id.
fn vanished<'a>(subject: &'a Subject<'a>, objects: &Objects<'a>) -> Option<&'a Value> {
    if let Some(drift) = subject.drift {
        return Some(&drift.before);
    }
    if !objects.was_refreshed(subject.address()) {
        return None;
    }
    let mut refreshed = objects.untouched_at(subject.address()).into_iter();
    Some(
        refreshed
            .find(|object| object.address == *subject.address())?
            .value
            .get(),
    )
}

fn add<'a, T>(index: &mut ByText<'a, T>, key: &'a str, item: T) {
    let items = index.entry(key).or_default();
    if items.len() < MAX_INSTANCES {
        items.push(item);
    }
}

fn name_attribute<'a>(subject: &'a Subject<'_>) -> &'a str {
    let name = subject.traits.name_attribute();
    name.map_or("name", |name| name.as_str())
}

/// The old values by which others point at the object.
fn handles<'a>(subject: &'a Subject<'a>) -> impl Iterator<Item = &'a str> {
    let common = subject.common.links.handles.iter().map(String::as_str);
    common
        .chain(subject.traits.name_attribute().map(|name| name.as_str()))
        .filter_map(|name| subject.change.before.attribute(name).as_str())
        .filter(|text| text.len() >= SHORTEST_VALUE)
}
