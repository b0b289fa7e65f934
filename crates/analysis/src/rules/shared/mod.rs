//! Reasoning and wording that several rules have in common. Rules never use each other.

pub mod cascade;
pub mod counters;
pub mod defects;
pub mod deferral;
pub mod destroy;
pub mod drift;
pub mod fixes;
pub mod floating;
pub mod hcl;
pub mod wording;
