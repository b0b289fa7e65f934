//! Instances that take over the arguments of other instances of the same `count` block.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whyplan_plan::{Key, Path};

use crate::findings::Causes;
use crate::rules::prelude::*;
use crate::rules::shared::for_each;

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

    let fixes = for_each::fixes(unit, instances, telling);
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
            cause.fixes.clone_from(&fixes);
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
        if let Some(old) = for_each::old_value(instance, telling).text()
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
