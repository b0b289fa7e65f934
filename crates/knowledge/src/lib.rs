//! What whyplan knows about resource types and provider releases. The facts are data, one folder
//! a provider in `facts/`; `docs/knowledge.md` describes each key.
//!
//! This crate touches no file, network or clock. It is shared between whyplan's own crates and is
//! no stable interface.
#![doc(hidden)]

mod changelog;
mod common;
mod defect;
mod direction;
mod guess;
mod ids;
#[cfg(test)]
mod lint;
mod pack;
mod pattern;
mod release;
mod remedies;
mod secrets;
mod tagging;
mod traits;
mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use whyplan_plan::Value;

pub use crate::changelog::{Lead, LeadKind};
pub use crate::common::{Common, Policy};
pub use crate::defect::Defect;
pub use crate::direction::{Access, Directions, Firewall, Grant, Harm, Setting};
use crate::pack::Pack;
pub use crate::pack::{Facts, ProviderFacts};
pub use crate::pattern::{Condition, Patterns, Reasons, glob};
pub use crate::release::{Release, Version, is_older};
pub use crate::remedies::{Feature, Safety};
pub use crate::secrets::{Between, SecretSigns, Sign, Telling, looks_generated};
pub use crate::traits::{Backup, Counter, Lookup, Tip, Traits};
pub use crate::words::{Phrase, Term};

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// All the facts that one analysis may consult.
#[derive(Debug)]
pub struct Knowledge {
    common: Common,
    /// By the word that a provider's types start with.
    packs: BTreeMap<&'static str, LazyPack>,
    team: Facts,
}

/// A plan uses few providers, so a pack is opened when it is first asked for.
#[derive(Debug)]
struct LazyPack {
    json: &'static str,
    opened: OnceLock<Pack>,
}

impl Knowledge {
    /// The facts that ship with whyplan. The lint opens them all, so none is malformed in a release.
    pub fn built_in() -> Self {
        let unopened = |&(provider, json)| {
            let opened = OnceLock::new();
            (provider, LazyPack { json, opened })
        };
        Self {
            common: serde_json::from_str(COMMON).expect("well-formed common facts"),
            packs: PACKS.iter().map(unopened).collect(),
            team: Facts::default(),
        }
    }

    /// A team's entry for a type takes the place of the built-in one. Their defects are added.
    pub fn with_team(mut self, mut team: Facts) -> Self {
        for traits in team.resource.values_mut() {
            if traits.noun.is_empty() {
                traits.noun = "resource".into();
            }
        }
        self.team = team;
        self
    }

    pub fn common(&self) -> &Common {
        &self.common
    }

    pub fn listed(&self, resource_type: &str) -> Option<&Traits> {
        self.spellings(resource_type).find_map(|name| {
            let built_in = || self.pack(name)?.resource.get(name);
            self.team.resource.get(name).or_else(built_in)
        })
    }

    /// The facts about a type, or a guess from its name and from `object`, one of its instances.
    pub fn traits(&self, resource_type: &str, object: &Value) -> Cow<'_, Traits> {
        match self.listed(resource_type) {
            Some(traits) => Cow::Borrowed(traits),
            None => Cow::Owned(self.common.guess.traits(resource_type, object)),
        }
    }

    pub fn lookup(&self, data_type: &str) -> Option<&Lookup> {
        self.spellings(data_type).find_map(|name| {
            let built_in = || self.pack(name)?.lookup.get(name);
            self.team.lookup.get(name).or_else(built_in)
        })
    }

    pub fn defects(&self, resource_type: &str) -> Vec<&Defect> {
        let built_in = self.pack(resource_type).into_iter();
        built_in
            .flat_map(|pack| &pack.defect)
            .chain(&self.team.defect)
            .filter(|defect| defect.resources.iter().any(|name| name == resource_type))
            .collect()
    }

    /// A team's come first, then the provider's, and then those that go by names alone.
    pub fn directions(
        &self,
        resource_type: &str,
    ) -> impl Iterator<Item = &Directions> + Clone + use<'_> {
        let own = self.pack(resource_type).map(|pack| &pack.harm);
        [Some(&self.team.harm), own, Some(&self.common.harm)]
            .into_iter()
            .flatten()
    }

    pub fn leads(&self, resource_type: &str) -> &[Lead] {
        self.pack(resource_type)
            .map_or(&[], |pack| pack.leads(resource_type))
    }

    pub fn provider(&self, resource_type: &str) -> Option<&ProviderFacts> {
        self.pack(resource_type)?.provider.as_ref()
    }

    /// The manual page of a type that is listed.
    pub fn docs(&self, resource_type: &str) -> Option<Term> {
        if let Some(source) = &self.listed(resource_type)?.source {
            return Some(source.clone());
        }
        let (_, name) = resource_type.split_once('_')?;
        let template = &self.provider(resource_type)?.docs;
        Some(Term::new(&template.replace("{name}", name)))
    }

    fn spellings<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let suffixes = self.common.type_suffixes.iter();
        [name]
            .into_iter()
            .chain(suffixes.filter_map(|suffix| name.strip_suffix(suffix)))
    }

    fn pack(&self, type_name: &str) -> Option<&Pack> {
        let pack = self.packs.get(type_name.split('_').next()?)?;
        Some(pack.opened.get_or_init(|| Pack::open(pack.json)))
    }
}
