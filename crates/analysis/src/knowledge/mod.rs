//! Facts about resource types and provider releases. They live as data in `knowledge/`;
//! `docs/knowledge.md` describes each key.

mod changelog;
mod defect;
mod guess;
#[cfg(test)]
mod lint;
mod pattern;
mod release;
mod traits;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub use self::changelog::{Lead, LeadKind};
pub use self::defect::Defect;
pub use self::pattern::{Condition, Patterns, Reasons, glob};
pub use self::release::{Release, Version};
pub use self::traits::{Counter, Lookup, Traits};

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Knowledge {
    resource: BTreeMap<String, Traits>,
    lookup: BTreeMap<String, Lookup>,
    defect: Vec<Defect>,
    provider: BTreeMap<String, ProviderFacts>,
    common: Option<Common>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProviderFacts {
    /// The address of a resource's manual page, with `{name}` for the type less its prefix.
    pub docs: String,
    /// A provider setting that leaves tags alone, with `{keys}` for a list of their names.
    pub ignore_tags: Option<String>,
}

/// What holds for attributes of any type.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Common {
    pub labels: Patterns,
    /// Attributes that repeat another, with the provider's defaults merged in.
    pub mirrors: BTreeMap<String, String>,
    pub names: Vec<String>,
    pub unordered: Patterns,
    pub ordered: Patterns,
    pub dns_names: Patterns,
    pub caseless: Patterns,
    pub versions: Patterns,
    pub images: Patterns,
    pub added_defaults: Patterns,
    pub protected_if: Condition,
    pub kept_if: Condition,
    pub maps: Patterns,
    pub single_blocks: Vec<String>,
    pub written_by: Reasons,
    guess: guess::Words,
}

/// A team's own facts, from `whyplan.toml`. An entry for a type takes the place of the built-in one.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Facts {
    resource: BTreeMap<String, Traits>,
    lookup: BTreeMap<String, Lookup>,
    defect: Vec<Defect>,
}

impl Facts {
    pub fn over_built_in(&self) -> Cow<'static, Knowledge> {
        let mut knowledge = Cow::Borrowed(Knowledge::built_in());
        if !(self.resource.is_empty() && self.lookup.is_empty() && self.defect.is_empty()) {
            let mut resource = self.resource.clone();
            resource
                .values_mut()
                .filter(|traits| traits.noun.is_empty())
                .for_each(|traits| traits.noun = "resource".into());
            knowledge.to_mut().add(Knowledge {
                resource,
                lookup: self.lookup.clone(),
                defect: self.defect.clone(),
                ..Knowledge::default()
            });
        }
        knowledge
    }
}

static BUILT_IN: LazyLock<Knowledge> = LazyLock::new(|| {
    let mut all = Knowledge::default();
    for (_, file) in files() {
        all.add(file);
    }
    all
});

/// The lint test parses these too, so a malformed file cannot reach a release.
fn files() -> Vec<(String, Knowledge)> {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/knowledge.json")))
        .expect("well-formed knowledge")
}

impl Knowledge {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    fn add(&mut self, more: Self) {
        self.resource.extend(more.resource);
        self.lookup.extend(more.lookup);
        self.defect.extend(more.defect);
        self.provider.extend(more.provider);
        self.common = more.common.or(self.common.take());
    }

    pub fn common(&self) -> &Common {
        self.common
            .as_ref()
            .expect("knowledge/common.toml is built in")
    }

    pub fn listed(&self, resource_type: &str) -> Option<&Traits> {
        // The Kubernetes provider has most types twice, as `X` and `X_v1`.
        self.resource
            .get(resource_type)
            .or_else(|| self.resource.get(resource_type.strip_suffix("_v1")?))
    }

    /// The facts about a type, or a guess from its name and from `object`, one of its instances.
    pub fn traits(&self, resource_type: &str, object: &whyplan_plan::Value) -> Cow<'_, Traits> {
        self.listed(resource_type).map_or_else(
            || Cow::Owned(self.common().guess.traits(resource_type, object)),
            Cow::Borrowed,
        )
    }

    pub fn lookup(&self, data_type: &str) -> Option<&Lookup> {
        self.lookup
            .get(data_type)
            .or_else(|| self.lookup.get(data_type.strip_suffix("_v1")?))
    }

    pub fn defects<'a>(&'a self, resource_type: &str) -> Vec<&'a Defect> {
        self.defect
            .iter()
            .filter(|defect| defect.resources.iter().any(|name| name == resource_type))
            .collect()
    }

    pub fn leads(&self, resource_type: &str) -> &'static [Lead] {
        changelog::leads(resource_type)
    }

    pub fn provider(&self, resource_type: &str) -> Option<&ProviderFacts> {
        self.provider.get(resource_type.split('_').next()?)
    }

    /// The manual page of a type that is listed.
    pub fn docs(&self, resource_type: &str) -> Option<String> {
        let from_template = || {
            Some(
                self.provider(resource_type)?
                    .docs
                    .replace("{name}", resource_type.split_once('_')?.1),
            )
        };
        self.listed(resource_type)?
            .source
            .clone()
            .or_else(from_template)
    }
}
