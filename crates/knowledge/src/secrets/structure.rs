//! Tells a secret by its place in a map or a list.

use whyplan_plan::{Map, Value};

use super::commands::Command;
use super::names::{Telling, ends_with_word};
use super::signs::SecretSigns;
use super::values::looks_generated;

/// A larger map is no name-and-value pair, and has its label looked up by the plain words only.
const LARGEST_PAIR: usize = 48;
const LARGEST_RECORD: usize = 4;

impl SecretSigns {
    /// Whether an entry may say what the value beside it is.
    pub fn is_label(&self, key: &str) -> bool {
        ends_with_word(key, &self.pairs.labels)
    }

    /// Whether an entry may be named by a label beside it.
    pub fn is_labelled(&self, key: &str) -> bool {
        ends_with_word(key, &self.pairs.values)
    }

    pub fn is_secret_entry(&self, map: &Map, key: &str, value: &Value) -> bool {
        self.secret_entry(map, key, value).is_some()
    }

    /// How sure it is that the entry `key` of `map` is a secret: by its name, by the label beside
    /// it, or by what the map is.
    pub fn secret_entry(&self, map: &Map, key: &str, value: &Value) -> Option<Telling> {
        if matches!(value, Value::Bool(_)) || value.is_empty() {
            return None;
        }
        if value.as_map().is_some() && self.is_container(map, key) {
            return Some(Telling::Likely);
        }
        let by_name = |name: &str| {
            let telling = self.names.telling(name)?;
            self.could_be(name, telling, value).then_some(telling)
        };
        let own = by_name(key);
        if own.is_some() {
            return own;
        }
        if self.has_secret_argument(map, value.items()) {
            return Some(Telling::Hint);
        }
        let is_record = map.len() <= LARGEST_RECORD && !map.partial;
        let is_payload = is_record && ends_with_word(key, &self.pairs.payloads);
        if !is_payload && !self.is_labelled(key) {
            return None;
        }
        let is_on = |switch: &String| map.get(switch) == Some(&Value::Bool(true));
        if self.pairs.switches.iter().any(is_on) {
            return Some(Telling::Sure);
        }
        if map.len() > LARGEST_PAIR {
            let labels = self.pairs.labels.iter().filter_map(|label| map.get(label));
            return labels.filter_map(|label| by_name(label.as_str()?)).max();
        }
        let labels = map.iter().filter(|(other, _)| self.is_label(other));
        labels
            .filter_map(|(_, label)| by_name(label.as_str()?))
            .max()
    }

    /// The positions, in order, of the items that those before them give away: a flag's argument,
    /// or the second of a name and a value.
    pub fn secret_items(&self, items: &[Value]) -> Vec<usize> {
        self.secret_arguments(None, items)
    }

    /// Whether `items` hold a secret that only the program named beside them tells.
    fn has_secret_argument(&self, map: &Map, items: &[Value]) -> bool {
        let is_flag = |item: &Value| item.as_str().is_some_and(|text| text.starts_with('-'));
        if !items.iter().any(is_flag) {
            return false;
        }
        let mut named = self.pairs.programs.iter().filter_map(|key| map.get(key));
        let command =
            named.find_map(|value| self.command(value.items().first().unwrap_or(value).as_str()?));
        command.is_some() && self.secret_arguments(command, items) != self.secret_items(items)
    }

    fn secret_arguments<'a>(
        &'a self,
        mut command: Option<&'a Command>,
        items: &[Value],
    ) -> Vec<usize> {
        let mut found = Vec::new();
        let mut previous = "";
        for (position, item) in items.iter().enumerate() {
            let text = item.text().unwrap_or_default();
            let is_flagged = command
                .and_then(|command| command.secret_in(previous, text))
                .is_some_and(|start| !self.values.is_no_secret(&text[start..]));
            if is_flagged || self.follows_its_name(previous, text, items.len()) {
                found.push(position);
            } else if position + 1 < items.len() {
                command = self.command(text).or(command);
            }
            previous = text;
        }
        found
    }

    fn follows_its_name(&self, name: &str, text: &str, items: usize) -> bool {
        // On Windows, `/password`.
        let switch = name.strip_prefix('/').filter(|_| looks_generated(text));
        let is_flag = name.starts_with('-') || switch.is_some();
        let name = switch.unwrap_or(name);
        // A list of kinds, such as `["secrets", "pods"]`, is no pair.
        let is_pair = if is_flag {
            !text.starts_with("--") && !text.starts_with("$(")
        } else {
            items.is_multiple_of(2) && looks_generated(text) && !text.contains(':')
        };
        is_pair
            && !name.contains(['=', ' ', '/', ':'])
            && (self.names.telling(name))
                .is_some_and(|telling| self.values.fits(name, telling, text))
    }

    fn is_container(&self, map: &Map, key: &str) -> bool {
        let containers = &self.containers;
        let [sign, wanted] = &containers.sign;
        containers.always.iter().any(|name| name == key)
            || (containers.marked.iter().any(|name| name == key)
                && map.get(sign).and_then(Value::as_str) == Some(wanted))
    }

    /// Blocks named like a secret mostly point at secrets, so their entries are judged one by one.
    fn could_be(&self, name: &str, telling: Telling, value: &Value) -> bool {
        let fits = |part: &Value| {
            part.as_str()
                .is_some_and(|text| self.values.fits(name, telling, text))
        };
        match value.plain() {
            Value::String(_) => fits(value),
            Value::List(items) => items.iter().any(fits),
            _ if telling != Telling::Sure => false,
            Value::Number(digits) => digits.len() >= 4,
            Value::Json(..) => true,
            Value::Map(map) => {
                map.get("name").is_none()
                    && map.iter().all(|(_, entry)| entry.as_str().is_some())
                    && map.iter().any(|(_, entry)| fits(entry))
            }
            _ => false,
        }
    }
}
