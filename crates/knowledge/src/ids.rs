//! The full ids of cloud objects, and the account, project or region that each names.

use serde::Deserialize;
use vecmap::VecMap;

use crate::pattern::Patterns;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ids {
    prefixes: Vec<String>,
    caseless_prefixes: Vec<String>,
    /// The attributes that may hold an object's own full id.
    pub own: Vec<String>,
    /// For ids of fields with colons between them: the positions of those that are a scope.
    /// Each is the pattern of an id, and that of an alias for it.
    pub aliases: Vec<[String; 2]>,
    pub numbered_scope: NumberedScope,
    scope_fields: VecMap<String, Vec<usize>>,
    /// For ids that are a path: the segments that a scope follows.
    scope_segments: Vec<String>,
}

/// Which kind of scope it is.
#[derive(PartialEq)]
enum Level<'a> {
    Field(usize),
    Segment(&'a str),
}

/// A scope that has both a name and a number.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NumberedScope {
    /// What stands before it in an id.
    pub segment: String,
    pub attributes: Patterns,
}

impl Ids {
    /// Whether `text` is the full id of a cloud object.
    pub fn is_full(&self, text: &str) -> bool {
        self.is_caseless(text) || self.prefixes.iter().any(|start| text.starts_with(start))
    }

    /// Whether `text` is a full id in which letter case means nothing.
    pub fn is_caseless(&self, text: &str) -> bool {
        self.caseless_prefixes.iter().any(|prefix| {
            text.get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        })
    }

    /// Whether each scope that `id` names is also that of `others`. `None` where they do not say.
    pub fn is_beside<'a>(
        &'a self,
        id: &'a str,
        others: impl Iterator<Item = &'a str>,
    ) -> Option<bool> {
        let known: Vec<_> = others.flat_map(|other| self.scopes(other)).collect();
        let is_number = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit());
        let mut verdict = Some(true);
        for (level, name) in self.scopes(id) {
            match known.iter().find(|(theirs, _)| *theirs == level) {
                Some((_, own)) if own.eq_ignore_ascii_case(name) => {}
                // A project has a number as well as a name.
                Some((_, own)) if is_number(own) == is_number(name) => return Some(false),
                _ => verdict = None,
            }
        }
        verdict
    }

    fn scopes<'a>(&'a self, id: &'a str) -> Vec<(Level<'a>, &'a str)> {
        let mut scopes = Vec::new();
        if let Some((_, fields)) = self
            .scope_fields
            .iter()
            .find(|(start, _)| id.starts_with(*start))
        {
            for field in fields {
                scopes.extend(
                    id.split(':')
                        .nth(*field)
                        .map(|name| (Level::Field(*field), name)),
                );
            }
        } else {
            for (segment, name) in id.split('/').zip(id.split('/').skip(1)) {
                let level = self
                    .scope_segments
                    .iter()
                    .find(|word| word.eq_ignore_ascii_case(segment));
                scopes.extend(level.map(|word| (Level::Segment(word), name)));
            }
        }
        scopes.retain(|(_, name)| !name.is_empty());
        scopes
    }
}
