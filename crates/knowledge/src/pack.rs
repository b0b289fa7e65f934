//! The facts that come from one place: a provider's folder, or a team's `whyplan.toml`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use vecmap::VecMap;

use crate::changelog::Lead;
use crate::defect::{Defect, Quirk};
use crate::direction::Directions;
use crate::error::KnownError;
use crate::release::Version;
use crate::timeline::Timeline;
use crate::traits::{Lookup, Traits};
use crate::words::{Phrase, Term};

/// All that is known about one provider.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Pack {
    pub provider: Option<ProviderFacts>,
    pub resource: FxHashMap<String, Traits>,
    pub lookup: FxHashMap<String, Lookup>,
    pub defect: Vec<Defect>,
    pub quirk: Vec<Quirk>,
    pub error: Vec<KnownError>,
    pub harm: Directions,
    /// Sorted by type.
    pub lead: Vec<Lead>,
    #[serde(skip)]
    pub timeline: Timeline,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProviderFacts {
    /// The address of a resource's manual page, with `{name}` for the type less its prefix.
    pub docs: String,
    /// A provider setting that leaves tags alone, with `{keys}` for a list of their names.
    pub ignore_tags: Option<Phrase>,
    /// An attribute within which the names of all its types are unique.
    name_scope: Option<Term>,
    /// Each type of this release that stores data has its `holds`.
    pub(crate) stores_listed_at: Option<Version>,
    #[serde(default)]
    pub(crate) successors: VecMap<String, Vec<Term>>,
    /// Old types whose successors import by something else than their `id`.
    #[serde(default)]
    pub other_ids: Vec<String>,
}

/// A team's own facts, from `whyplan.toml`.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Facts {
    pub(crate) resource: FxHashMap<String, Traits>,
    pub(crate) lookup: FxHashMap<String, Lookup>,
    pub(crate) defect: Vec<Defect>,
    pub(crate) quirk: Vec<Quirk>,
    pub(crate) harm: Directions,
}

impl Pack {
    pub fn open(text: Cow<'static, str>) -> Option<Self> {
        let mut pack: Self = crate::lean::from_json(text.lines().next()?).ok()?;
        pack.timeline = Timeline::new(text);
        let scope = pack
            .provider
            .as_ref()
            .and_then(|facts| facts.name_scope.as_ref());
        for traits in pack.resource.values_mut() {
            if !traits.unique.is_empty() && !traits.global_name {
                traits.unique.extend(scope.cloned());
            }
        }
        Some(pack)
    }

    pub fn leads(&self, resource_type: &str) -> &[Lead] {
        let start = self
            .lead
            .partition_point(|lead| *lead.resource < *resource_type);
        let length = self.lead[start..].partition_point(|lead| lead.resource == resource_type);
        &self.lead[start..start + length]
    }
}
