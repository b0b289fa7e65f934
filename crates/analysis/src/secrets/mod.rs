//! Finds the secrets in the whole input, and their copies in what is shown.
//!
//! [`correct_marks`] runs before the diff, so that a value which is secret by its name is marked.
//! The [`Secrets`] that a [`Collector`] gathers go to `publish` alone.

mod collect;
mod escapes;
mod folding;
mod hunt;
mod index;
mod marks;
mod scope;
mod text;

pub use self::collect::Collector;
pub use self::hunt::Secrets;
pub use self::marks::correct_marks;
pub use self::text::MASK;
