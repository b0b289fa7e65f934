//! The same object under a new address: a rename without `moved`, or a shifted `count` index.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Address, Key, Path, Reason, Value, hcl_string};
use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::prose::code;

use super::{Causes, Finding, Role};
use crate::fixes;
use crate::unit::{Subject, Unit};

/// The most deletes that are compared with one create.
const MAX_CANDIDATES: usize = 16;

type Feature<'a> = (&'a str, Path, &'a str);

pub fn revise(unit: &Unit<'_>, causes: &mut [Causes]) {
    let mut counted: BTreeMap<String, Vec<&Subject<'_>>> = BTreeMap::new();
    for subject in unit
        .subjects
        .iter()
        .filter(|it| matches!(it.address().key, Some(Key::Index(_))) && it.change.deposed.is_none())
    {
        counted
            .entry(subject.address().resource())
            .or_default()
            .push(subject);
    }
    counted
        .values()
        .filter(|instances| instances.len() > 1)
        .for_each(|instances| revise_shift(unit, instances, causes));
    revise_renames(unit, causes);
}

/// The known, set scalars of an object.
fn features<'a>(subject: &'a Subject<'_>, object: &'a Value) -> Vec<Feature<'a>> {
    let mut features = Vec::new();
    object.for_each_leaf(&mut |path, leaf| {
        features.extend(
            leaf.text()
                .filter(|_| !leaf.is_zero())
                .map(|text| (subject.address().resource_type.as_str(), path.clone(), text)),
        );
    });
    features
}

fn revise_renames(unit: &Unit<'_>, causes: &mut [Causes]) {
    let open = |action: Action| -> Vec<&Subject<'_>> {
        let is_open = |it: &&Subject<'_>| {
            it.change.action == action && causes[it.index].main.kind == CauseKind::Edit
        };
        unit.subjects.iter().filter(is_open).collect()
    };
    let (deletes, creates) = (open(Action::Delete), open(Action::Create));
    if deletes.is_empty() || creates.is_empty() {
        return;
    }
    let mut by_feature: FxHashMap<Feature<'_>, Vec<&Subject<'_>>> = FxHashMap::default();
    let mut by_name: FxHashMap<(&str, &str, Option<&Key>), Vec<&Subject<'_>>> =
        FxHashMap::default();
    let by_id: FxHashMap<(&str, &str), &Subject<'_>> = deletes
        .iter()
        .filter_map(|&it| {
            Some((
                (
                    it.address().resource_type.as_str(),
                    it.change.before.attribute("id").text()?,
                ),
                it,
            ))
        })
        .collect();
    for &delete in deletes.iter().rev() {
        features(delete, &delete.change.before)
            .into_iter()
            .for_each(|feature| by_feature.entry(feature).or_default().push(delete));
        let address = delete.address();
        by_name
            .entry((&address.resource_type, &address.name, address.key.as_ref()))
            .or_default()
            .push(delete);
    }

    let mut is_taken = vec![false; unit.subjects.len()];
    let mut groups: BTreeMap<(String, String), Vec<Rename<'_>>> = BTreeMap::new();
    for create in creates {
        let (address, wanted) = (create.address(), features(create, &create.change.after));
        let rarest = wanted
            .iter()
            .filter_map(|feature| Some((feature, by_feature.get(feature)?.len())))
            .min_by_key(|(_, count)| *count);
        let alike = rarest.and_then(|(feature, _)| by_feature.get_mut(feature));
        let namesakes = by_name.get_mut(&(
            address.resource_type.as_str(),
            address.name.as_str(),
            address.key.as_ref(),
        ));
        let mut candidates: Vec<&Subject<'_>> = Vec::new();
        let ids = wanted
            .iter()
            .filter_map(|(resource_type, _, text)| by_id.get(&(*resource_type, *text)));
        candidates.extend(ids.filter(|it| !is_taken[it.index]));
        for list in [namesakes, alike].into_iter().flatten() {
            while list.pop_if(|last| is_taken[last.index]).is_some() {}
            candidates.extend(
                list.iter()
                    .rev()
                    .take(MAX_CANDIDATES)
                    .filter(|it| !is_taken[it.index]),
            );
        }
        let mut matches: Vec<Rename<'_>> = candidates
            .into_iter()
            .filter_map(|delete| Rename::of(unit, delete, create, &wanted))
            .collect();
        matches.sort_by_key(|it| std::cmp::Reverse(it.rank()));
        let is_ambiguous = matches.iter().any(|other| {
            other.rank() == matches[0].rank() && other.delete.index != matches[0].delete.index
        });
        let Some(mut best) = matches.into_iter().next() else {
            continue;
        };
        if is_ambiguous {
            best.confidence = Confidence::Possible;
        }
        is_taken[best.delete.index] = true;
        let (from, to) = (best.delete.address(), address);
        let group = if from.modules == to.modules {
            (from.resource(), to.resource())
        } else {
            (from.module(), to.module())
        };
        groups.entry(group).or_default().push(best);
    }
    groups
        .values_mut()
        .for_each(|renames| explain_renames(renames, causes));
}

struct Rename<'a> {
    delete: &'a Subject<'a>,
    create: &'a Subject<'a>,
    confidence: Confidence,
    /// The attribute that names both objects alike.
    shared_name: Option<&'a str>,
    differences: usize,
}

impl<'a> Rename<'a> {
    fn of(
        unit: &'a Unit<'_>,
        delete: &'a Subject<'a>,
        create: &'a Subject<'a>,
        wanted: &[Feature<'_>],
    ) -> Option<Self> {
        let (old, new) = (&delete.change.before, &create.change.after);
        let names = create
            .traits
            .name_attribute()
            .into_iter()
            .chain(unit.common.names.iter().map(String::as_str));
        let name = names.into_iter().find(|name| {
            [old, new].iter().all(|side| {
                side.attribute(name)
                    .as_str()
                    .is_some_and(|it| !it.is_empty())
            })
        });
        let differs = |name: &str| {
            old.attribute(name)
                .text()
                .zip(new.attribute(name).text())
                .is_some_and(|(old, new)| old != new)
        };
        if name.is_some_and(differs) || create.traits.unique.iter().any(|scope| differs(scope)) {
            return None;
        }
        let compared = wanted.iter().filter(|(_, path, _)| {
            !unit.common.mirrors.contains_key(path.top()) && !old.at(path).is_hidden()
        });
        let differences = compared
            .clone()
            .filter(|(_, path, text)| old.at(path).text() != Some(text))
            .count();
        let is_namesake = delete.address().name == create.address().name;
        let is_match = match name {
            Some(_) => differences * 3 <= compared.count(),
            None => {
                let old_id = old.attribute("id").text();
                let is_named_by_id = wanted.iter().any(|(_, _, text)| Some(*text) == old_id);
                differences == 0 && (is_namesake || is_named_by_id || compared.count() > 0)
            }
        };
        // Two keys of one block with nothing to tell them apart are more often two objects than one.
        let is_other_key =
            name.is_none() && delete.change.reason == Some(Reason::EachKey) && is_namesake;
        let confidence = if is_other_key || wanted.is_empty() {
            Confidence::Possible
        } else {
            Confidence::Likely
        };
        is_match.then_some(Self {
            delete,
            create,
            confidence,
            shared_name: name,
            differences,
        })
    }

    fn rank(&self) -> impl Ord + use<> {
        let (from, to) = (self.delete.address(), self.create.address());
        (
            std::cmp::Reverse(self.differences),
            from.name == to.name,
            from.key == to.key,
        )
    }
}

fn explain_renames(renames: &mut [Rename<'_>], causes: &mut [Causes]) {
    renames.sort_by_key(|rename| rename.delete.index);
    let blocks: Vec<String> = renames
        .iter()
        .map(|it| {
            fixes::moved(
                it.delete
                    .change
                    .moved_from
                    .as_ref()
                    .unwrap_or(it.delete.address()),
                it.create.address(),
            )
        })
        .collect();
    let cost =
        "Only the state changes. It needs Terraform 1.1; before that, use `terraform state mv`.";
    for (position, rename) in renames.iter().enumerate() {
        let (old, new) = (rename.delete.name(), rename.create.name());
        let evidence = match (rename.shared_name, rename.differences) {
            (Some(name), 0) => format!(
                "Both have the same {} and the same other arguments.",
                code(name)
            ),
            (Some(name), _) => {
                format!(
                    "Both have the same {} and mostly the same other arguments.",
                    code(name)
                )
            }
            (None, _) => "Every known argument of the new object equals the old one's.".into(),
        };
        for subject in [rename.delete, rename.create] {
            // The story's first change carries all the blocks, so that one copy mends all of it.
            let is_first = position == 0 && subject.index == rename.delete.index;
            let text = if is_first {
                blocks.join("\n\n")
            } else {
                blocks[position].clone()
            };
            let explanation = format!(
                "{old} seems to be {new} under another address. With no `moved` block, Terraform destroys the one and creates the other."
            );
            let fix = fixes::hcl("Record the new address with `moved`", text, cost);
            let mut finding = Finding::new(CauseKind::Readdress, rename.confidence, explanation)
                .because(evidence.clone())
                .fix(fix);
            finding.group = Some(renames[0].delete.index);
            causes[subject.index].main = finding;
        }
    }
}

/// Finds instances that take over the arguments of another instance of the same block.
fn revise_shift(unit: &Unit<'_>, instances: &[&Subject<'_>], causes: &mut [Causes]) {
    let is_rewritten =
        |it: &Subject<'_>| matches!(it.change.action, Action::Update | Action::Replace(_));
    let edits = |it: &'_ Subject<'_>| -> Vec<Path> {
        let edited = causes[it.index].substantial(it).filter(|delta| {
            delta.texts().is_some() && !unit.common.mirrors.contains_key(delta.path.top())
        });
        edited.map(|delta| delta.path.clone()).collect()
    };
    // The attribute whose values move: the type's name if that changes, or else one that forces.
    let Some(first) = instances
        .iter()
        .find(|it| is_rewritten(it) && !edits(it).is_empty())
    else {
        return;
    };
    let paths = edits(first);
    let is_name = |path: &&Path| {
        Some(path.top()) == first.traits.name_attribute()
            || unit.common.names.iter().any(|name| name == path.top())
    };
    let telling = paths.iter().find(is_name).unwrap_or(&paths[0]);
    let mut by_old_value: FxHashMap<&str, &Subject<'_>> = FxHashMap::default();
    for instance in instances {
        if old_value(instance, telling)
            .text()
            .is_some_and(|old| by_old_value.insert(old, instance).is_some())
        {
            return;
        }
    }
    let takeovers: Vec<(&Subject<'_>, &Subject<'_>)> = instances
        .iter()
        .filter_map(|&taker| {
            let giver = *by_old_value
                .get(taker.change.after.at(telling).text()?)
                .filter(|giver| giver.index != taker.index)?;
            let taken = paths
                .iter()
                .filter(|path| {
                    taker
                        .change
                        .after
                        .at(path)
                        .same_as(giver.change.before.at(path))
                        || giver.change.before.at(path).is_hidden()
                })
                .count();
            (taken * 2 >= paths.len()).then_some((taker, giver))
        })
        .collect();
    let Some(&(lead, _)) = takeovers.first() else {
        return;
    };

    let fix = for_each_fix(unit, instances, telling);
    let attribute = code(telling);
    let mut revise = |subject: &Subject<'_>, explanation: String| {
        let evidence = format!(
            "Values of {attribute} pass from one index of {} to another.",
            code(subject.address().resource())
        );
        let mut finding =
            Finding::new(CauseKind::Readdress, Confidence::Likely, explanation).because(evidence);
        // A copy for each of thousands of instances would swell the report, and a story shows only the first.
        finding.fixes.extend(
            fix.clone()
                .filter(|_| subject.index == lead.index || instances.len() <= MAX_CANDIDATES),
        );
        finding.group = Some(lead.index);
        let causes = &mut causes[subject.index];
        for role in &mut causes.roles {
            if let Role::Explained(attribute) = role
                && attribute.kind == CauseKind::Edit
            {
                (attribute.kind, attribute.version) = (CauseKind::Readdress, None);
            }
        }
        causes.main = finding;
    };
    let why = "The list behind `count` has shifted, and Terraform tells instances only by position";
    for (taker, giver) in &takeovers {
        revise(
            giver,
            format!(
                "{why}. What this instance holds is still wanted, but now at {}.",
                taker.name()
            ),
        );
    }
    for (taker, giver) in &takeovers {
        let value = unit
            .brief(taker.change.after.at(telling))
            .map(|value| format!(" ({value})"))
            .unwrap_or_default();
        revise(
            taker,
            format!(
                "{why}. So this instance is {} to take the {attribute} that {} has now{value}.",
                taker.fate(),
                giver.name()
            ),
        );
    }
}

/// Where the input hides a deleted object's attributes, its id often is its name.
fn old_value<'a>(subject: &'a Subject<'_>, path: &Path) -> &'a Value {
    let old = &subject.change.before;
    if old.at(path).is_hidden() {
        old.attribute("id")
    } else {
        old.at(path)
    }
}

/// Keys each instance by the part of `telling` that differs between instances.
fn for_each_fix(
    unit: &Unit<'_>,
    instances: &[&Subject<'_>],
    telling: &Path,
) -> Option<whyplan_report::model::Fix> {
    let first = instances[0];
    let block = Address {
        key: None,
        ..first.address().clone()
    };
    let untouched =
        unit.plan.untouched.iter().filter(|it| {
            it.address.name == block.name && it.address.resource() == block.resource()
        });
    let mut old: Vec<(&Address, &Value)> = untouched
        .map(|it| (&it.address, it.value.get().at(telling)))
        .collect();
    let mut new: Vec<&Value> = old.iter().map(|(_, value)| *value).collect();
    old.extend(
        instances
            .iter()
            .map(|it| (it.address(), old_value(it, telling))),
    );
    new.extend(instances.iter().map(|it| it.change.after.at(telling)));
    let shown = |value: &Value| unit.bare(value);
    let old: Vec<(&Address, String)> = old
        .into_iter()
        .filter_map(|(address, value)| Some((address, shown(value)?)))
        .collect();
    let mut new: Vec<String> = new.into_iter().filter_map(shown).collect();
    new.sort();
    new.dedup();
    let (start, end) = shared_ends(old.iter().map(|(_, text)| text).chain(&new))?;
    let key = |text: &str| text[start..text.len() - end].to_owned();

    let keys: Vec<String> = new.iter().map(|text| hcl_string(&key(text))).collect();
    let body = format!(
        "# Replace count with this, and each LIST[count.index] with each.key.\nfor_each = toset([{}])",
        keys.join(", ")
    );
    let cost = "Only the state changes for the instances that stay. Every index needs a `moved` block, so add any that the plan does not list.";
    let mut fix = fixes::in_resource(
        unit,
        first,
        "Key the instances by name with `for_each`",
        &body,
        cost,
    );
    let mut old = old;
    old.sort_by(|(a, _), (b, _)| a.key.cmp(&b.key));
    for (address, text) in old {
        // The blocks go beside the resource, so their addresses are relative to its module.
        let local = |key| {
            Address::new(
                Vec::new(),
                address.mode,
                &address.resource_type,
                &address.name,
                key,
            )
        };
        fix.code += &format!(
            "\n\n{}",
            fixes::moved(
                &local(address.key.clone()),
                &local(Some(Key::Name(key(&text).into())))
            )
        );
    }
    Some(fix)
}

/// How many bytes all the texts share at their start and at their end, in whole words.
fn shared_ends<'a>(texts: impl Iterator<Item = &'a String> + Clone) -> Option<(usize, usize)> {
    let first = texts.clone().next()?;
    let is_edge = |letter: char| !letter.is_alphanumeric();
    let starts = first
        .match_indices(is_edge)
        .map(|(at, edge)| at + edge.len());
    let start = starts
        .take_while(|&at| {
            texts
                .clone()
                .all(|text| text.len() > at && text.starts_with(&first[..at]))
        })
        .last()
        .unwrap_or(0);
    let ends = first.rmatch_indices(is_edge).map(|(at, _)| &first[at..]);
    let end = ends
        .take_while(|end| {
            texts
                .clone()
                .all(|text| text.len() > start + end.len() && text.ends_with(end))
        })
        .last()
        .map_or(0, str::len);
    Some((start, end))
}
