//! What differs between two values. Rules read [`Delta`]s, which hold real values; views get masked rows.

mod equivalence;
mod lists;
mod render;
mod rows;
mod sequences;
mod text;

use whyplan_plan::{Action, Map, Path, ResourceChange, Step, Value};

pub use self::equivalence::Sameness;
pub use self::render::{brief, literal};
pub use self::rows::rows;
use crate::knowledge::{Common, Traits};
use crate::secrets::names;

/// One attribute, map entry or list element that differs. If either side is secret, both are marked.
#[derive(Debug, Clone)]
pub struct Delta {
    /// Positions are those after the change, or before it for an element that is removed.
    pub path: Path,
    pub old_path: Path,
    /// The path for people: an element that has a name goes by that.
    pub label: String,
    /// The path as facts name it.
    pub dotted: String,
    pub before: Value,
    pub after: Value,
    pub kind: DeltaKind,
    pub forces: bool,
    /// Why the two sides mean the same, if they do.
    pub sameness: Option<Sameness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeltaKind {
    Value,
    /// Only the sensitive mark differs.
    Mark,
    /// A list whose elements change places.
    Order,
    /// Elements of a list that was too long to match by content were paired by position.
    ByPosition,
}

/// The deltas of a change, those that force a replacement first.
pub fn deltas(change: &ResourceChange, traits: &Traits, common: &Common) -> Vec<Delta> {
    let mut walker = Walker::default();
    if change.action == Action::Read || change.before.is_null() || change.after.is_null() {
        // A whole object comes or goes, so each attribute is one delta.
        let before = if change.action == Action::Read {
            &Value::Null
        } else {
            &change.before
        };
        walker.shallow = true;
        walker.walk(before, &change.after, false);
        walker
            .found
            .retain(|delta| !(delta.before.is_empty() && delta.after.is_empty()));
        return walker.found;
    }
    walker.walk(&change.before, &change.after, false);
    let mut deltas = walker.found;
    for forcing in change.replace_paths.iter().flatten() {
        let exact =
            |delta: &Delta| forcing.overlaps(&delta.path) || forcing.overlaps(&delta.old_path);
        // Positions in a set differ between the provider's path and the JSON.
        let by_names = |delta: &Delta| forcing.keys().zip(delta.path.keys()).all(|(a, b)| a == b);
        let any_exact = deltas.iter().any(exact);
        deltas.iter_mut().for_each(|delta| {
            delta.forces |= if any_exact {
                exact(delta)
            } else {
                by_names(delta)
            }
        });
    }
    for delta in &mut deltas {
        delta.sameness = equivalence::sameness(delta, traits, common);
    }
    deltas.sort_by_key(|delta| (!delta.forces, delta.sameness.is_some()));
    deltas
}

/// The deltas between any two values, in the order of their paths.
pub fn pairs(before: &Value, after: &Value) -> Vec<Delta> {
    let mut walker = Walker::default();
    walker.walk(before, after, false);
    walker.found
}

#[derive(Default)]
struct Walker {
    path: Path,
    old_path: Path,
    /// For each step, the identity of the element there, if it has one.
    identities: Vec<Option<String>>,
    shallow: bool,
    by_position: bool,
    found: Vec<Delta>,
}

impl Walker {
    fn walk(&mut self, before: &Value, after: &Value, is_secret: bool) {
        if before == after {
            return;
        }
        if is_secret || before.is_sensitive() || after.is_sensitive() {
            let kind = if before.same_as(after) {
                DeltaKind::Mark
            } else {
                DeltaKind::Value
            };
            let [mut before, mut after] = [before.clone(), after.clone()];
            before.mark();
            after.mark();
            return self.push(before, after, kind);
        }
        let descends =
            !(self.shallow && !self.path.is_empty() || before.is_empty() && after.is_empty());
        // An element or block that comes or goes whole is one delta, but an attribute's entries are several.
        let opens_null = !matches!(self.path.last(), Some(Step::Index(_)));
        match (before, after) {
            (Value::Map(old), Value::Map(new)) if descends => self.walk_maps(old, new),
            (Value::Null, Value::Map(new)) if descends && opens_null => {
                self.walk_maps(&Map::default(), new)
            }
            (Value::Map(old), Value::Null) if descends && opens_null => {
                self.walk_maps(old, &Map::default())
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null)
                if descends && opens_null =>
            {
                self.walk_lists(before, after)
            }
            (Value::List(_), Value::List(_)) if descends => self.walk_lists(before, after),
            _ => self.push(
                before.clone(),
                after.clone(),
                if self.by_position {
                    DeltaKind::ByPosition
                } else {
                    DeltaKind::Value
                },
            ),
        }
    }

    fn walk_maps(&mut self, old: &Map, new: &Map) {
        for (key, before, after) in old.differences(new) {
            let (before, after) = (
                before.unwrap_or(&Value::Null),
                after.unwrap_or(&Value::Null),
            );
            let is_secret =
                names::is_secret_entry(old, key, before) || names::is_secret_entry(new, key, after);
            self.within(Step::key(key), Step::key(key), None, |walker| {
                walker.walk(before, after, is_secret)
            });
        }
    }

    fn walk_lists(&mut self, before: &Value, after: &Value) {
        let (old, new) = (before.items(), after.items());
        let matching = lists::match_elements(old, new);
        let order_matters = || {
            crate::knowledge::Knowledge::built_in()
                .common()
                .ordered
                .matches(&self.dotted())
        };
        if matching.only_reordered || (matching.moves && order_matters()) {
            self.push(before.clone(), after.clone(), DeltaKind::Order);
        }
        let outer = self.by_position;
        self.by_position |= matching.by_position;
        for (from, to) in matching.pairs {
            let (before, after) = (
                from.map_or(&Value::Null, |it| &old[it]),
                to.map_or(&Value::Null, |it| &new[it]),
            );
            let identity = matching
                .identity
                .filter(|_| old.len().max(new.len()) > 1)
                .and_then(|key| {
                    let name = if to.is_some() { after } else { before }
                        .attribute(key)
                        .text()?;
                    Some(format!("[{key}={}]", whyplan_plan::hcl_string(name)))
                });
            let [old_step, step] =
                [from.or(to), to.or(from)].map(|index| Step::Index(index.unwrap_or_default()));
            self.within(old_step, step, identity, |walker| {
                walker.walk(before, after, false)
            });
        }
        self.by_position = outer;
    }

    fn within(
        &mut self,
        old_step: Step,
        step: Step,
        identity: Option<String>,
        work: impl FnOnce(&mut Self),
    ) {
        self.old_path.0.push(old_step);
        self.path.0.push(step);
        self.identities.push(identity);
        work(self);
        self.old_path.0.pop();
        self.path.0.pop();
        self.identities.pop();
    }

    fn dotted(&self) -> String {
        self.path.keys().collect::<Vec<_>>().join(".")
    }

    fn push(&mut self, before: Value, after: Value, kind: DeltaKind) {
        let mut label = String::new();
        for (step, identity) in self.path.iter().zip(&self.identities) {
            match identity {
                Some(identity) => label.push_str(identity),
                None => {
                    label = match step {
                        Step::Key(name) if whyplan_plan::is_identifier(name) => join(label, name),
                        _ => join(label, &Path(vec![step.clone()]).to_string()),
                    }
                }
            }
        }
        let (path, old_path, dotted) = (self.path.clone(), self.old_path.clone(), self.dotted());
        self.found.push(Delta {
            path,
            old_path,
            label,
            dotted,
            before,
            after,
            kind,
            forces: false,
            sameness: None,
        });
    }
}

/// Continues one written path with another.
fn join(mut path: String, more: &str) -> String {
    if !(path.is_empty() || more.is_empty() || more.starts_with('[')) {
        path.push('.');
    }
    path + more
}

impl Delta {
    /// Null, empty, `false` and 0 trade places: what a provider does by itself to arguments that are not set.
    pub fn is_between_zeros(&self) -> bool {
        self.before.is_zero()
            && self.after.is_zero()
            && !matches!(self.path.last(), Some(Step::Index(_)))
    }

    /// Both sides, if they are known scalars.
    pub fn texts(&self) -> Option<(&str, &str)> {
        self.before.text().zip(self.after.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(before: &str, after: &str) -> Vec<String> {
        let [before, after] = [before, after].map(|json| Value::from_json(json).unwrap());
        pairs(&before, &after)
            .into_iter()
            .map(|delta| delta.label)
            .collect()
    }

    #[test]
    fn named_elements_are_matched_by_name_not_position() {
        let before = r#"{"env":[{"name":"A","value":"1"},{"name":"C","value":"3"}]}"#;
        let after = r#"{"env":[{"name":"A","value":"1"},{"name":"B","value":"2"},{"name":"C","value":"4"}]}"#;
        assert_eq!(
            labels(before, after),
            [r#"env[name="B"]"#, r#"env[name="C"].value"#]
        );
    }

    #[test]
    fn an_insertion_shifts_nothing() {
        assert_eq!(
            labels(r#"{"l":["a","b","c"]}"#, r#"{"l":["x","a","b","c"]}"#),
            ["l[0]"]
        );
    }

    #[test]
    fn unnamed_blocks_are_matched_by_what_they_share() {
        let before =
            r#"{"r":[{"port":22,"cidr":"a","kind":"tcp"},{"port":443,"cidr":"b","kind":"tcp"}]}"#;
        let after = r#"{"r":[{"port":443,"cidr":"c","kind":"tcp"}]}"#;
        assert_eq!(labels(before, after), ["r[0]", "r[0].cidr"]);
    }

    #[test]
    fn a_reordering_is_one_delta() {
        assert_eq!(labels(r#"{"l":[1,2,3]}"#, r#"{"l":[3,1,2]}"#), ["l"]);
    }
}
