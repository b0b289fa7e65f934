//! Evaluates the sources on one side of the edit, as far as that needs no provider.

mod blocks;
pub mod code;
mod context;
mod expressions;
mod files;
mod functions;
mod references;
mod variables;

pub use self::context::{Context, Scope, Side};
pub use self::files::is_prose;
