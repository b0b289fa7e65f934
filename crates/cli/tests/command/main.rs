//! The command as a shell sees it.
#![allow(clippy::unwrap_used)]

mod config;
mod explain;
mod gate;
mod streams;
mod support;
