//! A place in a source file.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// From the root module's folder, as Terraform names it.
    pub file: String,
    /// The first line is 1.
    pub line: usize,
}
