//! What `read` makes of a set of inputs.
#![allow(clippy::unwrap_used)]

mod diagnostics;
mod releases;
mod roles;
mod support;
mod tool;
