//! An update that restarts something which serves.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "restart-in-place",
    include_str!("restart_in_place.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let traits = &review.subject.traits;
    let restarting: Vec<&Delta> = review
        .updated()
        .filter(|delta| traits.restarts.matches(&delta.dotted) && !delta.is_between_zeros())
        .collect();
    let explanation = message!(
        "The plan says \"in place\", but a change of {names} restarts this {noun}, and it does not \
         serve meanwhile.",
        names = list(&restarting, 3)?,
        noun = traits.noun
    );
    let now = &review.subject.common.access.applies_now;
    let when = review
        .subject
        .change
        .after
        .attribute(now)
        .text()
        .map(|is_now| match is_now {
            "true" => message!("{now} is on, so that happens during the apply.", now),
            _ => message!(
                "{now} is off, so that waits for the maintenance window.",
                now
            ),
        });
    let explanation = explanation.and(when);
    let is_sure = restarting.iter().any(|delta| !delta.after.has_unknown());
    let confidence = if is_sure { Likely } else { Possible };
    Some(Risk::new(
        RiskKind::Downtime,
        Severity::Medium,
        confidence,
        explanation,
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_instance.web will be updated in-place
        ~ resource "aws_instance" "web" {
            ~ instance_type = "t3.small" -> "t3.large"
          }"#;

    #[test]
    fn a_new_instance_type_restarts_the_instance() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_instance.web",
            "a change of `instance_type` restarts this instance",
        )
        .risk(RiskKind::Downtime, Severity::Medium, Likely);
    }

    #[test]
    fn a_change_of_monitoring_does_not() {
        let plan = text(PLAN).with(
            r#"instance_type = "t3.small" -> "t3.large""#,
            "monitoring = false -> true",
        );
        assert_quiet(&RULE, plan);
    }
}
