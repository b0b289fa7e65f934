//! What a resource type holds, what protects it and what disturbs it. `docs/knowledge.md` has the keys.

use serde::Deserialize;
use vecmap::VecMap;
use whyplan_report::kinds::Severity;

use crate::pattern::{Condition, Patterns, Reasons};
use crate::timeline::Forcing;
use crate::words::{Phrase, Term};

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Traits {
    pub noun: Phrase,
    pub source: Option<Term>,
    /// Not listed: these traits come from the type's name and attributes.
    #[serde(skip)]
    pub guessed: bool,

    // What a destroy costs.
    pub harmless: bool,
    pub holds: Option<Phrase>,
    pub holds_if: Option<Condition>,
    pub serves: bool,
    pub identity: Option<Phrase>,
    pub identity_if: Option<Condition>,
    pub grants: Option<Phrase>,
    pub grants_if: Option<Condition>,
    pub attachment: bool,
    pub published: bool,
    pub at_most: Option<Severity>,
    pub destroy_note: Option<Phrase>,

    // What stands in a destroy's way.
    pub protected_if: Option<Condition>,
    pub kept_if: Option<Condition>,
    pub keeping_replaces: bool,
    pub empty_unless: Option<Term>,
    pub backup: Option<Backup>,
    pub used_by: Vec<String>,
    pub unique: Vec<Term>,
    /// The provider's `name_scope` does not apply.
    pub global_name: bool,
    /// Each is an attribute and then its scope, as in `unique`. `None` if it is not known.
    pub exclusive: Option<Vec<Vec<Term>>>,
    pub exclusive_if_set: Vec<Vec<Term>>,
    pub name_prefix: Option<Term>,
    pub name_reserved_if: Option<Condition>,
    pub made_by: Vec<Maker>,
    pub locks: Option<Lock>,

    // What an attribute does.
    /// These two correct what the provider's probes answered.
    pub replaces: Patterns,
    pub in_place: Patterns,
    pub restarts: Patterns,
    pub refuses: Reasons,
    pub never_applies: Reasons,
    pub also_managed_by: VecMap<String, Vec<String>>,
    pub one_way: Patterns,
    pub sizes: Patterns,
    pub grant_lists: Patterns,
    pub secret: Vec<String>,
    pub hashed: Patterns,
    pub unordered: Patterns,
    pub moved_by: Reasons,
    pub filled_in_by: Reasons,
    pub floats: Reasons,
    pub belongs_in: Reasons<Term>,
    pub document_defaults: Condition,
    pub counter: Option<Counter>,
    pub tips: Vec<Tip>,
}

/// A type whose objects make one of this type by themselves.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Maker {
    #[serde(rename = "type")]
    pub type_name: String,
    /// The name of what it makes is `name_start`, and then this attribute of its own.
    pub attribute: Term,
    name_start: String,
}

/// What a lock keeps from being destroyed.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// The attribute with the id at and below which it holds.
    pub scope: Term,
    pub updates_if: Condition,
}

/// What is left of the data after a destroy.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Backup {
    pub what: Phrase,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// An attribute without which the provider refuses to make the backup, and so to destroy.
    pub needs: Option<Term>,
    /// More to know about turning the backup on.
    pub note: Option<Phrase>,
}

/// A number that the service raises with each change.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    pub attribute: Term,
    /// The entry that has the number, where `attribute` is a larger block.
    pub entry: Option<String>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// Attributes whose change makes no new version, besides tags and labels.
    #[serde(default)]
    pub except: Patterns,
    /// Said to whoever follows the counter.
    pub follower_note: Option<Phrase>,
}

/// A remedy for a type that follows a change of another.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tip {
    /// The attribute that follows.
    pub attribute: String,
    pub title: Phrase,
    /// HCL, with `{old}` for the old value up to `cut_at` segments from its end.
    pub body: Phrase,
    #[serde(default)]
    pub cut_at: usize,
    pub cost: Phrase,
}

/// A data source type.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Lookup {
    /// What it returns, if that moves by itself.
    pub floats: Option<Phrase>,
    pub floats_if: Option<Condition>,
    /// Attributes that usually take its result, for input that shows neither the value nor a reference.
    pub feeds: Patterns,
    /// When its result is public although the provider marks it sensitive.
    pub public_if: Option<Condition>,
    pub secret: Vec<String>,
    /// It only computes from its arguments, so it never moves by itself.
    pub computes: bool,
    /// It returns what another configuration made, which the same edit may have changed.
    pub reads_state: bool,
}

impl Traits {
    /// Whether a change at `dotted` forces a replacement, where a written fact says.
    pub fn forcing(&self, dotted: &str) -> Option<Forcing> {
        if self.replaces.matches(dotted) {
            return Some(Forcing::Always);
        }
        self.in_place.matches(dotted).then_some(Forcing::Never)
    }

    /// The first of `unique` is the name; the others are its scope.
    pub fn name_attribute(&self) -> Option<&Term> {
        self.unique.first()
    }

    /// What would have made an object of this name, and its own name.
    pub fn maker_of<'n>(&self, name: &'n str) -> Option<(&Maker, &'n str)> {
        let mut makers = self.made_by.iter();
        makers.find_map(|maker| Some((maker, name.strip_prefix(&maker.name_start)?)))
    }
}
