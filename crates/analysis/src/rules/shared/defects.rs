//! Whether a documented defect produces a diff.

use whyplan_knowledge::Defect;

use crate::diff::DeltaKind;
use crate::rules::prelude::*;

pub fn fits(attribute: &Attribute<'_>, defect: &Defect) -> bool {
    let delta = attribute.delta;
    !defect.hides_counter
        && delta.kind != DeltaKind::Mark
        && defect.attributes.matches(&delta.dotted)
        && Condition::given(&defect.condition, &attribute.subject.change.after) != Some(false)
        && defect.from.iter().all(|from| from.accepts(&delta.before))
        && defect.to.iter().all(|to| to.accepts(&delta.after))
}
