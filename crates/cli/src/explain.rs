//! `whyplan explain KIND`. `docs/kinds.md` is a copy of the same page, which a test keeps current.

use whyplan_report::kinds::{CauseKind, RiskKind};

const PAGE: &str = include_str!("../kinds.md");

pub fn names() -> Vec<&'static str> {
    CauseKind::ALL
        .iter()
        .map(|kind| kind.name())
        .chain(RiskKind::ALL.iter().map(|kind| kind.name()))
        .collect()
}

/// The paragraphs about a kind, or with none, the first paragraph of each.
pub fn paragraphs(kind: Option<&str>) -> Vec<String> {
    let sections = PAGE
        .split("\n## ")
        .skip(1)
        .filter_map(|section| section.trim_end().split_once("\n\n"));
    match kind {
        Some(kind) => sections
            .filter(|(name, _)| *name == kind)
            .flat_map(|(_, text)| text.split("\n\n"))
            .map(str::to_owned)
            .collect(),
        None => sections
            .map(|(name, text)| format!("`{name}`: {}", text.lines().next().unwrap_or_default()))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_section_and_every_section_a_kind() {
        assert!(
            names()
                .into_iter()
                .all(|name| paragraphs(Some(name)).len() >= 2)
        );
        assert_eq!(paragraphs(None).len(), names().len());
    }
}
