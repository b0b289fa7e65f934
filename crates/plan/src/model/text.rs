//! The model's string type.

/// A name or a value's text. A short one needs no allocation.
pub type Text = compact_str::CompactString;
