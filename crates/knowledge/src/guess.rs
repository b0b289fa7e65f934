//! Cautious traits for a type that the knowledge lacks, from its name and its attributes.

use serde::Deserialize;
use vecmap::VecMap;
use whyplan_plan::Value;

use crate::pattern::{Condition, Patterns, Wanted};
use crate::traits::Traits;
use crate::words::Term;

/// The words that a type's name ends with, and the attributes that give a type away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    holds: Vec<String>,
    serves: Vec<String>,
    grants: Vec<String>,
    identity: Vec<String>,
    holding_attributes: Vec<Term>,
    protecting_attributes: Vec<Term>,
    address_attributes: Patterns,
    keeping_attributes: Vec<Term>,
}

impl Words {
    pub fn traits(&self, resource_type: &str, object: &Value) -> Traits {
        // Only the end says what the thing is: a `bucket_policy` is a policy.
        let name = resource_type
            .rsplit_once("_v")
            .filter(|(_, tail)| tail.parse::<u8>().is_ok())
            .map_or(resource_type, |(name, _)| name);
        let ends_with = |words: &[String]| {
            words.iter().any(|word| {
                name.strip_suffix(word.as_str())
                    .is_some_and(|rest| rest.ends_with('_'))
            })
        };
        let present = |names: &[Term]| -> Option<Term> {
            names
                .iter()
                .find(|name| object.as_map().is_some_and(|map| map.get(name).is_some()))
                .cloned()
        };
        let is_on = |name: Term| Condition(VecMap::from([(name, Wanted::Flag(true))]));
        let holds = ends_with(&self.holds) || present(&self.holding_attributes).is_some();
        let is_address = |(name, value): (&str, &Value)| {
            value.as_str().is_some_and(|text| !text.is_empty())
                && self.address_attributes.names(name)
        };
        let has_address = ends_with(&self.serves) && object.entries().any(is_address);
        let address = has_address.then(|| "its IP address".into());
        Traits {
            noun: "resource".into(),
            guessed: true,
            holds: holds.then(|| "whatever it stores".into()),
            serves: ends_with(&self.serves),
            grants: ends_with(&self.grants).then(|| "the access that it grants".into()),
            identity: ends_with(&self.identity)
                .then(|| "its value".into())
                .or(address),
            protected_if: present(&self.protecting_attributes).map(is_on),
            kept_if: present(&self.keeping_attributes).map(is_on),
            ..Traits::default()
        }
    }
}
