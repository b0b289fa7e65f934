//! Objects whose fields stay unparsed until a reader takes them. What no reader takes is unfamiliar.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Problem;
use crate::model::{Gap, Plan, Text};

#[derive(Default)]
pub(super) struct Fields<'a>(Vec<(Text, &'a RawValue)>);

impl<'a> Fields<'a> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    pub fn peek(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, raw)| raw.get())
    }

    /// Removes a field. Null counts as absent.
    pub fn raw(&mut self, name: &str) -> Option<&'a RawValue> {
        let index = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(index).1).filter(|raw| raw.get() != "null")
    }

    pub fn take<T: Deserialize<'a>>(&mut self, name: &str) -> Result<Option<T>, Problem> {
        self.raw(name).map(|raw| super::parse(name, raw)).transpose()
    }

    pub fn take_or_default<T: Deserialize<'a> + Default>(&mut self, name: &str) -> Result<T, Problem> {
        Ok(self.take(name)?.unwrap_or_default())
    }

    /// Warns of each field that was not taken and is not among `ignored`.
    pub fn finish(self, ignored: &[&str], what: &'static str, plan: &mut Plan) {
        const MOST_WARNINGS: usize = 20;
        for name in self.names().filter(|name| !ignored.contains(name)) {
            if plan.gaps.len() < MOST_WARNINGS {
                plan.add_gap(Gap::Unfamiliar(what, Some(name.to_owned())));
            }
        }
    }
}

/// Something that is built from an object one field at a time.
pub(super) trait Gather<'de>: Default {
    fn add<A: MapAccess<'de>>(&mut self, name: Text, source: &mut A) -> Result<(), A::Error>;
}

impl<'de: 'a, 'a> Gather<'de> for Fields<'a> {
    fn add<A: MapAccess<'de>>(&mut self, name: Text, source: &mut A) -> Result<(), A::Error> {
        if self.0.is_empty() {
            self.0.reserve_exact(8);
        }
        self.0.push((name, source.next_value()?));
        Ok(())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Fields<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gather(deserializer)
    }
}

pub(super) fn gather<'de, T: Gather<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    struct Gatherer<T>(PhantomData<T>);

    impl<'de, T: Gather<'de>> Visitor<'de> for Gatherer<T> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<T, A::Error> {
            let mut gathered = T::default();
            while let Some(name) = source.next_key()? {
                gathered.add(name, &mut source)?;
            }
            Ok(gathered)
        }
    }

    deserializer.deserialize_map(Gatherer(PhantomData))
}
