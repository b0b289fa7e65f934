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
mod error;
mod guess;
mod ids;
mod lean;
#[cfg(test)]
mod lint;
mod pack;
mod pattern;
mod release;
mod remedies;
mod secrets;
mod sheet;
mod shelf;
mod tagging;
mod timeline;
mod traits;
mod words;

use std::borrow::Cow;

use whyplan_plan::Value;

pub use crate::changelog::{Lead, LeadKind};
pub use crate::common::{Common, Policy};
pub use crate::defect::{Defect, Quirk};
pub use crate::direction::{Access, Directions, Firewall, Grant, Harm, Setting};
pub use crate::error::{ErrorFix, KnownError};
use crate::pack::Pack;
pub use crate::pack::{Facts, ProviderFacts};
pub use crate::pattern::{Condition, Patterns, Reasons, glob};
pub use crate::release::{Release, Version, When, is_older};
pub use crate::remedies::{Feature, Safety};
pub use crate::secrets::{Between, SecretSigns, Sign, Telling, looks_generated};
pub use crate::sheet::Sheet;
use crate::shelf::Shelf;
pub use crate::shelf::{Fetch, pack_files};
pub use crate::timeline::{Field, Forcing, History, Schema, State, Turn};
pub use crate::traits::{Backup, Counter, Lookup, Tip, Traits};
pub use crate::words::{Phrase, Term};

const COMMON: &str = include_str!(concat!(env!("OUT_DIR"), "/common.json"));

/// All the facts that one analysis may consult.
#[derive(Debug)]
pub struct Knowledge {
    common: Common,
    shelf: Shelf,
    team: Facts,
}

impl Knowledge {
    /// The facts that ship with whyplan. The lint opens them all, so none is malformed in a release.
    pub fn built_in() -> Self {
        Self::fetching(shelf::embedded)
    }

    /// The same facts, for a program that holds no pack.
    pub fn fetching(fetch: Fetch) -> Self {
        Self {
            common: lean::from_json(COMMON).expect("well-formed common facts"),
            shelf: Shelf::new(fetch),
            team: Facts::default(),
        }
    }

    /// Whether the provider of a type has a pack that could not be loaded.
    pub fn lacks_pack(&self, type_name: &str) -> bool {
        matches!(self.shelf.pack(type_name), Some(None))
    }

    /// A team's entry for a type takes the place of the built-in one. Their defects and quirks are added.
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
            None => {
                let mut guess = self.common.guess.traits(resource_type, object);
                guess.holds.take_if(|_| self.was_reviewed(resource_type));
                Cow::Owned(guess)
            }
        }
    }

    /// Whether the type would be listed if it were known to store data.
    fn was_reviewed(&self, resource_type: &str) -> bool {
        let provider = self.provider(resource_type);
        let release = provider.and_then(|facts| facts.stores_listed_at.as_ref());
        let found = release.zip(self.schema(resource_type));
        found.is_some_and(|(release, schema)| schema.presence.at(release).exists())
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
            .filter(|defect| defect.is_about(resource_type))
            .collect()
    }

    pub fn quirks(&self, resource_type: &str) -> Vec<&Quirk> {
        let built_in = self.pack(resource_type).into_iter();
        built_in
            .flat_map(|pack| &pack.quirk)
            .chain(&self.team.quirk)
            .filter(|quirk| quirk.is_about(resource_type))
            .collect()
    }

    /// What the provider's releases say of a resource type.
    pub fn schema(&self, resource_type: &str) -> Option<&Schema> {
        self.pack(resource_type)?.timeline.schema(resource_type)
    }

    /// Every resource type of the provider of `type_name` that is known. Some come twice.
    pub fn types_beside(&self, type_name: &str) -> impl Iterator<Item = &str> {
        self.pack(type_name).into_iter().flat_map(|pack| {
            let mut written: Vec<&str> = pack.resource.keys().map(String::as_str).collect();
            tiny_sort::stable::sort(&mut written);
            pack.timeline.names().chain(written)
        })
    }

    /// The types of any provider that have, or once had, all of these top-level attributes.
    pub fn types_with(&self, attributes: &[&str]) -> Vec<&Schema> {
        self.main_packs()
            .flat_map(|pack| pack.timeline.with_attributes(attributes))
            .collect()
    }

    /// The entry for an error, and its part. With no type, it may be any of the main providers'.
    pub fn error<'t>(
        &self,
        resource_type: Option<&str>,
        text: &'t str,
    ) -> Option<(&KnownError, Option<&'t str>)> {
        let find = |errors| {
            let mut errors = <[KnownError]>::iter(errors);
            errors.find_map(|error| {
                Some((
                    error,
                    error.part_of(resource_type.unwrap_or_default(), text)?,
                ))
            })
        };
        match resource_type {
            Some(name) => self
                .pack(name)
                .and_then(|pack| find(&pack.error))
                .or_else(|| find(&self.common.error)),
            None => find(&self.common.error)
                .or_else(|| self.main_packs().find_map(|pack| find(&pack.error))),
        }
    }

    /// The types that took the place of this one.
    pub fn successors(&self, resource_type: &str) -> &[Term] {
        let provider = self.provider(resource_type);
        let successors = provider.and_then(|facts| facts.successors.get(resource_type));
        successors.map_or(&[], Vec::as_slice)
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

    /// The manual page of a type that is known.
    pub fn docs(&self, resource_type: &str) -> Option<Term> {
        let listed = self.listed(resource_type);
        if let Some(source) = listed.and_then(|traits| traits.source.as_ref()) {
            return Some(source.clone());
        }
        if listed.is_none() && self.schema(resource_type).is_none() {
            return None;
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

    /// Those with a timeline.
    fn main_packs(&self) -> impl Iterator<Item = &Pack> {
        let listings = shelf::LISTINGS
            .iter()
            .filter(|listing| listing.has_timeline);
        listings.filter_map(|listing| self.pack(listing.provider))
    }

    fn pack(&self, type_name: &str) -> Option<&Pack> {
        self.shelf.pack(type_name)?
    }
}
