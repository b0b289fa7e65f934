//! The limits past which input is refused.

/// The most that one input may hold, after decompression.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// How deep values may nest.
pub(crate) const MAX_DEPTH: usize = 128;
