//! What holds for attributes of any type. The files at the top of `facts/` explain each key.

use serde::Deserialize;
use vecmap::VecMap;
use whyplan_plan::Tool;

use crate::direction::{Access, Directions};
use crate::error::KnownError;
use crate::guess::Words;
use crate::ids::Ids;
use crate::pattern::{Condition, Patterns, Reasons};
use crate::remedies::{Feature, FirstReleases, Safety};
use crate::secrets::SecretSigns;
use crate::tagging::Tagging;
use crate::words::{Phrase, Term};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Common {
    pub labels: Patterns,
    pub tags: Patterns,
    pub tagging: Tagging,
    /// Attributes that repeat another, with the provider's defaults merged in.
    pub mirrors: VecMap<String, String>,
    /// Attributes that the provider's configuration fills in, each with the path of its setting.
    pub inherited: VecMap<String, Term>,
    pub names: Vec<Term>,
    pub name_block: String,
    pub scopes: Vec<String>,
    pub block_names: Vec<Term>,
    pub unordered: Patterns,
    pub ordered: Patterns,
    pub dns_names: Patterns,
    pub caseless: Patterns,
    pub files: Patterns,
    pub yaml: Patterns,
    pub computed: Patterns,
    pub versions: Patterns,
    pub images: Patterns,
    pub unread: Patterns,
    pub quantities: Patterns,
    pub added_defaults: Patterns,
    pub protected_if: Condition,
    pub kept_if: Condition,
    pub maps: Patterns,
    pub free_form: Patterns,
    pub single_blocks: Vec<String>,
    pub written_by: Reasons,
    pub links: Links,
    pub ids: Ids,
    pub policy: Policy,
    pub secrets: SecretSigns,
    pub safety: Safety,
    pub access: Access,
    pub(crate) error: Vec<KnownError>,
    pub(crate) harm: Directions,
    first_releases: FirstReleases,
    pub(crate) type_suffixes: Vec<String>,
    pub(crate) guess: Words,
}

/// How one object's attribute is told to point at another object, where no reference shows it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Links {
    /// The provider makes these up, so they point at nothing else.
    own_ids: Vec<String>,
    /// Others use these to point at the object.
    pub handles: Vec<String>,
    /// Another attribute hardly has the same value by chance.
    identifying: Vec<String>,
    /// `subnet_id` points at a subnet.
    pub endings: Vec<String>,
    /// What a version's number is called.
    pub counters: Vec<String>,
    pub image_words: Vec<String>,
    /// For a data source's result, words in the names of the attributes that usually take it.
    pub read_results: VecMap<String, Vec<String>>,
}

/// The keys of an access policy.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub statements: String,
    /// A statement's name, which means the same empty as absent.
    pub label: String,
    pub caseless: Vec<String>,
    /// Under this key an account's number and its id with `account_ending` are one principal.
    pub account_principal: String,
    pub account_ending: String,
    pub conditions: String,
    pub denies_if: Condition,
}

impl Common {
    /// `None` if every release of the tool has the feature.
    pub fn first_release(&self, tool: Tool, feature: Feature) -> Option<&Phrase> {
        match tool {
            Tool::Terraform => self.first_releases.terraform.get(&feature),
            Tool::OpenTofu => self.first_releases.opentofu.get(&feature),
        }
    }
}

impl Links {
    pub fn is_own_id(&self, attribute: &str) -> bool {
        self.own_ids.iter().any(|name| name == attribute)
    }

    pub fn is_identifying(&self, attribute: &str) -> bool {
        self.identifying.iter().any(|name| name == attribute)
    }

    pub fn is_about_counter(&self, attribute: &str) -> bool {
        self.counters.iter().any(|word| attribute.contains(word))
    }
}
