//! The facts that come from one place: a provider's folder, or a team's `whyplan.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::changelog::Lead;
use crate::defect::Defect;
use crate::direction::Directions;
use crate::traits::{Lookup, Traits};
use crate::words::{Phrase, Term};

/// All that is known about one provider.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Pack {
    pub provider: Option<ProviderFacts>,
    pub resource: BTreeMap<String, Traits>,
    pub lookup: BTreeMap<String, Lookup>,
    pub defect: Vec<Defect>,
    pub harm: Directions,
    /// Sorted by type.
    pub lead: Vec<Lead>,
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
}

/// A team's own facts, from `whyplan.toml`.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Facts {
    pub(crate) resource: BTreeMap<String, Traits>,
    pub(crate) lookup: BTreeMap<String, Lookup>,
    pub(crate) defect: Vec<Defect>,
    pub(crate) harm: Directions,
}

impl Pack {
    pub fn open(json: &str) -> Self {
        let mut pack: Self = serde_json::from_str(json).expect("a well-formed pack");
        pack.lead
            .sort_by(|first, second| first.resource.cmp(&second.resource));
        let scope = pack
            .provider
            .as_ref()
            .and_then(|facts| facts.name_scope.as_ref());
        for traits in pack.resource.values_mut() {
            if !traits.unique.is_empty() && !traits.global_name {
                traits.unique.extend(scope.cloned());
            }
        }
        pack
    }

    pub fn leads(&self, resource_type: &str) -> &[Lead] {
        let start = self
            .lead
            .partition_point(|lead| *lead.resource < *resource_type);
        let length = self.lead[start..].partition_point(|lead| lead.resource == resource_type);
        &self.lead[start..start + length]
    }
}
