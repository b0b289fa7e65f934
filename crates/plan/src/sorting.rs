//! The standard sorts add 6 KB to the worker for each place that calls one. Collecting into a
//! `BTreeMap` or a `BTreeSet` is such a place.

/// A stable sort that works out each key once.
pub fn sorted_by_key<T, K: Ord>(items: Vec<T>, mut key: impl FnMut(&T) -> K) -> Vec<T> {
    let mut keyed: Vec<(K, T)> = items.into_iter().map(|item| (key(&item), item)).collect();
    tiny_sort::stable::sort_by(&mut keyed, |left, right| left.0.cmp(&right.0));
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// As `collect`, without the sort.
pub fn inserted<T, Tree: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}
