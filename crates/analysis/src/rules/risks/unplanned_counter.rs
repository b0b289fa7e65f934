//! The apply raises a counter that the plan shows unchanged, and something follows that counter.

use crate::rules::prelude::*;
use crate::rules::shared::{counters, fixes};

pub const RULE: Rule = Rule::new(
    "unplanned-counter",
    include_str!("unplanned_counter.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (counter, defect) = counters::unplanned(review)?;
    let usages = review.unit.graph.usages(review.subject.address()).iter();
    let mut users: Vec<_> = usages
        .filter(|usage| usage.attribute.top() == counter.attribute.as_str())
        .map(|usage| (&usage.argument, &usage.user))
        .collect();
    users.dedup();
    let users = users
        .iter()
        .map(|(argument, user)| message!("{argument} of {user}", argument, user));
    let explanation = message!(
        "The apply raises {counter}, but the plan shows it unchanged. So {users}, which follows \
         it, changes only in the next plan, and nobody reviews that here.",
        counter = counter.attribute,
        users = list(users, 3)?
    );
    let upgrade = defect.and_then(|defect| fixes::upgrade_past(defect, &review.subject.release));
    let cost = "Review that plan as well: it may replace what follows the version.";
    Some(
        Risk::new(RiskKind::SecondApply, Severity::Medium, Likely, explanation)
            .fix(upgrade)
            .fix(fixes::plan_again(cost)),
    )
}
