//! Reads what Terraform and OpenTofu print or save, and fills one model: bytes in, [`Plan`] out.
//!
//! This crate touches no file, network or clock. Only [`Input`] and [`ReadError`] are a stable
//! interface; the model is shared with `whyplan-analysis` and changes with it.

mod content;
mod decode;
mod error;

mod json;
mod limits;
mod lock_file;
mod model;
mod paste;
mod read;
mod saved;
mod stream;
mod text;

#[doc(hidden)]
pub use decode::{gunzip, is_gzip};
pub use error::ReadError;
#[doc(hidden)]
pub use model::*;
pub use read::Input;
#[doc(hidden)]
pub use read::{Given, Read, read};
