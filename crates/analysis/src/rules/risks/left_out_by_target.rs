//! `-target` leaves out something that uses a value which changes.

use whyplan_plan::Gap;

use crate::graph::Usage;
use crate::rules::prelude::*;
use crate::rules::shared::fixes;

pub const RULE: Rule = Rule::new(
    "left-out-by-target",
    include_str!("left_out_by_target.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (plan, subject) = (review.unit.plan, review.subject);
    if !plan.gaps.contains(&Gap::Targeted) || subject.change.action == Action::NoOp {
        return None;
    }
    let may_be_used = match plan.config {
        Some(_) => {
            subject.deltas.is_empty() && !review.unit.graph.usages(subject.address()).is_empty()
        }
        None => true,
    };
    let risk = if may_be_used && subject.is_replace() {
        let explanation = "`-target` leaves out whatever refers to this resource, and that keeps \
                           the old values until a full apply.";
        Risk::new(RiskKind::SecondApply, Severity::Low, Possible, explanation)
    } else {
        let explanation = message!(
            "`-target` leaves out {users}, which uses a value that changes here and keeps the old \
             one until a full apply.",
            users = left_out(review)?
        );
        Risk::new(RiskKind::SecondApply, Severity::Medium, Likely, explanation)
    };
    Some(risk.fix(fixes::plan_again(
        "Leave out `-target`, so that it shows the rest.",
    )))
}

fn left_out(review: &Review<'_>) -> Option<Message> {
    let (graph, change) = (&review.unit.graph, review.subject.change);
    let is_left_out = |usage: &&Usage| {
        let (old, new) = (
            change.before.at(&usage.attribute),
            change.after.at(&usage.attribute),
        );
        !old.same_as(new) && graph.changes_at(&usage.user).is_empty()
    };
    let usages = graph.usages(&change.address).iter();
    let mut users: Vec<_> = usages
        .filter(is_left_out)
        .map(|usage| &usage.user)
        .collect();
    users.dedup();
    list(users, 3)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn record_uses(reference: &str) -> Plan {
        let old =
            json!({"ami": "ami-0a1b2c3d", "public_ip": "203.0.113.10", "private_ip": "10.0.1.5"});
        let instance = Resource::new("aws_instance.web", old)
            .replaces("ami", "ami-0e4f5a6b")
            .updates("public_ip", UNKNOWN);
        let record = Resource::new("aws_route53_record.web", json!({}))
            .refers("records", reference)
            .left_out();
        json([instance, record])
    }

    #[test]
    fn a_record_that_is_left_out_keeps_the_old_address() {
        let plan = record_uses("aws_instance.web.public_ip");
        assert_finds(
            &RULE,
            plan,
            "aws_instance.web",
            "leaves out `aws_route53_record.web`",
        )
        .risk(RiskKind::SecondApply, Severity::Medium, Likely)
        .fix("terraform plan");
    }

    #[test]
    fn a_record_of_an_address_that_stays_may_be_left_out() {
        let plan = record_uses("aws_instance.web.private_ip");
        assert_quiet(&RULE, plan);
    }
}
