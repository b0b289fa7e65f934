//! Reads what Terraform and OpenTofu print or save, and fills one model: bytes in, [`Given`] out.
//!
//! This crate touches no file, network or clock. Only [`Input`] and [`ReadError`] are a stable
//! interface; the model is shared with `whyplan-analysis` and changes with it.

mod content;
mod decode;
mod error;
mod forms;
mod given;
mod input;
mod json;
mod ledger;
mod limits;
mod lock_file;
mod model;
mod paste;
mod read;
mod role;
mod run;
mod saved;
mod stream;
mod text;
mod units;
mod unused;
mod versions;

#[doc(hidden)]
pub use decode::{gunzip, is_gzip};
pub use error::ReadError;
#[doc(hidden)]
pub use given::{EarlierPlan, Edit, Given, ProviderVersions, Record, SourceFile};
pub use input::Input;
#[doc(hidden)]
pub use model::*;
#[doc(hidden)]
pub use read::{Read, read};
#[doc(hidden)]
pub use role::{Role, SourceKind};
