//! Text that comes from the facts. A finding may hold it as it is, so nothing but the facts
//! themselves, or a literal in the source, can make one: never a string from a plan.

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

use serde::Deserialize;

macro_rules! text_from_facts {
    ($(#[$about:meta])* $name:ident) => {
        $(#[$about])*
        #[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub(crate) fn new(text: &str) -> Self {
                Self(text.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&'static str> for $name {
            fn from(text: &'static str) -> Self {
                Self::new(text)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }
    };
}

text_from_facts! {
    /// Words for a sentence, a whole sentence, or HCL for a fix.
    Phrase
}

text_from_facts! {
    /// An attribute's name or pattern, or a link. A sentence shows it as code.
    Term
}

impl Phrase {
    /// What stands between the `placeholder`s of a template.
    pub fn around(&self, placeholder: &'static str) -> impl Iterator<Item = Self> {
        self.split(placeholder).map(Self::new)
    }

    /// "final snapshot", of "a final snapshot".
    pub fn without_article(&self) -> Self {
        Self::new(self.trim_start_matches("a ").trim_start_matches("an "))
    }
}
