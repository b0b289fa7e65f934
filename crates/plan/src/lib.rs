//! Reads what Terraform and OpenTofu print or save, and fills one model: bytes in, [`Given`] out.
//!
//! This crate touches no file, network or clock. Only [`Input`] and [`ReadError`] are a stable
//! interface; the model is shared with `whyplan-analysis` and changes with it.

mod checkout;
mod content;
mod decode;
mod edit;
mod error;
mod forms;
mod given;
mod input;
mod json;
mod ledger;
mod limits;
mod lock_file;
mod logs;
mod model;
mod paste;
#[doc(hidden)]
pub mod paths;
mod read;
mod role;
mod run;
mod saved;
mod sorting;
mod source;
mod source_kind;
mod stream;
mod text;
mod thread;
mod units;
mod versions;

#[doc(hidden)]
pub use decode::{gunzip, is_gzip};
#[doc(hidden)]
pub use edit::{ChangedLine, Edit, EditedFile};
pub use error::ReadError;
#[doc(hidden)]
pub use given::{EarlierPlan, Given, ProviderVersions, Record};
pub use input::Input;
#[doc(hidden)]
pub use model::*;
#[doc(hidden)]
pub use read::{Read, read};
#[doc(hidden)]
pub use role::Role;
#[doc(hidden)]
pub use sorting::{inserted, sorted_by_key};
#[doc(hidden)]
pub use source::{
    LOCK_FILE, MANIFEST, Parsed, SourceText, Sources, installed_modules, local_modules,
};
#[doc(hidden)]
pub use source_kind::SourceKind;
