//! Sets of names that a later release may add to.

use arrayvec::ArrayString;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::prose::printable;

/// Declares an enum with each variant's JSON name and the label that people see.
macro_rules! vocabulary {
    (
        $(#[$about:meta])*
        $name:ident { $($(#[$doc:meta])* $variant:ident = $json:literal, $label:literal;)+ }
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "schema", schemars(transform = $crate::vocabulary::open_schema))]
        pub enum $name {
            /// From a later release's report. It sorts first: as the gravest risk, and the least
            /// confidence.
            #[serde(skip)]
            Unfamiliar($crate::vocabulary::Name),
            $($(#[$doc])* #[serde(rename = $json)] $variant,)+
        }

        impl $name {
            /// Those that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// An unfamiliar name may be any text.
            pub fn name(&self) -> &str {
                match self {
                    Self::Unfamiliar(name) => name,
                    $(Self::$variant => $json,)+
                }
            }

            /// For a view that takes plain text. A sentence takes [`Self::phrase`].
            pub fn label(&self) -> &str {
                match self {
                    Self::Unfamiliar(name) => $crate::vocabulary::label_of(name),
                    $(Self::$variant => $label,)+
                }
            }

            /// The label as part of a sentence, in which an unfamiliar name is code.
            pub fn phrase(&self) -> String {
                match self {
                    Self::Unfamiliar(name) => $crate::prose::code(name),
                    _ => self.label().to_owned(),
                }
            }

            pub fn is_familiar(&self) -> bool {
                !matches!(self, Self::Unfamiliar(_))
            }

            /// Never gives an unfamiliar one.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($json => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl $crate::vocabulary::Open for $name {
            fn named(name: $crate::vocabulary::Name) -> Self {
                Self::from_name(&name).unwrap_or(Self::Unfamiliar(name))
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.name())
            }
        }

        const _: () = {
            $(assert!($json.len() <= $crate::vocabulary::LONGEST_NAME);)+
        };
    };
}
pub(crate) use vocabulary;

/// In bytes. Released readers hold no longer name, so no release may write one.
pub const LONGEST_NAME: usize = 40;
/// How an error starts that reading a sound report may give.
pub const NEEDS_NEWER: &str = "The report needs a newer whyplan";

/// Held inline, so that the vocabularies are `Copy`.
pub type Name = ArrayString<LONGEST_NAME>;

pub trait Open {
    fn named(name: Name) -> Self;
}

/// Reads a field of a report, whatever name it has.
pub fn open<'de, D: Deserializer<'de>, T: Open>(source: D) -> Result<T, D::Error> {
    held(&String::deserialize(source)?).map(T::named)
}

pub fn open_optional<'de, D: Deserializer<'de>, T: Open>(source: D) -> Result<Option<T>, D::Error> {
    let name = Option::<String>::deserialize(source)?;
    name.map(|name| held(&name).map(T::named)).transpose()
}

fn held<E: Error>(name: &str) -> Result<Name, E> {
    Name::from(name).map_err(|_| {
        E::custom(format_args!(
            "{NEEDS_NEWER}: it has a kind whose name is longer than {LONGEST_NAME} bytes"
        ))
    })
}

/// A name that would not show, or would disturb the text around it, is not its own label.
pub fn label_of(name: &str) -> &str {
    if name.trim().is_empty() || printable(name, &[]) != name {
        return "unfamiliar";
    }
    name
}

#[cfg(feature = "schema")]
pub fn open_schema(schema: &mut schemars::Schema) {
    let description = schema.remove("description");
    let later = schemars::json_schema!({
        "description": "A later release may add names. Show one as text, and never take it as harmless.",
        "type": "string",
        "maxLength": LONGEST_NAME,
    });
    *schema = schemars::json_schema!({ "description": description, "anyOf": [schema, later] });
}
