//! Which way an attribute does harm, and how a type writes its network rules and its grants.
//! `docs/knowledge.md` has the keys.

use serde::Deserialize;
use whyplan_report::kinds::{RiskKind, Severity};

use crate::pattern::{Condition, Patterns, glob};
use crate::words::{Phrase, Term};

/// The facts of this kind that come from one place.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Directions {
    pub setting: Vec<Setting>,
    pub firewall: Vec<Firewall>,
    pub grant: Vec<Grant>,
}

/// Resource types, in which `*` is any text. With none, every type.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct Types(pub Vec<String>);

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Setting {
    pub types: Types,
    pub paths: Patterns,
    pub harm: Harm,
    pub risk: Option<RiskKind>,
    pub severity: Option<Severity>,
    /// The consequence, as a sentence.
    pub says: Phrase,
    /// On the planned object, or on the old one if it goes.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// Values from the least safe to the safest. Those on one step have `|` between them.
    pub order: Vec<String>,
    /// Values that mean no limit. `""` is a value that is not set.
    pub endless: Vec<String>,
    /// A switch that is not set is on.
    pub unset_is_on: bool,
    /// There may be several such blocks, and only the loss of the last does harm.
    pub repeats: bool,
    /// What is deleted when the time becomes shorter.
    pub deletes: Option<Phrase>,
    /// The object is a setting of another, so its create changes what was there.
    pub on_create: bool,
}

/// The move that does harm.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    #[default]
    None,
    /// Its name says nothing, whatever words it has.
    Unknown,
    Off,
    On,
    Unset,
    Down,
    Lower,
    Higher,
    Zero,
    EntryGoes,
    EntryComes,
    Change,
    Create,
    Destroy,
    Replace,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Firewall {
    pub types: Types,
    /// Each block at this path is a rule. With none, the object is.
    pub block: Term,
    /// Of the object: what the rules guard.
    pub target: Term,
    pub ranges: Vec<Term>,
    pub span: Option<[Term; 2]>,
    /// Groups, tags and the like.
    pub peers: Vec<Term>,
    /// Each block at this path in a rule has a protocol and ports of its own.
    pub services: Term,
    pub protocol: Option<Term>,
    pub port_span: Option<[Term; 2]>,
    pub ports: Vec<Term>,
    pub only_if: Option<Condition>,
    pub outbound_if: Option<Condition>,
    pub denies_if: Option<Condition>,
    /// With no range, everyone may connect.
    pub open_if_empty: bool,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Grant {
    pub types: Types,
    /// Each block at this path is a grant. With none, the object is.
    pub block: Term,
    pub who: Vec<Term>,
    pub what: Vec<Term>,
    /// What is taken out of `what`.
    pub except: Vec<Term>,
    pub on: Vec<Term>,
    pub conditions: Vec<Term>,
    /// `block` is HCL, with a block for each thing that it is on.
    pub hcl: bool,
    pub denies_if: Option<Condition>,
}

/// The words of rules and grants. `facts/access.toml` explains each.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Access {
    pub anywhere: Vec<String>,
    pub private_ranges: Vec<String>,
    pub any_protocol: Vec<String>,
    pub protocols: Vec<[String; 2]>,
    pub portless: Vec<String>,
    pub public_ports: Vec<u16>,
    pub everyone: Vec<String>,
    pub powerful: Vec<String>,
    pub limiting_types: Vec<String>,
    pub reading: Vec<String>,
    pub ladders: Vec<Vec<String>>,
    pub policy_fields: [[String; 2]; 3],
    pub applies_now: Term,
}

impl Types {
    pub fn has(&self, resource_type: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| glob(pattern, resource_type))
    }
}

impl Setting {
    /// Only what is harmless covers all below its path.
    pub fn is_about(&self, dotted: &str) -> bool {
        match self.harm {
            Harm::None | Harm::Unknown => self.paths.matches(dotted),
            _ => self.paths.names(dotted),
        }
    }

    /// Higher is safer.
    pub fn step_of(&self, value: &str) -> Option<usize> {
        let value = value.to_ascii_lowercase();
        let is_on = |step: &String| step.split('|').any(|word| glob(word, &value));
        self.order.iter().position(is_on)
    }
}
