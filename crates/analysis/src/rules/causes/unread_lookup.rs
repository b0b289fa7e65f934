//! What an attribute follows is a data source that is read only during the apply.

use crate::findings::Follows;
use crate::rules::prelude::*;
use crate::rules::shared::deferral;

pub const RULE: Rule = Rule::new(
    "unread-lookup",
    include_str!("unread_lookup.md"),
    Check::Revision(check),
);

fn check(attribute: &Attribute<'_>, found: &Cause) -> Option<Cause> {
    let Some(Follows::Change(index)) = found.follows else {
        return None;
    };
    let read = &attribute.unit.subjects[index];
    if found.kind != CauseKind::Cascade || read.change.action != Action::Read {
        return None;
    }
    Some(Cause {
        evidence: found.evidence.clone(),
        ..deferral::waiting_for(attribute, read, found.confidence)
    })
}
