//! Fills the facts' types from JSON. serde_json would do the same, but it adds its parser to the
//! worker once for each type, and a second time for a struct that is written as a list.

use serde::de::value::{BorrowedStrDeserializer, Error, SeqDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    Visitor,
};
use serde::forward_to_deserialize_any;
use whyplan_plan::{Text, Value};

pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    let value = Value::from_json(json).ok_or_else(|| Error::custom("not JSON"))?;
    T::deserialize(Lean(&value))
}

#[derive(Clone, Copy)]
struct Lean<'a>(&'a Value);

/// Those that are left. The first one's key may have been read.
struct Entries<'a>(&'a [(Text, Value)]);

impl<'a> Lean<'a> {
    fn text(self) -> Result<&'a str, Error> {
        self.0.as_str().ok_or_else(|| self.misfit("a string"))
    }

    fn misfit(self, expected: &str) -> Error {
        let found = self.0.text().unwrap_or("something else");
        Error::custom(format_args!("expected {expected}, found {found}"))
    }
}

macro_rules! same_as {
    ($method:ident: $($other:ident($($unused:ty),*)),*) => {
        $(fn $other<V: Visitor<'a>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Error> {
            self.$method(visitor)
        })*
    };
}

type Names = &'static [&'static str];

impl<'a> Deserializer<'a> for Lean<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(digits) => visitor.visit_i64(digits.parse().map_err(Error::custom)?),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.text()?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::List(items) = self.0 else {
            return Err(self.misfit("a list"));
        };
        let mut items = SeqDeserializer::new(items.iter().map(Lean));
        let read = visitor.visit_seq(&mut items)?;
        items.end().map(|()| read)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let map = self.0.as_map().ok_or_else(|| self.misfit("a table"))?;
        visitor.visit_map(Entries(map.as_slice()))
    }

    /// The facts come from TOML, which has no null.
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?))
    }

    same_as!(deserialize_str: deserialize_string(), deserialize_identifier());
    same_as!(deserialize_seq: deserialize_tuple(usize));
    same_as!(deserialize_map: deserialize_struct(&'static str, Names));

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct
        tuple_struct ignored_any
    }
}

impl<'a> IntoDeserializer<'a> for Lean<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, key: K) -> Result<Option<K::Value>, Error> {
        let read = |(name, _): &'a (Text, _)| key.deserialize(BorrowedStrDeserializer::new(name));
        self.0.first().map(read).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, value: V) -> Result<V::Value, Error> {
        let (_, found) = self.0.split_off_first().expect("a key before each value");
        value.deserialize(Lean(found))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::Common;
    use crate::pack::Pack;

    #[test]
    fn it_reads_all_the_facts_as_serde_json_does() {
        fn assert_same<T: DeserializeOwned + std::fmt::Debug>(json: &str) {
            let theirs: T = serde_json::from_str(json).unwrap();
            let ours: T = from_json(json).unwrap();
            assert!(format!("{ours:?}") == format!("{theirs:?}"), "{:.80}", json);
        }
        assert_same::<Common>(crate::COMMON);
        for (_, text) in crate::pack_files() {
            assert_same::<Pack>(text.lines().next().unwrap());
        }
    }

    #[test]
    fn what_has_another_form_is_refused() {
        for json in [
            r#"{"defect":{}}"#,
            r#"{"defects":[]}"#,
            r#"{"provider":{"docs":1}}"#,
            "[]",
            "{",
        ] {
            assert!(from_json::<Pack>(json).is_err(), "{json}");
        }
        assert!(from_json::<[String; 2]>(r#"["a","b","c"]"#).is_err());
    }
}
