//! Walks an old and a new value together, and notes where they differ.

use whyplan_knowledge::Common;
use whyplan_plan::{Map, Path, Step, Value};

use super::delta::{Delta, DeltaKind};
use super::label::LabelStep;
use super::lists;

/// The deltas between any two values, in the order of their paths.
pub fn pairs(before: &Value, after: &Value, common: &Common) -> Vec<Delta> {
    let mut walker = Walker::new(common);
    walker.walk(before, after);
    walker.found
}

/// For an object that comes or goes whole: one delta for each attribute that is set.
pub fn attributes(before: &Value, after: &Value, common: &Common) -> Vec<Delta> {
    let mut walker = Walker::new(common);
    walker.is_shallow = true;
    walker.walk(before, after);
    let mut deltas = walker.found;
    deltas.retain(|delta| !(delta.before.is_empty() && delta.after.is_empty()));
    deltas
}

struct Walker<'a> {
    common: &'a Common,
    path: Path,
    old_path: Path,
    label: Vec<LabelStep>,
    is_shallow: bool,
    by_position: bool,
    found: Vec<Delta>,
}

impl<'a> Walker<'a> {
    fn new(common: &'a Common) -> Self {
        Self {
            common,
            path: Path::default(),
            old_path: Path::default(),
            label: Vec::new(),
            is_shallow: false,
            by_position: false,
            found: Vec::new(),
        }
    }

    fn walk(&mut self, before: &Value, after: &Value) {
        if before == after {
            return;
        }
        if before.is_sensitive() || after.is_sensitive() {
            return self.push_secret(before, after);
        }
        let is_deep_enough = self.is_shallow && !self.path.is_empty();
        if is_deep_enough || (before.is_empty() && after.is_empty()) {
            return self.push_values(before, after);
        }
        // An element that comes or goes whole is one delta, but an attribute's entries are several.
        let is_element = matches!(self.path.last(), Some(Step::Index(_)));
        match (before, after) {
            (Value::Map(old), Value::Map(new)) => self.walk_maps(old, new),
            (Value::List(_), Value::List(_)) => self.walk_lists(before, after),
            _ if is_element => self.push_values(before, after),
            (Value::Null, Value::Map(new)) => self.walk_maps(&Map::default(), new),
            (Value::Map(old), Value::Null) => self.walk_maps(old, &Map::default()),
            (Value::Null, Value::List(_)) | (Value::List(_), Value::Null) => {
                self.walk_lists(before, after);
            }
            _ => self.push_values(before, after),
        }
    }

    fn walk_maps(&mut self, old: &Map, new: &Map) {
        let signs = &self.common.secrets;
        for (key, before, after) in old.differences(new) {
            let [before, after] = [before, after].map(|side| side.unwrap_or(&Value::Null));
            if before == after {
                continue;
            }
            self.enter(Step::key(key), Step::key(key), LabelStep::Key(key.into()));
            if signs.is_secret_entry(old, key, before) || signs.is_secret_entry(new, key, after) {
                self.push_secret(before, after);
            } else {
                self.walk(before, after);
            }
            self.leave();
        }
    }

    fn walk_lists(&mut self, before: &Value, after: &Value) {
        let (old, new) = (before.items(), after.items());
        let matching = lists::match_elements(old, new, &self.common.block_names);
        if matching.only_reordered
            || (matching.moves && self.common.ordered.matches(&self.dotted()))
        {
            self.push(before.clone(), after.clone(), DeltaKind::Order);
        }
        let outer = self.by_position;
        self.by_position |= matching.by_position;
        let has_several = old.len().max(new.len()) > 1;
        let [old_secret, new_secret] =
            [old, new].map(|items| self.common.secrets.secret_items(items));
        let is_among = |secret: &[usize], index: Option<usize>| {
            index.is_some_and(|index| secret.binary_search(&index).is_ok())
        };
        for (from, to) in matching.pairs {
            let before = from.map_or(&Value::Null, |index| &old[index]);
            let after = to.map_or(&Value::Null, |index| &new[index]);
            let [old_index, index] = [from.or(to), to.or(from)].map(Option::unwrap_or_default);
            let element = if to.is_some() { after } else { before };
            let mut label = LabelStep::Index(index);
            if has_several
                && let Some(key) = matching.identity
                && let Some(name) = element.attribute(key).text()
            {
                label = LabelStep::Named(key.clone(), name.into());
            }
            self.enter(Step::Index(old_index), Step::Index(index), label);
            if before != after && (is_among(&old_secret, from) || is_among(&new_secret, to)) {
                self.push_secret(before, after);
            } else {
                self.walk(before, after);
            }
            self.leave();
        }
        self.by_position = outer;
    }

    fn enter(&mut self, old_step: Step, step: Step, label: LabelStep) {
        self.old_path.0.push(old_step);
        self.path.0.push(step);
        self.label.push(label);
    }

    fn leave(&mut self) {
        self.old_path.0.pop();
        self.path.0.pop();
        self.label.pop();
    }

    fn dotted(&self) -> String {
        self.path.keys().collect::<Vec<_>>().join(".")
    }

    fn push_secret(&mut self, before: &Value, after: &Value) {
        let kind = if before.same_as(after) {
            DeltaKind::Mark
        } else {
            DeltaKind::Value
        };
        let [mut before, mut after] = [before.clone(), after.clone()];
        before.mark();
        after.mark();
        self.push(before, after, kind);
    }

    fn push_values(&mut self, before: &Value, after: &Value) {
        let kind = if self.by_position {
            DeltaKind::ByPosition
        } else {
            DeltaKind::Value
        };
        self.push(before.clone(), after.clone(), kind);
    }

    fn push(&mut self, before: Value, after: Value, kind: DeltaKind) {
        self.found.push(Delta {
            path: self.path.clone(),
            old_path: self.old_path.clone(),
            label: self.label.iter().cloned().collect(),
            dotted: self.dotted(),
            before,
            after,
            kind,
            forces: false,
            sameness: None,
        });
    }
}

#[cfg(test)]
mod tests {
    use whyplan_knowledge::Knowledge;

    use super::*;

    fn deltas(before: &str, after: &str) -> Vec<Delta> {
        let [before, after] = [before, after].map(|json| Value::from_json(json).unwrap());
        pairs(&before, &after, Knowledge::built_in().common())
    }

    fn paths(before: &str, after: &str) -> Vec<String> {
        let deltas = deltas(before, after).into_iter();
        deltas.map(|delta| delta.path.to_string()).collect()
    }

    #[test]
    fn named_elements_are_matched_by_name_not_position() {
        let before = r#"{"env":[{"name":"A","value":"1"},{"name":"C","value":"3"}]}"#;
        let after = r#"{"env":[{"name":"A","value":"1"},{"name":"B"},{"name":"C","value":"4"}]}"#;
        assert_eq!(paths(before, after), ["env[1]", "env[2].value"]);
        let changed = &deltas(before, after)[1];
        assert_eq!(changed.old_path.to_string(), "env[1].value");
        assert_eq!(
            changed.label.steps()[1],
            LabelStep::Named("name".into(), "C".into())
        );
    }

    #[test]
    fn an_insertion_shifts_nothing() {
        assert_eq!(
            paths(r#"{"l":["a","b","c"]}"#, r#"{"l":["x","a","b","c"]}"#),
            ["l[0]"]
        );
    }

    #[test]
    fn unnamed_blocks_are_matched_by_what_they_share() {
        let before =
            r#"{"r":[{"port":22,"cidr":"a","kind":"tcp"},{"port":443,"cidr":"b","kind":"tcp"}]}"#;
        let after = r#"{"r":[{"port":443,"cidr":"c","kind":"tcp"}]}"#;
        assert_eq!(paths(before, after), ["r[0]", "r[0].cidr"]);
    }

    #[test]
    fn a_reordering_is_one_delta() {
        assert_eq!(paths(r#"{"l":[1,2,3]}"#, r#"{"l":[3,1,2]}"#), ["l"]);
    }
}
