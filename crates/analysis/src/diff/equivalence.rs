//! Whether two different values mean the same. When in doubt they do not.

use whyplan_knowledge::{Common, Policy, Traits, glob};
use whyplan_plan::{Hidden, Value};
use whyplan_report::kinds::Confidence;

use super::delta::{Delta, DeltaKind, Sameness};
use super::walk::pairs;
use crate::{content, shapes};

const fn certain(difference: &'static str) -> Option<Sameness> {
    Some(Sameness {
        difference,
        confidence: Confidence::Certain,
    })
}

const fn likely(difference: &'static str) -> Option<Sameness> {
    Some(Sameness {
        difference,
        confidence: Confidence::Likely,
    })
}

pub fn sameness(delta: &Delta, traits: &Traits, common: &Common) -> Option<Sameness> {
    let (before, after, dotted) = (&delta.before, &delta.after, delta.dotted.as_str());
    match delta.kind {
        DeltaKind::Mark => return certain("whether it is marked sensitive"),
        DeltaKind::Order => {
            let is_set = traits.unordered.matches(dotted)
                || (common.unordered.matches(dotted) && !common.ordered.matches(dotted));
            return if is_set {
                likely("the order of its elements")
            } else {
                None
            };
        }
        DeltaKind::Value | DeltaKind::ByPosition => {}
    }
    if before.is_empty() && after.is_empty() && delta.is_between_zeros() {
        return likely("being null or empty");
    }
    if let Some((old, new)) = content::documents(before, after) {
        let (old, new) = (&*old.value, &*new.value);
        // A document is read by a program, to which `1` is not `"1"`.
        let is_respelled = |part: &Delta| {
            if part.before.as_str().is_none() || part.after.as_str().is_none() {
                return None;
            }
            same_scalars(part, common)
        };
        return same_documents(old, new, dotted, traits, &common.policy).or_else(|| {
            let parts: Option<Vec<Sameness>> =
                pairs(old, new, common).iter().map(is_respelled).collect();
            parts?.first().copied()
        });
    }
    same_scalars(delta, common)
}

fn same_scalars(delta: &Delta, common: &Common) -> Option<Sameness> {
    let (old, new) = delta.texts()?;
    let dotted = delta.dotted.as_str();
    let is_host_name = old.trim_end_matches('.').contains('.')
        && old
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.*".contains(&byte));
    let is_caseless =
        common.ids.is_caseless(old) || shapes::is_uuid(old) || common.caseless.matches(dotted);
    // Space at the ends of a name or a secret counts; around prose, a script or a key it does not.
    let is_prose = (old.trim().contains([' ', '\n']) || new.trim().contains('\n'))
        && !delta.before.is_sensitive();
    if old == new {
        likely("being written as a string or not")
    } else if is_prose
        && (old.trim_end() == new.trim_end() || (old.trim() == new.trim() && !old.contains('\n')))
    {
        likely("white space at its ends")
    } else if is_caseless && old.eq_ignore_ascii_case(new) {
        likely("letter case")
    } else if common.caseless.matches(dotted)
        && old
            .replace(' ', "")
            .eq_ignore_ascii_case(&new.replace(' ', ""))
    {
        likely("letter case and spaces")
    } else if is_host_name && old.trim_end_matches('.') == new.trim_end_matches('.') {
        likely("a trailing dot")
    } else if is_host_name
        && common.dns_names.matches(dotted)
        && old
            .trim_end_matches('.')
            .eq_ignore_ascii_case(new.trim_end_matches('.'))
    {
        likely("letter case")
    } else if is_short_form(old, new, common) || is_short_form(new, old, common) {
        likely("naming the same object by its full id or its short name")
    } else {
        same_when_decoded(old, new)
    }
}

fn is_short_form(short: &str, long: &str, common: &Common) -> bool {
    let is_name = short.contains(|letter: char| letter.is_ascii_alphabetic());
    is_name
        && common.ids.is_full(long)
        && long
            .strip_suffix(short)
            .is_some_and(|rest| rest.ends_with(['/', ':']))
}

fn same_when_decoded(old: &str, new: &str) -> Option<Sameness> {
    let (old, new) = (content::unwrap(old), content::unwrap(new));
    // Encoding what was plain, or the reverse, changes what the machine receives.
    if !old.layers.is_empty() && old.layers == new.layers && old.text == new.text {
        likely("how it is compressed")
    } else {
        None
    }
}

fn same_documents(
    old: &Value,
    new: &Value,
    dotted: &str,
    traits: &Traits,
    policy: &Policy,
) -> Option<Sameness> {
    if old.has_unknown() || new.has_unknown() {
        return None;
    }
    if old.same_as(new) {
        return certain("key order or white space");
    }
    let is_policy = |document: &Value| {
        let statements = document
            .as_map()
            .and_then(|map| map.get(&policy.statements));
        statements.is_some()
    };
    if is_policy(old) && is_policy(new) {
        let is_same = policy_form(old, "", policy) == policy_form(new, "", policy);
        return if is_same {
            likely("order and spelling that IAM disregards")
        } else {
            None
        };
    }
    let prefix = format!("{dotted}.");
    let has_dialect = traits
        .document_defaults
        .0
        .keys()
        .any(|pattern| pattern.starts_with(&prefix));
    let is_same =
        has_dialect && stored_form(old, dotted, traits) == stored_form(new, dotted, traits);
    if is_same {
        likely("defaults and ordering that the service fills in")
    } else {
        None
    }
}

/// An IAM policy, written one way: every list is a set, and one element stands for a list of one.
fn policy_form(value: &Value, key: &str, policy: &Policy) -> Value {
    match value.plain() {
        Value::List(items) => {
            let mut items = sorted(
                items
                    .iter()
                    .map(|item| policy_form(item, key, policy))
                    .collect(),
            );
            items.dedup();
            if items.len() == 1 {
                items.remove(0)
            } else {
                Value::List(items)
            }
        }
        Value::Map(map) => {
            let entries = map
                .iter()
                .filter(|(name, entry)| !(*name == policy.label && entry.is_empty()));
            Value::Map(
                entries
                    .map(|(name, entry)| (name.into(), policy_form(entry, name, policy)))
                    .collect(),
            )
        }
        other => match other.text() {
            Some(action) if policy.caseless.iter().any(|name| name == key) => {
                Value::string(&action.to_ascii_lowercase())
            }
            Some(principal) if key == policy.account_principal => {
                let account = principal
                    .strip_suffix(&policy.account_ending)
                    .and_then(|rest| rest.rsplit(':').next());
                Value::string(account.unwrap_or(principal))
            }
            Some(text) => Value::string(text),
            None => other.clone(),
        },
    }
}

/// A document without what the service adds when it stores one.
fn stored_form(value: &Value, dotted: &str, traits: &Traits) -> Value {
    match value.plain() {
        Value::List(items) => {
            let items = items
                .iter()
                .map(|item| stored_form(item, dotted, traits))
                .collect();
            Value::List(
                if traits
                    .unordered
                    .0
                    .iter()
                    .any(|pattern| glob(pattern, dotted))
                {
                    sorted(items)
                } else {
                    items
                },
            )
        }
        Value::Map(map) => {
            let entries = map.iter().filter_map(|(name, entry)| {
                let dotted = format!("{dotted}.{name}");
                let entry = stored_form(entry, &dotted, traits);
                let mut defaults = traits.document_defaults.0.iter();
                let is_default = defaults
                    .any(|(pattern, wanted)| glob(pattern, &dotted) && wanted.accepts(&entry));
                let is_unset = entry.as_str().is_none() && entry.is_empty();
                (!is_default && !is_unset && entry != Value::Hidden(Hidden::Unchanged))
                    .then(|| (name.into(), entry))
            });
            Value::Map(entries.collect())
        }
        other => other.clone(),
    }
}

fn sorted(mut items: Vec<Value>) -> Vec<Value> {
    items.sort();
    items
}

#[cfg(test)]
mod tests {
    use whyplan_knowledge::Knowledge;

    use super::*;

    fn is_same(resource_type: &str, attribute: &str, before: Value, after: Value) -> bool {
        let knowledge = Knowledge::built_in();
        let object = |value| Value::Map(vec![(attribute.into(), value)].into());
        let traits = knowledge.traits(resource_type, &Value::Null);
        pairs(&object(before), &object(after), knowledge.common())
            .iter()
            .all(|delta| sameness(delta, &traits, knowledge.common()).is_some())
    }

    fn strings(resource_type: &str, attribute: &str, before: &str, after: &str) -> bool {
        is_same(
            resource_type,
            attribute,
            Value::string(before),
            Value::string(after),
        )
    }

    #[test]
    fn policies_are_sets_but_resources_keep_their_case() {
        let policy = |statement: &str| format!(r#"{{"Statement":{statement}}}"#);
        let same = |a, b| strings("x_policy", "policy", &policy(a), &policy(b));
        assert!(same(
            r#"[{"Sid":"","Action":["s3:Get","s3:List"]}]"#,
            r#"{"Action":["S3:List","s3:Get"]}"#
        ));
        assert!(same(
            r#"{"Principal":{"AWS":"1"}}"#,
            r#"{"Principal":{"AWS":["arn:aws:iam::1:root"]}}"#
        ));
        assert!(!same(r#"{"Resource":"a/B"}"#, r#"{"Resource":"a/b"}"#));
        assert!(!same(r#"{"Action":"a"}"#, r#"{"NotAction":"a"}"#));
        assert!(!same(r#"{"Action":["a"]}"#, r#"{"Action":["a","b"]}"#));
    }

    #[test]
    fn container_definitions_ignore_defaults_but_not_the_order_of_a_command() {
        let same = |a, b| strings("aws_ecs_task_definition", "container_definitions", a, b);
        assert!(same(
            r#"[{"cpu":0,"mountPoints":[],"essential":true}]"#,
            "[{}]"
        ));
        assert!(same(
            r#"[{"environment":[{"name":"A"},{"name":"B"}]}]"#,
            r#"[{"environment":[{"name":"B"},{"name":"A"}]}]"#
        ));
        assert!(!same(r#"[{"essential":false}]"#, "[{}]"));
        assert!(!same(
            r#"[{"command":["a","b"]}]"#,
            r#"[{"command":["b","a"]}]"#
        ));
    }

    #[test]
    fn other_documents_keep_list_order_and_nulls() {
        assert!(strings(
            "x_y",
            "body",
            "a: 1\nb: [2]\n",
            "b:\n  - 2\na: 1\n"
        ));
        assert!(!strings("x_y", "body", "[1,2]", "[2,1]"));
        assert!(!strings("x_y", "body", r#"{"a":null}"#, "{}"));
        assert!(!strings(
            "x_y",
            "body",
            "#cloud-config\na: 1\n",
            "a: 1\nb: 2\n"
        ));
        assert!(!strings("x_y", "body", "#cloud-config\na: 1\n", "\na: 1\n"));
    }

    #[test]
    fn case_and_dots_count_except_in_ids_and_host_names() {
        assert!(strings(
            "x_y",
            "server_id",
            "/subscriptions/a/resourceGroups/P",
            "/subscriptions/a/resourcegroups/p"
        ));
        assert!(strings("x_y", "location", "West Europe", "westeurope"));
        assert!(strings(
            "x_y",
            "domain_name",
            "a.example.com.",
            "a.example.com"
        ));
        assert!(strings("x_y", "value", "a.example.com", "a.example.com."));
        assert!(!strings("x_y", "name", "Web", "web"));
        assert!(!strings("x_y", "name", "web ", "web"));
        assert!(!strings("x_y", "key", "A.txt", "a.txt"));
        assert!(!strings("x_y", "description", "Done.", "Done"));
        assert!(!strings(
            "x_y",
            "role",
            "arn:aws:iam::1:role/A",
            "arn:aws:iam::1:role/a"
        ));
    }

    #[test]
    fn an_id_may_stand_for_a_name_but_not_for_another_name() {
        assert!(strings("x_y", "role", "arn:aws:iam::1:role/web", "web"));
        assert!(!strings(
            "x_y",
            "role",
            "arn:aws:iam::1:role/old-web",
            "web"
        ));
        assert!(!strings(
            "x_y",
            "layer",
            "arn:aws:lambda:r:1:layer:a:12",
            "12"
        ));
    }

    #[test]
    fn order_matters_unless_the_list_is_known_to_be_a_set() {
        let swapped = |name| {
            is_same(
                "x_y",
                name,
                Value::from_json(r#"["a","b"]"#).unwrap(),
                Value::from_json(r#"["b","a"]"#).unwrap(),
            )
        };
        assert!(swapped("security_group_ids") && swapped("cidr_blocks"));
        assert!(
            !swapped("command")
                && !swapped("layers")
                && !swapped("dns_servers")
                && !swapped("steps")
        );
    }
}
