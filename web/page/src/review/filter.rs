//! Which changes the reader wants to see.

use std::collections::BTreeMap;

use whyplan_report::model::Change;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Filter {
    pub text: String,
    chosen: BTreeMap<Facet, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    Action,
    Severity,
    Cause,
    Module,
    Type,
}

impl Filter {
    pub fn choose(&mut self, facet: Facet, value: Option<String>) {
        match value {
            Some(value) => self.chosen.insert(facet, value),
            None => self.chosen.remove(&facet),
        };
    }

    pub fn chosen(&self, facet: Facet) -> Option<&str> {
        self.chosen.get(&facet).map(String::as_str)
    }

    pub fn is_active(&self) -> bool {
        !self.chosen.is_empty() || !self.text.trim().is_empty()
    }

    /// For each change, whether it has every chosen value and every word of the search.
    pub fn apply(&self, changes: &[Change]) -> Vec<bool> {
        let text = self.text.to_ascii_lowercase();
        let mut lowered = String::new();
        let passes = |change: &Change| {
            self.chosen
                .iter()
                .all(|(facet, value)| facet.of(change) == value)
                && text.split_whitespace().all(|word| {
                    searched(change).any(|text| {
                        lowered.replace_range(.., text);
                        lowered.make_ascii_lowercase();
                        lowered.contains(word)
                    })
                })
        };
        changes.iter().map(passes).collect()
    }
}

impl Facet {
    pub const ALL: [Self; 5] = [
        Self::Action,
        Self::Severity,
        Self::Cause,
        Self::Module,
        Self::Type,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Action => "Action",
            Self::Severity => "Severity",
            Self::Cause => "Cause",
            Self::Module => "Module",
            Self::Type => "Type",
        }
    }

    pub fn of(self, change: &Change) -> &str {
        match self {
            Self::Action => change.action_label(),
            Self::Severity => change.severity.label(),
            Self::Cause => change.cause.kind.label(),
            Self::Module if change.module.is_empty() => "(root)",
            Self::Module => &change.module,
            Self::Type => &change.resource_type,
        }
    }

    /// Each value that occurs, with its count.
    pub fn values(self, changes: &[Change]) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::new();
        for change in changes {
            let rank = if self == Self::Severity {
                usize::MAX - change.severity as usize
            } else {
                0
            };
            *counts.entry((rank, self.of(change))).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|((_, value), count)| (value, count))
            .collect()
    }
}

fn searched(change: &Change) -> impl Iterator<Item = &str> {
    let rows = change.diff.iter().filter(|row| !row.minor).flat_map(|row| {
        let shown = row
            .before
            .iter()
            .chain(&row.after)
            .chain(row.lines.iter().map(|line| &line.line));
        shown
            .map(|shown| shown.text.as_str())
            .chain([row.path.as_str()])
    });
    let risks = change.risks.iter().flat_map(|risk| {
        let rule = risk.rule.as_deref().unwrap_or_default();
        [risk.kind.label(), rule, &risk.explanation]
    });
    [change.address.as_str(), &change.cause.explanation]
        .into_iter()
        .chain(change.unit.as_deref())
        .chain(change.cause.rule.as_deref())
        .chain(risks)
        .chain(rows)
}
