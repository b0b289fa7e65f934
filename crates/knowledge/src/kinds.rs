//! Reads the report's kinds strictly. A report may hold a kind from a later release, but in a fact
//! an unfamiliar one is a typing error.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use whyplan_report::kinds::{CauseKind, Severity};

pub(crate) fn severity<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Severity>, D::Error> {
    let kinds = Severity::ALL.iter();
    one_of(input, kinds.map(|kind| (kind.name().to_owned(), *kind)))
}

pub(crate) fn cause<'de, D: Deserializer<'de>>(input: D) -> Result<Option<CauseKind>, D::Error> {
    let kinds = CauseKind::ALL.iter();
    one_of(input, kinds.map(|kind| (kind.name().to_owned(), *kind)))
}

fn one_of<'de, D: Deserializer<'de>, Kind>(
    input: D,
    kinds: impl Iterator<Item = (String, Kind)>,
) -> Result<Option<Kind>, D::Error> {
    let wanted = String::deserialize(input)?;
    let mut names = Vec::new();
    for (name, kind) in kinds {
        if name == wanted {
            return Ok(Some(kind));
        }
        names.push(name);
    }
    let names = names.join(", ");
    Err(D::Error::custom(format!("`{wanted}` is none of {names}")))
}
