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
    let mut users: Vec<_> = counters::usages(review, counter)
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
    let upgrade =
        defect.and_then(|defect| fixes::upgrade_past(review.unit, defect, &review.subject.release));
    let cost = "Review that plan as well: it may replace what follows the version.";
    Some(
        Risk::new(RiskKind::SecondApply, Severity::Medium, Likely, explanation)
            .fix(upgrade)
            .fix(fixes::plan_again(cost)),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn template() -> Resource {
        let old = json!({"instance_type": "t3.small", "latest_version": 3});
        Resource::new("aws_launch_template.web", old).updates("instance_type", "t3.large")
    }

    fn group() -> Resource {
        Resource::new("aws_autoscaling_group.web", json!({"name": "web-3"}))
            .refers("name", "aws_launch_template.web.latest_version")
    }

    #[test]
    fn what_follows_a_hidden_counter_changes_one_plan_late() {
        let plan = json([template(), group()]).provider("aws", "3.70.0");
        assert_finds(
            &RULE,
            plan,
            "aws_launch_template.web",
            "`name` of `aws_autoscaling_group.web`, which follows it",
        )
        .risk(RiskKind::SecondApply, Severity::Medium, Likely)
        .fix(r#"version = ">= 3.71.0""#);
    }

    #[test]
    fn a_counter_that_the_plan_shows_is_planned() {
        let template = template().updates("latest_version", UNKNOWN);
        let plan = json([template, group()]).provider("aws", "3.70.0");
        assert_quiet(&RULE, plan);
    }
}
