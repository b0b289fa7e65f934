//! Instances that take over the arguments of other instances of the same `count` block.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whyplan_plan::{Address, Key, Path};

use crate::findings::Causes;
use crate::message::{is_brief, string_from};
use crate::rules::prelude::*;
use crate::rules::shared::{fixes, hcl};

pub const RULE: Rule = Rule::new(
    "shifted-index",
    include_str!("shifted_index.md"),
    Check::Across(check),
);

/// With more instances, only the story's first change carries the fix, which is long.
const MAX_COPIES: usize = 16;

/// The instance that takes a value, and the one that had it.
type Takeover<'a> = (&'a Subject<'a>, &'a Subject<'a>);

fn check(unit: &Unit<'_>, causes: &[Causes]) -> Vec<(usize, Cause)> {
    let mut blocks: BTreeMap<String, Vec<&Subject<'_>>> = BTreeMap::new();
    for subject in unit.subjects {
        if matches!(subject.address().key, Some(Key::Index(_))) && !subject.is_deposed() {
            blocks
                .entry(subject.address().resource())
                .or_default()
                .push(subject);
        }
    }
    let several = blocks.values().filter(|instances| instances.len() > 1);
    several
        .filter_map(|instances| shift(unit, instances, causes))
        .flatten()
        .collect()
}

fn shift(
    unit: &Unit<'_>,
    instances: &[&Subject<'_>],
    causes: &[Causes],
) -> Option<Vec<(usize, Cause)>> {
    let (first, paths) = instances.iter().find_map(|instance| {
        let paths = rewritten(instance, &causes[instance.index]);
        (!paths.is_empty()).then_some((instance, paths))
    })?;
    // The attribute whose values move: the type's name if that changes, or else one that forces.
    let names = || {
        first
            .traits
            .name_attribute()
            .into_iter()
            .chain(&first.common.names)
    };
    let name = paths
        .iter()
        .find(|path| names().any(|name| name.as_str() == path.top()));
    let telling = *name.unwrap_or(&paths[0]);
    let takeovers = takeovers(instances, telling, &paths)?;
    let (lead, _) = takeovers.first()?;

    let fix = for_each_fix(unit, instances, telling);
    let evidence = message!(
        "Values of {telling} pass from one index of {block} to another.",
        telling,
        block = Name::of_resource(lead.address())
    );
    let revised = |subject: &Subject<'_>, consequence: Message| {
        let explanation = message!(
            "The list behind `count` has shifted, and Terraform tells instances only by position."
        );
        let mut cause = Cause::new(CauseKind::Readdress, Likely, explanation.and(consequence))
            .because(&evidence);
        if subject.index == lead.index || instances.len() <= MAX_COPIES {
            cause = cause.fix(fix.clone());
        }
        cause.group = Some(lead.index);
        (subject.index, cause)
    };
    let of_givers = takeovers.iter().map(|(taker, giver)| {
        revised(
            giver,
            message!(
                "What this instance holds is still wanted, but now at {taker}.",
                taker
            ),
        )
    });
    let of_takers = takeovers.iter().map(|(taker, giver)| {
        let value = quote(taker.change.after.at(telling));
        let consequence = message!(
            "So this instance is {fate} to take the {telling} that {giver} has now{value}.",
            fate = taker.fate(),
            telling,
            giver,
            value = message!(" ({value})", value).or_nothing()
        );
        revised(taker, consequence)
    });
    // An instance that both gives and takes is explained by what it takes.
    Some(of_givers.chain(of_takers).collect())
}

/// The scalars that an update or replacement changes.
fn rewritten<'a>(subject: &'a Subject<'_>, causes: &'a Causes) -> Vec<&'a Path> {
    if !subject.is_update() && !subject.is_replace() {
        return Vec::new();
    }
    let mirrors = &subject.common.mirrors;
    causes
        .substantial(subject)
        .filter(|delta| delta.texts().is_some() && !mirrors.contains_key(delta.path.top()))
        .map(|delta| &delta.path)
        .collect()
}

/// `None` if the old values of `telling` do not tell the instances apart.
fn takeovers<'a>(
    instances: &[&'a Subject<'a>],
    telling: &Path,
    paths: &[&Path],
) -> Option<Vec<Takeover<'a>>> {
    let mut by_old_value: FxHashMap<&str, &Subject<'_>> = FxHashMap::default();
    for instance in instances {
        if let Some(old) = old_value(instance, telling).text()
            && by_old_value.insert(old, instance).is_some()
        {
            return None;
        }
    }
    let takeover = |taker: &&'a Subject<'a>| {
        let new = &taker.change.after;
        let giver = *by_old_value.get(new.at(telling).text()?)?;
        let taken = paths.iter().filter(|path| {
            let old = giver.change.before.at(path);
            old.is_hidden() || new.at(path).same_as(old)
        });
        (giver.index != taker.index && taken.count() * 2 >= paths.len()).then_some((*taker, giver))
    };
    Some(instances.iter().filter_map(takeover).collect())
}

/// Where the input hides a deleted object's attributes, its id often is its name.
fn old_value<'a>(subject: &'a Subject<'_>, path: &Path) -> &'a Value {
    let old = &subject.change.before;
    if old.at(path).is_hidden() {
        return old.attribute("id");
    }
    old.at(path)
}

/// Keys each instance by the part of `telling` that differs between instances.
fn for_each_fix(unit: &Unit<'_>, instances: &[&Subject<'_>], telling: &Path) -> Option<Fix> {
    let first = instances[0].address();
    let untouched = unit.plan.untouched.iter().filter(|object| {
        object.address.name == first.name && object.address.resource() == first.resource()
    });
    let mut old: Vec<(&Address, &Value)> = untouched
        .map(|object| (&object.address, object.value.get().at(telling)))
        .collect();
    let mut new: Vec<&Value> = old.iter().map(|(_, value)| *value).collect();
    for instance in instances {
        old.push((instance.address(), old_value(instance, telling)));
        new.push(instance.change.after.at(telling));
    }
    old.retain(|(_, value)| is_brief(value));
    old.sort_by_key(|(address, _)| &address.key);
    new.retain(|value| is_brief(value));
    new.sort_by_key(|value| value.text());
    new.dedup_by_key(|value| value.text());

    let values = old.iter().map(|(_, value)| value).chain(&new);
    let texts: Vec<&str> = values.filter_map(|value| value.text()).collect();
    let (start, end) = shared_ends(&texts)?;
    let key = |value: &Value| {
        let text = value.text().unwrap_or_default();
        string_from(value, &text[start..text.len() - end])
    };
    let keys = Message::joined(", ", new.into_iter().map(key));
    let body = hcl::lines([
        hcl::comment("Replace count with this, and each LIST[count.index] with each.key."),
        message!("for_each = toset([{keys}])", keys),
    ]);
    // The blocks go beside the resource, so their addresses are relative to its module.
    let local = |key| {
        Address::new(
            Vec::new(),
            first.mode,
            &first.resource_type,
            &first.name,
            key,
        )
    };
    let moves = old.into_iter().map(|(address, value)| {
        let to = message!("{block}[{key}]", block = local(None), key = key(value));
        hcl::moved(local(address.key.clone()), to)
    });
    let fix = fixes::in_resource(
        instances[0],
        "Key the instances by name with `for_each`",
        body,
        "Only the state changes for the instances that stay. Every index needs a `moved` block, so \
         add any that the plan does not list.",
    );
    Some(fix.followed_by(hcl::paragraphs(moves)))
}

/// How many bytes all the texts share at their start and at their end, in whole words.
fn shared_ends(texts: &[&str]) -> Option<(usize, usize)> {
    let first = texts.first()?;
    let is_edge = |letter: char| !letter.is_alphanumeric();
    let starts = first
        .match_indices(is_edge)
        .map(|(at, edge)| &first[..at + edge.len()]);
    let start = starts
        .take_while(|start| {
            texts
                .iter()
                .all(|text| text.len() > start.len() && text.starts_with(start))
        })
        .last()
        .map_or(0, str::len);
    let ends = first.rmatch_indices(is_edge).map(|(at, _)| &first[at..]);
    let end = ends
        .take_while(|end| {
            texts
                .iter()
                .all(|text| text.len() > start + end.len() && text.ends_with(end))
        })
        .last()
        .map_or(0, str::len);
    Some((start, end))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # aws_sqs_queue.all[0] must be replaced
        -/+ resource "aws_sqs_queue" "all" {
              ~ name = "audit" -> "jobs" # forces replacement
            }

        # aws_sqs_queue.all[1] will be destroyed
        # (because index [1] is out of range for count)
        - resource "aws_sqs_queue" "all" {
            - name = "jobs" -> null
          }"#;

    #[test]
    fn an_instance_that_takes_the_next_ones_name_has_shifted() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_sqs_queue.all[0]",
            "that `aws_sqs_queue.all[1]` has now",
        )
        .cause(CauseKind::Readdress, Likely)
        .fix(r#"for_each = toset(["jobs"])"#)
        .fix("from = aws_sqs_queue.all[1]\n  to   = aws_sqs_queue.all[\"jobs\"]");
    }

    #[test]
    fn a_name_that_no_instance_had_is_no_shift() {
        let plan = text(PLAN).with(r#"-> "jobs""#, r#"-> "mail""#);
        assert_quiet(&RULE, plan);
    }
}
