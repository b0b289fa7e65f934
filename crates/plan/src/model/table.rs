//! Things by name, in the order of their names.

use std::collections::BTreeMap;

use super::Text;

/// A `BTreeMap` of the values themselves reserves room for eleven in each node. A large
/// configuration has thousands of small tables of large values, so they are kept apart.
#[derive(Debug)]
pub struct Table<V> {
    positions: BTreeMap<Text, usize>,
    values: Vec<V>,
}

impl<V> Table<V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        self.positions.get(name).map(|position| &self.values[*position])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> {
        self.positions.iter().map(|(name, position)| (name.as_str(), &self.values[*position]))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&str, &mut V)) {
        self.positions.iter().for_each(|(name, position)| visit(name, &mut self.values[*position]));
    }

    /// The value of `name`, which `make` supplies if there is none.
    pub(crate) fn slot(&mut self, name: Text, make: impl FnOnce() -> V) -> &mut V {
        let position = *self.positions.entry(name).or_insert(self.values.len());
        if position == self.values.len() {
            self.values.push(make());
        }
        &mut self.values[position]
    }

    pub(crate) fn insert(&mut self, name: Text, value: V) {
        let position = *self.positions.entry(name).or_insert(self.values.len());
        match self.values.get_mut(position) {
            Some(earlier) => *earlier = value,
            None => self.values.push(value),
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
    }

    pub(crate) fn into_entries(self) -> impl Iterator<Item = (Text, V)> {
        let mut values: Vec<Option<V>> = self.values.into_iter().map(Some).collect();
        self.positions.into_iter().filter_map(move |(name, position)| Some((name, values[position].take()?)))
    }
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { positions: BTreeMap::new(), values: Vec::new() }
    }
}

impl<V> Extend<(Text, V)> for Table<V> {
    fn extend<I: IntoIterator<Item = (Text, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(name, value)| self.insert(name, value));
    }
}

impl<V> FromIterator<(Text, V)> for Table<V> {
    fn from_iter<I: IntoIterator<Item = (Text, V)>>(entries: I) -> Self {
        let mut table = Self::default();
        table.extend(entries);
        table.shrink_to_fit();
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_by_name_and_a_later_one_replaces_an_earlier() {
        let mut table: Table<u8> =
            [("b", 1), ("a", 2), ("b", 3)].map(|(k, v)| (k.into(), v)).into_iter().collect();
        *table.slot("a".into(), || 0) += 10;
        *table.slot("c".into(), || 0) += 10;
        assert_eq!(Vec::from_iter(table.iter()), [("a", &12), ("b", &3), ("c", &10)]);
    }
}
