//! Facts from provider changelogs. Each may hold only under a condition that the row does not
//! give, so it is a lead and never a cause.

use std::sync::LazyLock;

use super::Version;

#[derive(Debug)]
pub struct Lead {
    pub resource: &'static str,
    attributes: &'static str,
    pub kind: LeadKind,
    version: &'static str,
    pub source: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeadKind {
    NowUpdatable,
    SpuriousReplacement,
    PerpetualDiff,
    NowForcesReplacement,
    DefaultChanged,
    SkipDestroyAdded,
}

const TABLE: &str = include_str!("../../knowledge/changelog.tsv");

static LEADS: LazyLock<Vec<Lead>> = LazyLock::new(|| {
    let mut leads: Vec<Lead> = rows().filter_map(parse).collect();
    leads.sort_by_key(|lead| lead.resource);
    leads
});

pub(super) fn rows() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter(|line| !line.starts_with('#')).skip(1)
}

pub(super) fn parse(row: &'static str) -> Option<Lead> {
    let [_, resource, attributes, kind, version, source] =
        row.split('\t').collect::<Vec<_>>().try_into().ok()?;
    let kind = match kind {
        "now-updatable" => LeadKind::NowUpdatable,
        "spurious-replacement" => LeadKind::SpuriousReplacement,
        "perpetual-diff" => LeadKind::PerpetualDiff,
        "now-forces-replacement" => LeadKind::NowForcesReplacement,
        "default-changed" => LeadKind::DefaultChanged,
        "skip-destroy-added" => LeadKind::SkipDestroyAdded,
        _ => return None,
    };
    Some(Lead {
        resource,
        attributes,
        kind,
        version,
        source,
    })
}

pub(super) fn leads(resource_type: &str) -> &'static [Lead] {
    let start = LEADS.partition_point(|lead| lead.resource < resource_type);
    let length = LEADS[start..].partition_point(|lead| lead.resource == resource_type);
    &LEADS[start..start + length]
}

impl Lead {
    pub fn is_about(&self, dotted: &str) -> bool {
        self.attributes
            .split(',')
            .any(|attribute| super::pattern::covers(attribute, dotted))
    }

    /// The release that has the fix or change.
    pub fn version(&self) -> Option<Version> {
        Version::parse(self.version)
    }
}
