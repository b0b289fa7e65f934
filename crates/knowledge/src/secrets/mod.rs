//! Tells a secret where nothing marks it. `facts/secrets.toml` explains each key.

mod commands;
mod names;
mod signs;
mod structure;
mod suspects;
mod values;

pub use self::names::Telling;
pub use self::signs::{Between, SecretSigns, Sign};
pub use self::values::looks_generated;
