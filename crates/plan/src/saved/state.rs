//! The state files inside a saved plan.

use super::values::step_of;
use crate::error::Problem;
use crate::model::{Address, Key, Value};

pub(super) struct Stored {
    pub address: Address,
    pub is_deposed: bool,
    pub is_tainted: bool,
    pub value: Value,
    pub dependencies: Vec<String>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Stored>, Problem> {
    let state = std::str::from_utf8(bytes)
        .ok()
        .and_then(Value::from_json)
        .ok_or(Problem::BadSavedPlan("a state in it is damaged"))?;
    let mut stored = Vec::new();
    for resource in state.attribute("resources").items() {
        let word = |name| resource.attribute(name).as_str().unwrap_or_default();
        let parts = [
            word("module"),
            if word("mode") == "managed" {
                ""
            } else {
                word("mode")
            },
            word("type"),
            word("name"),
        ];
        let base = parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(".");
        for instance in resource.attribute("instances").items() {
            let key = match instance.attribute("index_key") {
                Value::Number(digits) => digits.parse().ok().map(Key::Index),
                other => other.as_str().map(|name| Key::Name(name.into())),
            };
            let Some(address) = Address::parse(&format!(
                "{base}{}",
                key.map(|key| key.to_string()).unwrap_or_default()
            )) else {
                continue;
            };
            let mut value = without_types(instance.attribute("attributes"));
            for path in instance.attribute("sensitive_attributes").items() {
                let steps: Vec<_> = path
                    .items()
                    .iter()
                    .map_while(|step| step_of(&without_types(step.attribute("value"))))
                    .collect();
                value.mark_at(&steps);
            }
            stored.push(Stored {
                address,
                is_deposed: !instance.attribute("deposed").is_null(),
                is_tainted: instance.attribute("status").as_str() == Some("tainted"),
                value,
                dependencies: instance
                    .attribute("dependencies")
                    .items()
                    .iter()
                    .filter_map(Value::as_str)
                    .map(str::to_owned)
                    .collect(),
            });
        }
    }
    Ok(stored)
}

/// A dynamically typed attribute is stored as `{type, value}`.
fn without_types(value: &Value) -> Value {
    let unwrap = |value: &Value| match value.as_map() {
        Some(map) if map.len() == 2 && map.get("type").is_some() => {
            map.get("value").unwrap_or(value).clone()
        }
        _ => value.clone(),
    };
    match unwrap(value) {
        Value::Map(map) => Value::Map(
            map.iter()
                .map(|(name, entry)| (name.into(), unwrap(entry)))
                .collect(),
        ),
        other => other,
    }
}
