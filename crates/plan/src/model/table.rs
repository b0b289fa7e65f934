//! Things by name, in the order of their names.

use super::Text;

/// A large configuration has thousands of small tables of large values, for each of which a
/// `BTreeMap` would reserve room for eleven.
#[derive(Debug)]
pub struct Table<V> {
    entries: Vec<(Text, V)>,
    /// The positions of the entries, by name. It is empty while they have come in that order.
    order: Vec<u32>,
}

impl<V> Table<V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        self.rank(name)
            .ok()
            .map(|rank| &self.entries[self.position(rank)].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> {
        let entries = (0..self.entries.len()).map(|rank| &self.entries[self.position(rank)]);
        entries.map(|(name, value)| (name.as_str(), value))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&str, &mut V)) {
        for rank in 0..self.entries.len() {
            let position = self.position(rank);
            let (name, value) = &mut self.entries[position];
            visit(name, value);
        }
    }

    /// The value of `name`, which `make` supplies if there is none.
    pub(crate) fn slot(&mut self, name: Text, make: impl FnOnce() -> V) -> &mut V {
        let rank = self.rank(&name).unwrap_or_else(|rank| {
            self.add(rank, name, make());
            rank
        });
        let position = self.position(rank);
        &mut self.entries[position].1
    }

    pub(crate) fn insert(&mut self, name: Text, value: V) {
        match self.rank(&name).map(|rank| self.position(rank)) {
            Ok(position) => self.entries[position].1 = value,
            Err(rank) => self.add(rank, name, value),
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }

    /// In no stated order.
    pub(crate) fn into_entries(self) -> impl Iterator<Item = (Text, V)> {
        self.entries.into_iter()
    }

    fn position(&self, rank: usize) -> usize {
        self.order
            .get(rank)
            .map_or(rank, |position| *position as usize)
    }

    fn rank(&self, name: &str) -> Result<usize, usize> {
        let compare = |entry: &(Text, V)| super::value::compare(&entry.0, name);
        if self.order.is_empty() {
            self.entries.binary_search_by(compare)
        } else {
            self.order
                .binary_search_by(|position| compare(&self.entries[*position as usize]))
        }
    }

    fn add(&mut self, rank: usize, name: Text, value: V) {
        let position = self.entries.len();
        if rank < position || !self.order.is_empty() {
            self.order.extend(self.order.len() as u32..position as u32);
            self.order.insert(rank, position as u32);
        }
        self.entries.push((name, value));
    }
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            order: Vec::new(),
        }
    }
}

impl<V> Extend<(Text, V)> for Table<V> {
    fn extend<I: IntoIterator<Item = (Text, V)>>(&mut self, entries: I) {
        entries
            .into_iter()
            .for_each(|(name, value)| self.insert(name, value));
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
        let mut table: Table<u8> = [("b", 1), ("d", 4), ("a", 2), ("b", 3)]
            .map(|(k, v)| (k.into(), v))
            .into_iter()
            .collect();
        *table.slot("a".into(), || 0) += 10;
        *table.slot("c".into(), || 0) += 10;
        assert_eq!(
            Vec::from_iter(table.iter()),
            [("a", &12), ("b", &3), ("c", &10), ("d", &4)]
        );
        assert_eq!([table.get("d"), table.get("e")], [Some(&4), None]);
    }
}
