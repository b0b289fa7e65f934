//! One setting with two owners: an inline list, and separate resources that add to the same list.

use whyplan_plan::Object;

use crate::rules::prelude::*;
use crate::rules::shared::{fixes, wording};

pub const RULE: Rule = Rule::new(
    "two-owners",
    include_str!("two_owners.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    if !delta.after.is_empty() || delta.before.is_empty() {
        return None;
    }
    let types = subject.traits.also_managed_by.get(delta.path.top())?;
    let (other, confidence) = types
        .iter()
        .flat_map(|resource_type| attribute.unit.graph.untouched_of_type(resource_type))
        .find_map(|other| Some((&other.address, adds_to(other, subject)?)))?;
    let name = Label::top_of(&delta.path);
    let explanation = message!(
        "{what}. Both this resource's {name} and {other} manage that list, so each apply undoes \
         the other's entry.",
        what = wording::what(attribute),
        name,
        other
    );
    let cost = message!(
        "Better still, move every entry of {name} to a resource of its own, so that the list has \
         one owner.",
        name
    );
    let again = message!(
        "{other} puts its entry back in the next apply, and the one after removes it again.",
        other
    );
    Some(
        Cause::new(CauseKind::Drift, confidence, explanation)
            .because(message!(
                "{other} is a type that adds entries to {name}.",
                other,
                name
            ))
            .fix(fixes::ignore_changes(attribute, cost))
            .recurring(confidence, again),
    )
}

fn adds_to(other: &Object, subject: &Subject<'_>) -> Option<Confidence> {
    let is_handle = |text: &str| {
        let mut handles = subject.common.links.handles.iter();
        handles.any(|name| subject.change.before.attribute(name).as_str() == Some(text))
    };
    let value = other.value.get();
    if value
        .entries()
        .any(|(_, entry)| entry.as_str().is_some_and(is_handle))
    {
        return Some(Likely);
    }
    // Text shows only that such a resource was refreshed.
    let is_hidden = value.as_map().is_some_and(|map| map.partial);
    (is_hidden && other.address.modules == subject.address().modules).then_some(Possible)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn route_is_in(table_id: &str) -> Plan {
        let old = json!({"id": "rtb-0a1b2c3d", "route": [{"cidr_block": "10.8.0.0/16"}]});
        let table = Resource::new("aws_route_table.private", old)
            .updates("route", json!([]))
            .sets("route");
        let route = Resource::new("aws_route.vpn", json!({"route_table_id": table_id}));
        json([table, route])
    }

    #[test]
    fn an_inline_list_removes_what_a_separate_resource_adds() {
        assert_finds(
            &RULE,
            route_is_in("rtb-0a1b2c3d"),
            "aws_route_table.private",
            "and `aws_route.vpn` manage that list",
        )
        .cause(CauseKind::Drift, Likely)
        .fix("ignore_changes = [route]");
    }

    #[test]
    fn a_route_in_another_table_is_no_second_owner() {
        assert_quiet(&RULE, route_is_in("rtb-0e4f5a6b"));
    }
}
