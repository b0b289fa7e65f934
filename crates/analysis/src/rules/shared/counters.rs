//! A version counter that the apply raises although the plan does not say so.

use whyplan_knowledge::{Counter, Defect};

use crate::graph::Usage;
use crate::rules::prelude::*;

/// The counter, with the defect behind it if one is known.
pub fn unplanned<'a>(review: &Review<'a>) -> Option<(&'a Counter, Option<&'a Defect>)> {
    let (subject, change) = (review.subject, review.subject.change);
    let counter = subject.counter()?;
    // A release that lacks the counter altogether has nothing to leave out.
    let exists = !change.before.attribute(&counter.attribute).is_null();
    let applies = Condition::given(&counter.condition, &change.after) == Some(true);
    if !exists || !applies || subject.counter_delta().is_some() {
        return None;
    }
    let raising = review.updated().find(|delta| {
        !subject.is_label(delta)
            && !counter.except.matches(&delta.dotted)
            && !delta.is_between_zeros()
    })?;
    let defect = subject.defects.iter().copied().find(|defect| {
        defect.hides_counter
            && defect.attributes.matches(&raising.dotted)
            && defect.affects(&subject.release) != Some(false)
    });
    Some((counter, defect))
}

/// The arguments in the configuration that refer to the counter.
pub fn usages<'a>(
    review: &Review<'a>,
    counter: &'a Counter,
) -> impl Iterator<Item = &'a Usage> + use<'a> {
    let usages = review.unit.graph.usages(review.subject.address()).iter();
    usages.filter(|usage| usage.attribute.top() == counter.attribute.as_str())
}
