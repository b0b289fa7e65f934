//! The apply makes a new version, and the service picks its number.

use whyplan_knowledge::Counter;

use crate::message::figure;
use crate::rules::prelude::*;
use crate::rules::shared::{counters, wording};

pub const RULE: Rule = Rule::new(
    "rising-counter",
    include_str!("rising_counter.md"),
    Check::Version(check),
);

fn check(review: &Review<'_>) -> Option<VersionNote> {
    let (subject, counter) = (review.subject, review.subject.counter()?);
    let is_same_series = subject.is_update() || (subject.is_replace() && subject.traits.published);
    if !is_same_series {
        return None;
    }
    let (name, noun) = (&counter.attribute, &subject.traits.noun);
    let (old, next) = numbers(subject, counter).unwrap_or((Message::Withheld, Message::Withheld));
    let version = message!("version {next}", next).or("a new version");
    let makes = message!("The apply makes {version} of this {noun}", version, noun);
    let explanation = match subject.counter_delta() {
        Some(delta) if delta.after.is_zero() && review.unit.plan.legacy => {
            message!(
                "Nothing resets: Terraform 0.11 prints the unknown {name} as 0. {makes}.",
                name,
                makes
            )
        }
        Some(delta) if delta.after.is_unknown() && !review.followers.is_empty() => message!(
            "{makes}{others}. The service picks the number, so the plan shows {name} as unknown.",
            makes,
            others = (!subject.is_lost()).then_some(", and the earlier ones stay"),
            name
        ),
        Some(_) => return None,
        None => {
            let (_, defect) = counters::unplanned(review)?;
            // Without a configuration, only a known defect is reason to warn of unseen followers.
            let may_be_followed = review.unit.plan.config.is_none() && defect.is_some();
            if !may_be_followed && counters::usages(review, counter).next().is_none() {
                return None;
            }
            let known = defect.map(|defect| {
                let releases = wording::affected_and_yours(defect, &subject.release);
                message!("A known defect like this affects {releases}.", releases)
            });
            let unplanned = message!(
                "{makes}, although the plan shows {name} unchanged. Whatever follows {name} \
                 changes only in a second plan.",
                makes,
                name
            );
            unplanned.and(known)
        }
    };
    Some(VersionNote::new(VersionKind::Counter, name, explanation).between(old, next))
}

/// The counter's old number and its next.
fn numbers(subject: &Subject<'_>, counter: &Counter) -> Option<(Message, Message)> {
    let mut old = subject.change.before.attribute(&counter.attribute);
    if let Some(entry) = &counter.entry {
        old = old.items().first().unwrap_or(old).attribute(entry);
    }
    let number = u128::from(old.text()?.parse::<u64>().ok()?);
    Some((figure(old, number), figure(old, number + 1)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_launch_template.web will be updated in-place
        ~ resource "aws_launch_template" "web" {
            ~ instance_type  = "t3.small" -> "t3.large"
            ~ latest_version = 3 -> (known after apply)
          }"#;
    const FOLLOWER: &str = r#"
        # aws_autoscaling_group.web will be updated in-place
        ~ resource "aws_autoscaling_group" "web" {
            ~ launch_template {
                ~ version = "3" -> (known after apply)
              }
          }"#;

    #[test]
    fn an_unknown_counter_gets_the_next_number() {
        assert_finds(
            &RULE,
            text(PLAN).and(FOLLOWER),
            "aws_launch_template.web",
            "makes version `4` of this launch template",
        )
        .version(VersionKind::Counter);
    }

    #[test]
    fn a_counter_that_nothing_follows_is_no_news() {
        assert_quiet(&RULE, text(PLAN));
    }

    #[test]
    fn a_replacement_starts_a_new_series() {
        let plan = text(PLAN)
            .with("will be updated in-place", "will be replaced, as requested")
            .with("~ resource", "-/+ resource")
            .and(FOLLOWER);
        assert_quiet(&RULE, plan);
    }
}
