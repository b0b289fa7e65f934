//! Whether the live value of an attribute is safer than the planned one.

use std::cmp::Ordering;

use whyplan_knowledge::Safety;

use crate::rules::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Live {
    LessSafe,
    Safer,
}

/// `None` where the facts do not tell.
pub fn of_live_value(subject: &Subject<'_>, delta: &Delta) -> Option<Live> {
    let (facts, dotted) = (&subject.common.safety, &delta.dotted);
    let (live, planned) = (&delta.before, &delta.after);
    if subject.is_label(delta) || live.is_hidden() || planned.is_hidden() {
        return None;
    }
    let is_open =
        |value: &Value| value.any(&|leaf| leaf.as_str().is_some_and(|text| facts.is_open(text)));
    // In a rule that denies, everyone is the safe choice. So the opposite proves nothing.
    if is_open(live) && !is_open(planned) {
        return Some(Live::LessSafe);
    }
    if facts.unclear.matches(dotted) {
        return None;
    }
    let (live, planned) = (rank(facts, dotted, live)?, rank(facts, dotted, planned)?);
    match live.cmp(&planned) {
        Ordering::Less => Some(Live::LessSafe),
        Ordering::Equal => None,
        Ordering::Greater => Some(Live::Safer),
    }
}

/// Higher is safer.
fn rank(facts: &Safety, dotted: &str, value: &Value) -> Option<u64> {
    if let Some(order) = facts.orders.get(dotted) {
        let text = value.text()?;
        return order
            .iter()
            .position(|word| word.eq_ignore_ascii_case(text))?
            .try_into()
            .ok();
    }
    if facts.safer_higher.matches(dotted) {
        let number = if value.is_null() {
            0
        } else {
            value.text()?.parse().ok()?
        };
        let is_endless = number == 0 && facts.zero_is_endless.matches(dotted);
        return Some(if is_endless { u64::MAX } else { number });
    }
    let is_on = facts.is_on(value)?;
    if facts.safer_on.matches(dotted) {
        return Some(is_on.into());
    }
    facts.safer_off.matches(dotted).then_some((!is_on).into())
}
