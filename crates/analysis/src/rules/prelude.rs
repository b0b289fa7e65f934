//! What nearly every rule needs.

pub use whyplan_knowledge::Condition;
pub use whyplan_plan::{Action, Order, Reason, Value};
pub use whyplan_report::kinds::Confidence::{self, Certain, Likely, Possible};
pub use whyplan_report::kinds::{CauseKind, RiskKind, Severity, VersionKind};

pub use super::rule::{Attribute, Check, Review, Rule};
pub use crate::diff::{Delta, Label};
pub use crate::edits::{LeadKind, Reach};
pub use crate::findings::{Cause, Fix, Risk, VersionNote};
pub use crate::graph::Configured;
pub(crate) use crate::message;
pub use crate::message::{Command, Mention, Message, Name, list, quote};
pub use crate::subject::Subject;
pub use crate::unit::Unit;
