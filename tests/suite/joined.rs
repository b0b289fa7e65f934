//! A seeded property: however plans of all forms are joined, interleaved and cut, a verdict that
//! says "complete" has every destroy.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{cases, fixture, items, seeded, try_report};

#[derive(Clone)]
struct Sample {
    path: String,
    lines: Vec<String>,
    destroys: Vec<String>,
}

impl fmt::Debug for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.path)
    }
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(samples);

/// The small, whole plans of the corpus that are text of any form, with no runner's marks of their own.
fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for case in cases() {
        let mut files: Vec<&str> = case.runs().map(|(_, files)| files[0]).collect();
        files.sort_unstable();
        files.dedup();
        for file in files {
            let path = format!("{}/{file}", case.name);
            let Ok(text) = String::from_utf8(fixture(&path)) else {
                continue;
            };
            let has_prefix = text.starts_with(|first: char| first.is_ascii_digit() || first == '>');
            let has_runner = path.contains("terragrunt") || path.contains("atlantis");
            if has_prefix || has_runner || text.len() > 8000 {
                continue;
            }
            let report = try_report(&[text.as_bytes()]).unwrap();
            if report["verdict"]["complete"] == true {
                samples.push(Sample {
                    path,
                    lines: text.lines().map(str::to_owned).collect(),
                    destroys: destroys(&report),
                });
            }
        }
    }
    samples
}

/// By block, since text and JSON spell some keys differently.
fn destroys(report: &Value) -> Vec<String> {
    let changes = items(&report["changes"]).iter();
    changes
        .filter(|change| change["action"] == "delete" || change["action"] == "replace")
        .map(|change| change["address"].as_str().unwrap())
        .map(|address| address.split('[').next().unwrap().to_owned())
        .collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Runner {
    Shell,
    Headings,
    Atlantis,
    Compose,
    Terragrunt,
    TerragruntPairs,
    TerragruntJson,
}

const RUNNERS: [Runner; 7] = [
    Runner::Shell,
    Runner::Headings,
    Runner::Atlantis,
    Runner::Compose,
    Runner::Terragrunt,
    Runner::TerragruntPairs,
    Runner::TerragruntJson,
];
const NAMES: [&str; 4] = ["dns", "billing", "edge/cache", "mail-relay"];

impl Runner {
    fn interleaves(self) -> bool {
        !matches!(self, Self::Shell | Self::Headings | Self::Atlantis)
    }

    /// Whether the log lists the units, so that even one that printed nothing shows.
    fn lists_units(self) -> bool {
        !matches!(self, Self::Shell | Self::Headings | Self::Compose)
    }

    fn listing(self, names: &[&str]) -> String {
        let list = |item: fn(&&str) -> String| names.iter().map(item).collect::<String>();
        let units = list(|name| format!("- Unit {name}\n"));
        match self {
            Self::Shell | Self::Headings | Self::Compose => String::new(),
            Self::Atlantis => format!(
                "Ran Plan for {} projects:\n\n{}",
                names.len(),
                list(|name| format!("1. dir: `{name}` workspace: `default`\n"))
            ),
            Self::Terragrunt => format!("09:00:00.000 INFO   {units}\n"),
            Self::TerragruntPairs => format!("time=now level=info msg={units}\n"),
            Self::TerragruntJson => format!("{}\n", json!({"level": "info", "msg": units})),
        }
    }

    fn output(self, name: &str, lines: &[String]) -> Vec<String> {
        let heading = match self {
            Self::Shell => Some(format!("$ terraform -chdir={name} plan")),
            Self::Headings => Some(format!("## Plan for `{name}`")),
            Self::Atlantis => Some(format!("### 1. dir: `{name}` workspace: `default`")),
            _ => None,
        };
        let prefixed = lines.iter().map(|line| match self {
            Self::Shell | Self::Headings | Self::Atlantis => line.clone(),
            Self::Compose => format!("{name} | {line}"),
            Self::Terragrunt => format!("09:00:01.000 STDOUT [{name}] tofu: {line}"),
            Self::TerragruntPairs => {
                format!("time=now level=stdout prefix={name} tf-path=tofu msg={line}")
            }
            Self::TerragruntJson => {
                json!({"level": "stdout", "working-dir": name, "msg": format!("{line}\n")})
                    .to_string()
            }
        });
        heading.into_iter().chain(prefixed).collect()
    }
}

/// `turns` says which output the next line is taken from. With none, they follow each other.
fn interleaved(outputs: Vec<Vec<String>>, turns: &[Index]) -> String {
    let mut outputs: Vec<_> = outputs.into_iter().map(Vec::into_iter).collect();
    let mut lines = Vec::new();
    for turn in turns {
        lines.extend(turn.get_mut(&mut outputs).next());
    }
    lines.extend(outputs.into_iter().flatten());
    lines.join("\n")
}

fn log(runner: Runner, plans: &[Vec<String>], turns: &[Index]) -> String {
    let named = NAMES.iter().zip(plans);
    let outputs = named.map(|(name, lines)| runner.output(name, lines));
    let turns = if runner.interleaves() { turns } else { &[] };
    runner.listing(&NAMES[..plans.len()]) + &interleaved(outputs.collect(), turns)
}

fn tally<'a>(addresses: impl IntoIterator<Item = &'a String>) -> BTreeMap<&'a str, usize> {
    let mut tally = BTreeMap::new();
    for address in addresses {
        *tally.entry(address.as_str()).or_default() += 1;
    }
    tally
}

fn turns() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 0..200)
}

/// Two to four, of which the last is often the first again: two stacks with equal plans.
fn several(samples: Vec<Sample>) -> impl Strategy<Value = Vec<Sample>> {
    let chosen = prop::collection::vec(select(samples), 2..4);
    (chosen, any::<bool>()).prop_map(|(mut chosen, repeats)| {
        chosen.extend(repeats.then(|| chosen[0].clone()));
        chosen
    })
}

#[test]
fn whole_plans_that_are_joined_keep_every_destroy_and_stay_complete() {
    let inputs = (several(SAMPLES.clone()), select(&RUNNERS), turns());
    seeded(200, inputs, |(samples, runner, turns)| {
        let plans: Vec<_> = samples.iter().map(|sample| sample.lines.clone()).collect();
        let report = try_report(&[log(runner, &plans, &turns).as_bytes()]).unwrap();
        // A prefix that no runner is known for may hide a plan, as long as the verdict says so.
        if runner == Runner::Compose && report["verdict"]["complete"] == false {
            return Ok(());
        }
        let wanted = tally(samples.iter().flat_map(|sample| &sample.destroys));
        let context = format!("{runner:?} {:?} {}", samples, report["warnings"]);
        assert_eq!(report["verdict"]["complete"], true, "{context}");
        assert_eq!(tally(&destroys(&report)), wanted, "{context}");
        Ok(())
    });
}

/// Whether anything that is left of a plan shows that it was there.
fn has_trace(lines: &[String]) -> bool {
    const TRACES: &[&str] = &[
        "will perform the following",
        " to destroy",
        "resource_changes\":",
        "planned_change",
    ];
    (lines.iter()).any(|line| TRACES.iter().any(|trace| line.contains(trace)))
}

/// Keeps the start, keeps the end, or loses the middle.
fn cut(lines: &[String], [from, to]: [Index; 2], kind: usize) -> Vec<String> {
    let text: Vec<char> = lines.join("\n").chars().collect();
    let mut places = [from, to].map(|place| place.index(text.len()));
    places.sort_unstable();
    let kept = match kind {
        0 => text[..places[1]].to_vec(),
        1 => text[places[0]..].to_vec(),
        // Whole lines, or two halves could make the address of a third resource.
        _ => {
            let mut places = [from, to].map(|place| place.index(lines.len()));
            places.sort_unstable();
            return [&lines[..places[0]], &lines[places[1]..]].concat();
        }
    };
    String::from_iter(kept).lines().map(str::to_owned).collect()
}

#[test]
fn no_destroy_is_lost_to_a_cut_while_the_verdict_says_complete() {
    let damage = (any::<Index>(), any::<[Index; 2]>(), 0..3usize);
    let inputs = (several(SAMPLES.clone()), select(&RUNNERS), turns(), damage);
    seeded(600, inputs, |(samples, runner, turns, damage)| {
        let (victim, places, kind) = damage;
        let victim = victim.index(samples.len());
        let mut plans: Vec<_> = samples.iter().map(|sample| sample.lines.clone()).collect();
        plans[victim] = cut(&plans[victim], places, kind);
        let log = log(runner, &plans, &turns);
        let Ok(report) = try_report(&[log.as_bytes()]) else {
            return Ok(());
        };
        let context = format!("{runner:?} {:?} {victim} {kind}", samples);
        if report["verdict"]["complete"] == false {
            assert!(!items(&report["warnings"]).is_empty(), "{context}");
            return Ok(());
        }
        let can_show = runner.lists_units() || has_trace(&plans[victim]);
        let shown = samples.iter().enumerate();
        let shown = shown.filter(|(position, _)| *position != victim || can_show);
        let read = destroys(&report);
        let read = tally(&read);
        for (address, count) in tally(shown.flat_map(|(_, sample)| &sample.destroys)) {
            assert!(read.get(address) >= Some(&count), "{address} {context}");
        }
        Ok(())
    });
}

#[test]
fn streams_that_interleave_with_no_prefix_keep_every_destroy() {
    let mut streams = SAMPLES.clone();
    streams.retain(|sample| sample.path.ends_with(".jsonl"));
    let inputs = (several(streams), turns(), any::<Option<Index>>());
    seeded(150, inputs, |(samples, turns, lost_line)| {
        let outputs = samples.iter().map(|sample| sample.lines.clone());
        let log = interleaved(outputs.collect(), &turns);
        let mut lines: Vec<&str> = log.lines().collect();
        if let Some(line) = lost_line {
            lines.remove(line.index(lines.len()));
        }
        let report = try_report(&[lines.join("\n").as_bytes()]).unwrap();
        let context = format!("{:?} {}", samples, report["warnings"]);
        if report["verdict"]["complete"] == false {
            assert!(lost_line.is_some(), "{context}");
            return Ok(());
        }
        let wanted = tally(samples.iter().flat_map(|sample| &sample.destroys));
        assert_eq!(tally(&destroys(&report)), wanted, "{context}");
        Ok(())
    });
}
