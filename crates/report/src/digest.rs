//! What every view says about a story: each risk, version and fix once, however many changes share it.

use crate::kinds::CauseKind;
use crate::model::{Change, Fix, Report, Risk, Story, VersionNote};
use crate::prose::{code, count, list};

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
        // A deferred read is best explained by what it does to its first reader.
        let reader = changes
            .iter()
            .find(|change| change.cause.root == story.root && change.cause.follows.is_some());
        let lead = reader
            .filter(|change| change.cause.kind == CauseKind::DeferredRead)
            .or(changes.first())?;
        let mut risks = gather(
            &changes,
            |change| &change.risks,
            |risk| (risk.kind, risk.severity, risk.confidence, &risk.accepted),
        );
        risks.sort_by_key(|risk| (std::cmp::Reverse(risk.finding.severity), risk.finding.kind));
        let mut fixes: Vec<Shared<'a, Fix>> = Vec::new();
        for mut fix in gather(&changes, |change| &change.fixes, |fix| &fix.title) {
            // One provider upgrade, or one list of `moved` blocks, serves all the changes that ask for it.
            if fix.finding.code.contains("moved {") || !fix.finding.code.contains("resource \"") {
                fix.others = 0;
            }
            if !fixes
                .iter()
                .any(|earlier| earlier.finding.code.contains(&fix.finding.code))
            {
                fixes.push(fix);
            }
        }
        Some(Digest {
            lead,
            risks,
            versions: gather(
                &changes,
                |change| &change.versions,
                |note| (note.kind, &note.attribute),
            ),
            fixes,
        })
    }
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

impl Report {
    /// Says what was left out for sharing, if anything was.
    #[doc(hidden)]
    pub fn shortening(&self) -> Option<String> {
        let left_out = self.left_out.as_ref()?;
        let parts = [
            (left_out.changes > 0).then(|| count(left_out.changes, "change")),
            (left_out.diffs > 0).then(|| count(left_out.diffs, "diff")),
            (left_out.others > 0)
                .then(|| format!("{} of the outputs, drift and notices", left_out.others)),
            left_out.values.then(|| "all values".into()),
            left_out
                .minor
                .then(|| "computed and empty attributes".into()),
        ];
        let parts = Some(list(parts.into_iter().flatten(), 5)).filter(|parts| !parts.is_empty())?;
        Some(format!(
            "This copy of the report leaves out {parts}. The verdict and the counts cover the whole plan."
        ))
    }

    /// Says which forms were read, and what other input would add.
    #[doc(hidden)]
    pub fn provenance(&self) -> String {
        let mut sentences: Vec<String> = Vec::new();
        for input in &self.inputs {
            let tool = input
                .tool_version
                .as_ref()
                .map(|version| format!(" from release {}", code(version)))
                .unwrap_or_default();
            let known = input
                .providers
                .iter()
                .filter_map(|it| Some(code(format!("{} {}", it.name, it.version.as_ref()?))));
            let providers = Some(list(known, 4))
                .filter(|text| !text.is_empty())
                .map(|text| format!(", with {text}"));
            sentences.push(format!(
                "Read {}{tool}{}.",
                input.form.label(),
                providers.unwrap_or_default()
            ));
        }
        sentences.extend(self.inputs.iter().flat_map(|input| &input.hints).cloned());
        let mut seen = std::collections::BTreeSet::new();
        sentences.retain(|sentence| seen.insert(sentence.clone()));
        sentences.join(" ")
    }
}
