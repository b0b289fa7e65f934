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

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn subnet_id_comes_from(address: &str, actions: &[&'static str]) -> Plan {
        let subnet = Resource::new(address, json!({}))
            .updates("id", UNKNOWN)
            .actions(actions);
        let instance = Resource::new("aws_instance.web", json!({"subnet_id": "subnet-0a1b2c3d"}))
            .replaces("subnet_id", UNKNOWN)
            .refers("subnet_id", &format!("{address}.id"));
        json([subnet, instance])
    }

    #[test]
    fn a_value_from_a_postponed_read_forces_a_replacement() {
        let plan = subnet_id_comes_from("data.aws_subnet.app", &["read"]);
        assert_finds(
            &RULE,
            plan,
            "aws_instance.web",
            "even if the value turns out the same",
        )
        .cause(CauseKind::DeferredRead, Certain)
        .follows("data.aws_subnet.app")
        .fix(r#"subnet_id = "subnet-0a1b2c3d""#);
    }

    #[test]
    fn a_value_from_a_replaced_resource_waits_for_no_read() {
        let plan = subnet_id_comes_from("aws_subnet.app", &["delete", "create"]);
        assert_quiet(&RULE, plan);
    }
}
