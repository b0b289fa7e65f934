//! Finds the secrets in the whole input, and masks them and their copies in what is shown.
//!
//! Three layers keep a secret out of the report. A value that is marked, or has a password-like
//! name, is never rendered. Every other string passes through [`Secrets::mask`] before it is cut or
//! compared for display. Last, [`Secrets::scrub`] goes over the finished report.

mod collect;
mod escapes;
mod hunt;
pub mod names;
mod patterns;
pub mod prepare;
mod scrub;

pub use self::collect::Collector;
pub use self::hunt::Secrets;

/// What stands in a string where a secret was.
pub const MASK: &str = "(sensitive)";
