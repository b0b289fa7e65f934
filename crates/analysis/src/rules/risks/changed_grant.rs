//! Somebody may do much more than before, or may no longer do something.

use crate::direction::grants::{Item, Permission, Sides, Test};
use crate::rules::prelude::*;
use crate::rules::shared::harm;

pub const RULE: Rule = Rule::new(
    "changed-grant",
    include_str!("changed_grant.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let mut risks = Vec::new();
    for (attribute, sides) in &review.grants {
        let Some(delta) = harm::delta_under(review.subject, |top| top == *attribute) else {
            continue;
        };
        let access = &review.subject.common.access;
        let (gained, lost) = (sides.gained(access), sides.lost(access));
        let found = [
            wider(review, sides, &gained, &lost),
            narrower(review, sides, &gained, &lost),
        ];
        risks.extend(
            found
                .into_iter()
                .flatten()
                .map(|risk| risk.fix(harm::way_back(review, delta))),
        );
    }
    risks
}

fn wider(
    review: &Review<'_>,
    sides: &Sides,
    gained: &[Permission<'_>],
    lost: &[Permission<'_>],
) -> Option<Risk> {
    let allowed = gained.iter().filter(|one| !one.statement.denies);
    let rated = allowed.filter_map(|one| Some((rate(review, sides, one)?, one)));
    if let Some(((severity, why), worst)) = rated.rev().max_by_key(|((severity, _), _)| *severity) {
        let explanation = match worst.items.iter().any(|item| item.value().is_some()) {
            true => message!(
                "{who} may now {what}.",
                who = who(worst),
                what = what(worst)
            ),
            false => message!("A statement allows more than before."),
        };
        let explanation = explanation.and(why);
        return Some(of_statement(
            RiskKind::Exposure,
            severity,
            worst,
            explanation,
        ));
    }
    let denial = lost.iter().find(|one| one.statement.denies)?;
    let explanation = message!(
        "A denial goes or becomes narrower: {who} is no longer forbidden to {what}.",
        who = who(denial),
        what = what(denial)
    );
    Some(of_statement(
        RiskKind::Exposure,
        Severity::Medium,
        denial,
        explanation,
    ))
}

/// One more action or member is everyday work. A wildcard, an administrator or a lost condition is not.
fn rate(review: &Review<'_>, sides: &Sides, one: &Permission<'_>) -> Option<(Severity, Message)> {
    let access = &review.subject.common.access;
    let is_limited = !one.statement.conditions.is_empty();
    let loosened = sides
        .old
        .iter()
        .filter(|old| one.is_in(old, access) || one.widens(old, access))
        .find_map(|old| one.looser_than(old));
    let why = loosened.map(|test| {
        let key = quote(&test.key);
        let same = one
            .statement
            .conditions
            .iter()
            .find(|ours| ours.key.same_as(&test.key));
        match same.and_then(|ours| list(ours.values.iter().map(quote), 3)) {
            Some(values) => message!("The condition on {key} now takes {values}.", key, values)
                .or("A condition becomes wider."),
            None => message!("The condition {key} goes.", key).or("A condition goes."),
        }
    });
    let is_wild = |test: &Test| {
        test.values
            .iter()
            .any(|value| value.text().is_some_and(|text| text.contains('*')))
    };
    let is_new = review.subject.change.before.is_null();
    let target = one.items[2].text();
    let is_top_scope = target.starts_with('/') && target.matches('/').count() <= 2;
    // A new store names its own owners.
    let is_on_all = review.subject.traits.holds.is_none()
        && (*one.items[2] == Item::Unstated || target == "*" || is_top_scope);
    let only_limits = access
        .limiting_types
        .iter()
        .any(|name| *name == *review.subject.change.address.resource_type);
    let severity = match () {
        () if is_new && only_limits => return None,

        () if one.is_for_everyone(access) && !is_limited => Severity::High,
        () if is_new => {
            (one.is_powerful(access) && is_on_all && !is_limited).then_some(Severity::Medium)?
        }
        () if one.is_powerful(access) => Severity::High,
        () if why.is_some() && (!is_limited || one.statement.conditions.iter().any(is_wild)) => {
            Severity::High
        }
        () if why.is_some()
            || one.has_wildcard_action(access)
            || sides
                .old
                .iter()
                .any(|old| one.widens(old, access) && !one.is_in(old, access)) =>
        {
            Severity::Medium
        }
        () => is_of_new_account(sides, one).then_some(Severity::Medium)?,
    };
    Some((severity, why.mention()))
}

/// Whether it is for an account that none of the old statements named.
fn is_of_new_account(sides: &Sides, one: &Permission<'_>) -> bool {
    let account = |item: &Item| {
        item.text()
            .split(':')
            .find(|part| part.len() == 12 && part.bytes().all(|byte| byte.is_ascii_digit()))
            .map(str::to_owned)
    };
    let mut named = sides.old.iter().flat_map(|old| old.fields.iter().flatten());
    account(one.items[0]).is_some_and(|new| !named.any(|item| account(item).as_ref() == Some(&new)))
}

/// A destroy or a replacement has a rule of its own.
fn narrower(
    review: &Review<'_>,
    sides: &Sides,
    gained: &[Permission<'_>],
    lost: &[Permission<'_>],
) -> Option<Risk> {
    let access = &review.subject.common.access;
    if !review.subject.is_update() {
        return None;
    }
    let is_felt = |one: &&Permission<'_>| {
        let is_tightened = sides.new.iter().any(|new| {
            one.is_in(new, access) && one.statement.conditions.len() < new.conditions.len()
        });
        let is_wild = one.items.iter().any(|item| item.text().contains('*'))
            || one.statement.conditions.iter().any(|test| {
                test.values
                    .iter()
                    .any(|value| value.text().is_some_and(|text| text.contains('*')))
            });
        let is_narrowed = is_wild && sides.new.iter().any(|new| one.widens(new, access));
        !one.statement.denies && !one.is_for_everyone(access) && !is_tightened && !is_narrowed
    };
    let felt: Vec<&Permission<'_>> = lost.iter().filter(is_felt).collect();
    let is_flat_denial =
        |one: &&Permission<'_>| one.statement.denies && one.statement.conditions.is_empty();
    let first = felt
        .first()
        .copied()
        .or(gained.iter().find(is_flat_denial))?;
    let more =
        (felt.len() > 1).then(|| message!("In all, {count} permissions go.", count = felt.len()));
    let explanation = message!(
        "{who} may no longer {what}.",
        who = who(first),
        what = what(first)
    )
    .and(more)
    .and("Whatever relies on that is refused afterwards.");
    Some(of_statement(
        RiskKind::AccessLoss,
        Severity::Medium,
        first,
        explanation,
    ))
}

fn of_statement(
    kind: RiskKind,
    severity: Severity,
    one: &Permission<'_>,
    explanation: Message,
) -> Risk {
    if !one.statement.hides_effect {
        return Risk::new(kind, severity, Likely, explanation);
    }
    Risk::new(
        kind,
        severity,
        Possible,
        explanation.and("The input hides the statement's effect, so this assumes that it allows."),
    )
}

fn who(one: &Permission<'_>) -> Message {
    match one.items[0] {
        Item::Name(name) if name.text() == Some("*") => message!("Anyone"),
        Item::Name(name) => quote(name).or("A principal"),
        Item::Except(..) => message!("Anyone but a few"),
        Item::Unstated | Item::Unknown => message!("Whoever it applies to"),
    }
}

fn what(one: &Permission<'_>) -> Message {
    let action = match one.items[1] {
        Item::Name(name) if name.text() == Some("*") => message!("do anything"),
        Item::Name(name) => message!("use {name}", name = quote(name)).or("use a permission"),
        Item::Except(..) => message!("do all but a few things"),
        Item::Unstated | Item::Unknown => message!("use its permissions"),
    };
    let target = one.items[2]
        .value()
        .map(|target| message!("on {target}", target = quote(target)).or_nothing());
    action.and(target)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn policy(old: serde_json::Value, new: serde_json::Value) -> Plan {
        let document = |mut statement: serde_json::Value| {
            statement["Effect"] = statement.get("Effect").cloned().unwrap_or(json!("Allow"));
            json!({"Statement": [statement]}).to_string()
        };
        json([
            Resource::new("aws_iam_policy.a", json!({"policy": document(old)}))
                .updates("policy", document(new)),
        ])
    }

    #[test]
    fn what_is_gained_is_named_and_the_way_back_is_no_risk() {
        let subject = |pattern| json!({"Action": "sts:AssumeRole", "Condition": {"StringLike": {"ci:sub": pattern}}});
        for (narrow, wide, words) in [
            (
                json!({"Action": "s3:GetObject"}),
                json!({"Action": "s3:*"}),
                r#"may now use `"s3:*"`"#,
            ),
            (
                json!({"Action": "a:B", "Resource": "x/y"}),
                json!({"Action": "a:B", "Resource": "*"}),
                r#"on `"*"`"#,
            ),
            (
                json!({"Principal": {"AWS": "x"}}),
                json!({"Principal": "*"}),
                "Anyone may now",
            ),
            (
                subject("repo:a/b:main"),
                subject("repo:*"),
                r#"now takes `"repo:*"`"#,
            ),
            (
                json!({"NotAction": ["a:*", "b:*"]}),
                json!({"NotAction": "a:*"}),
                "all but a few",
            ),
        ] {
            assert_finds(
                &RULE,
                policy(narrow.clone(), wide.clone()),
                "aws_iam_policy.a",
                words,
            );
            assert_quiet(&RULE, policy(wide, narrow));
        }
    }

    #[test]
    fn one_more_action_is_everyday_work_and_one_less_is_lost_access() {
        let (one, two) = (
            json!({"Action": "a:Get"}),
            json!({"Action": ["a:Get", "a:Put"]}),
        );
        assert_quiet(&RULE, policy(one.clone(), two.clone()));
        assert_finds(
            &RULE,
            policy(two, one),
            "aws_iam_policy.a",
            r#"no longer use `"a:Put"`"#,
        )
        .risk(RiskKind::AccessLoss, Severity::Medium, Likely);
    }

    #[test]
    fn grants_of_other_shapes_are_compared_alike() {
        let member = Resource::new(
            "google_storage_bucket_iam_member.a",
            json!({"member": "allUsers", "role": "roles/storage.objectViewer"}),
        );
        assert_finds(
            &RULE,
            json([member.created()]),
            "google_storage_bucket_iam_member.a",
            "allUsers",
        )
        .risk(RiskKind::Exposure, Severity::High, Likely);

        let path = |path: &str| format!("path \"{path}\" {{\n  capabilities = [\"read\"]\n}}\n");
        let vault = Resource::new("vault_policy.a", json!({"policy": path("secret/app/*")}));
        assert_finds(
            &RULE,
            json([vault.updates("policy", path("secret/*"))]),
            "vault_policy.a",
            r#"on `"secret/*"`"#,
        );
    }
}
