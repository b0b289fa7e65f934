//! Objects whose fields stay unparsed until a reader takes them. What no reader takes is unfamiliar.

use std::borrow::Cow;

use super::syntax::Node;
use crate::error::Problem;
use crate::model::{Gap, Plan, Value};

#[derive(Default)]
pub(super) struct Fields<'a>(Vec<(Cow<'a, str>, Option<Node<'a>>)>);

/// What a field can be read as. `None` where the JSON has another form.
pub(super) trait FromNode<'a>: Sized {
    fn from_node(node: Node<'a>) -> Option<Self>;
}

impl<'a> Fields<'a> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|(_, node)| node.is_some())
            .map(|(name, _)| name.as_ref())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    /// Null counts as absent.
    pub fn peek(&self, name: &str) -> Option<Node<'a>> {
        self.0
            .iter()
            .find(|(key, _)| key == name)
            .and_then(|(_, node)| *node)
            .filter(is_set)
    }

    /// Removes a field. Null counts as absent.
    pub fn node(&mut self, name: &str) -> Option<Node<'a>> {
        let (_, node) = self
            .0
            .iter_mut()
            .find(|(key, node)| node.is_some() && key == name)?;
        node.take().filter(is_set)
    }

    pub fn take<T: FromNode<'a>>(&mut self, name: &str) -> Result<Option<T>, Problem> {
        self.node(name).map(|node| read(name, node)).transpose()
    }

    pub fn take_or_default<T: FromNode<'a> + Default>(&mut self, name: &str) -> Result<T, Problem> {
        Ok(self.take(name)?.unwrap_or_default())
    }

    /// The objects in the array `name`, one at a time.
    pub fn take_each(
        &mut self,
        name: &'static str,
    ) -> Result<impl Iterator<Item = Result<Self, Problem>> + use<'a>, Problem> {
        let items = self
            .node(name)
            .map(|node| node.items().ok_or_else(|| bad_shape(name)))
            .transpose()?;
        Ok(items.unwrap_or_default().map(move |item| read(name, item)))
    }

    /// The objects in the object `name`, each with its key.
    pub fn take_named(&mut self, name: &str) -> Result<Vec<(Cow<'a, str>, Self)>, Problem> {
        let entries = self
            .node(name)
            .map(|node| node.entries().ok_or_else(|| bad_shape(name)))
            .transpose()?;
        entries
            .unwrap_or_default()
            .map(|(key, node)| Ok((key, read(name, node)?)))
            .collect()
    }

    /// Warns of each field that was not taken and is not among `ignored`.
    pub fn finish(self, ignored: &[&str], what: &'static str, plan: &mut Plan) {
        const MOST_WARNINGS: usize = 20;
        for name in self.names().filter(|name| !ignored.contains(name)) {
            if plan.gaps.len() < MOST_WARNINGS {
                plan.add_gap(Gap::Unfamiliar(what, Some(name.to_owned())));
            }
        }
    }
}

fn is_set(node: &Node<'_>) -> bool {
    node.first_byte() != b'n'
}

fn read<'a, T: FromNode<'a>>(name: &str, node: Node<'a>) -> Result<T, Problem> {
    T::from_node(node).ok_or_else(|| bad_shape(name))
}

fn bad_shape(name: &str) -> Problem {
    Problem::BadShape(format!(
        "`{name}` does not have the form that Terraform writes"
    ))
}

impl<'a> FromNode<'a> for Fields<'a> {
    fn from_node(node: Node<'a>) -> Option<Self> {
        let mut fields = Vec::with_capacity(12);
        for (name, node) in node.entries()? {
            fields.push((name, Some(node)));
        }
        Some(Self(fields))
    }
}

impl<'a> FromNode<'a> for Cow<'a, str> {
    fn from_node(node: Node<'a>) -> Option<Self> {
        node.string()
    }
}

impl FromNode<'_> for String {
    fn from_node(node: Node<'_>) -> Option<Self> {
        node.string().map(Cow::into_owned)
    }
}

impl FromNode<'_> for bool {
    fn from_node(node: Node<'_>) -> Option<Self> {
        node.text().parse().ok()
    }
}

impl FromNode<'_> for Value {
    fn from_node(node: Node<'_>) -> Option<Self> {
        Some(node.to_value())
    }
}

impl<'a, T: FromNode<'a>> FromNode<'a> for Vec<T> {
    fn from_node(node: Node<'a>) -> Option<Self> {
        node.items()?.map(T::from_node).collect()
    }
}
