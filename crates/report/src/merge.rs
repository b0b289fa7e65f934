//! Makes one report of the reports of several stacks.

use std::cmp::Reverse;

use crate::kinds::{NoticeKind, Severity};
use crate::model::{Notice, Report, Summary, Verdict};
use crate::prose::{code, count, list};

const MISSING: &str = "This stack is expected, but no plan or report of it was given.";

/// Each report has its units named, and no two have the same one.
pub fn merge(mut reports: Vec<Report>) -> Report {
    reports.sort_by_key(|report| (Reverse(report.verdict.severity), report.verdict.complete));
    let mut merged = Report::empty();
    merged.is_reopened = true;
    for mut report in reports {
        report.take_accepted_off_headline();
        let verdict = &mut merged.verdict;
        verdict.severity = verdict.severity.max(report.verdict.severity);
        verdict.complete &= report.verdict.complete;
        verdict.accepted += report.verdict.accepted;
        if let Some(cut) = &report.left_out {
            let all = merged.left_out.get_or_insert_default();
            all.values |= cut.values;
            all.minor |= cut.minor;
            all.diffs += cut.diffs;
            all.changes += cut.changes;
            all.others += cut.others;
        }
        merged.gone.append(&mut report.gone);
        // Such a stack's own verdict does not tell of an apply, or is from an older release.
        let worst = report
            .inputs
            .iter()
            .filter_map(|input| input.verdict.as_ref());
        if worst.map(|own| own.severity).max() < Some(report.verdict.severity) {
            for input in &mut report.inputs {
                input.verdict = Some(report.verdict.clone());
            }
        }
        merged.append(report);
    }
    merged
        .stories
        .sort_by_key(|story| (story.noise, Reverse(story.severity)));
    merged.verdict.headline = headline(&merged);
    merged.put_accepted_in_headline();
    merged
}

fn headline(report: &Report) -> String {
    let stacks = report.stacks();
    let Some(worst) = stacks.first() else {
        return "No stack was read.".into();
    };
    let all = count(stacks.len(), "stack");
    let quiet = stacks.iter().filter(|stack| stack.is_quiet()).count();
    if quiet == stacks.len() {
        return format!("No changes in {all}.");
    }
    let mut headline = format!("{} of {all} to review", stacks.len() - quiet);
    let incomplete = stacks.iter().filter(|stack| !stack.complete).count();
    if incomplete > 0 {
        headline += &format!(", {incomplete} of them incomplete");
    }
    format!(
        "{headline}. The worst is {}: {}",
        code(worst.name),
        worst.why
    )
}

impl Report {
    /// Adds the lists and the counts of `other`, whose verdict stays with its plan.
    #[doc(hidden)]
    pub fn append(&mut self, mut other: Self) {
        self.summary.add_all(&other.summary);
        for story in &mut other.stories {
            for index in &mut story.changes {
                *index += self.changes.len();
            }
        }
        if let [only] = other.inputs.as_mut_slice() {
            other.verdict.accepted = 0;
            only.verdict = Some(other.verdict);
            only.summary = Some(other.summary);
        }
        self.warnings.append(&mut other.warnings);
        self.inputs.append(&mut other.inputs);
        self.stories.append(&mut other.stories);
        self.changes.append(&mut other.changes);
        self.outputs.append(&mut other.outputs);
        self.drift.append(&mut other.drift);
        self.notices.append(&mut other.notices);
    }

    /// Gives its one plan this name, or puts the name before those of its several plans.
    #[doc(hidden)]
    pub fn name_stack(&mut self, name: &str) {
        let units = (self.inputs.iter_mut().map(|input| &mut input.unit))
            .chain(self.stories.iter_mut().map(|story| &mut story.unit))
            .chain(self.changes.iter_mut().map(|change| &mut change.unit))
            .chain(self.outputs.iter_mut().map(|output| &mut output.unit))
            .chain(self.drift.iter_mut().map(|drift| &mut drift.unit))
            .chain(self.notices.iter_mut().map(|notice| &mut notice.unit))
            .chain(self.gone.iter_mut().map(|gone| &mut gone.unit));
        for unit in units {
            *unit = Some(match unit {
                Some(own) => format!("{name}: {own}"),
                None => name.to_owned(),
            });
        }
        for warning in &mut self.warnings {
            *warning = format!("{}: {warning}", code(name));
        }
    }

    /// Makes the report incomplete for each of these stacks that it lacks, and returns those.
    #[doc(hidden)]
    pub fn expect_stacks<'a>(&mut self, expected: &'a [String]) -> Vec<&'a String> {
        let is_missing = |name: &&String| {
            let mut units = self.inputs.iter().filter_map(|input| input.unit.as_deref());
            !units.any(|unit| {
                let rest = unit.strip_prefix(name.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
            })
        };
        let missing: Vec<&String> = expected.iter().filter(is_missing).collect();
        if missing.is_empty() {
            return missing;
        }
        if let [only] = self.inputs.as_mut_slice() {
            only.verdict = Some(self.verdict.clone());
            only.summary = Some(self.summary.clone());
        }
        self.notices.extend(missing.iter().map(|name| Notice {
            unit: Some((*name).clone()),
            ..Notice::new(NoticeKind::Error, MISSING.into())
        }));
        let names = list(missing.iter().map(code), 3);
        self.verdict = Verdict {
            severity: self.verdict.severity.max(Severity::Medium),
            complete: false,
            headline: format!("Nothing is known of {names}. {}", self.verdict.headline),
            accepted: self.verdict.accepted,
        };
        missing
    }

    #[doc(hidden)]
    pub fn put_accepted_in_headline(&mut self) {
        if self.verdict.accepted > 0 {
            self.verdict.headline += &accepted_sentence(self.verdict.accepted);
        }
    }

    #[doc(hidden)]
    pub fn take_accepted_off_headline(&mut self) {
        let sentence = accepted_sentence(self.verdict.accepted);
        self.verdict.headline = self.verdict.headline.replace(&sentence, "");
    }
}

fn accepted_sentence(findings: usize) -> String {
    format!(" `whyplan.toml` accepts {}.", count(findings, "finding"))
}

impl Summary {
    fn add_all(&mut self, other: &Self) {
        self.add += other.add;
        self.change += other.change;
        self.destroy += other.destroy;
        self.replace += other.replace;
        self.import += other.import;
        self.forget += other.forget;
        self.moved += other.moved;
        self.read += other.read;
    }
}
