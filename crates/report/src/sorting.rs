//! Stable sorts that share one copy of the algorithm. The standard ones are compiled again for each
//! call, at some 2 KB of gzipped wasm apiece.

use std::cmp::Ordering;

pub trait Arrange<T> {
    fn arrange(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// `key` is called once for each item.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps
            .into_iter()
            .enumerate()
            .for_each(|(here, there)| self.swap(here, there));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            let swaps = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
            swaps
                .into_iter()
                .enumerate()
                .for_each(|(here, there)| self.swap(here, there));
        }
    }
}

/// For each position in turn, the one to swap it with. Empty if all is in order.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for here in 0..length {
        // An earlier swap has moved the item on.
        while sources[here] < here {
            sources[here] = sources[sources[here]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for length in 0..200u64 {
            let items: Vec<(u64, u64)> = (0..length)
                .map(|at| ((at + length).pow(3) % 13, at))
                .collect();
            let [mut expected, mut by_key, mut compared] = [0; 3].map(|_| items.clone());
            expected.sort_by_key(|item| item.0);
            by_key.arrange_by_key(|item| item.0);
            compared.arrange(|a, b| a.0.cmp(&b.0));
            assert_eq!([&by_key, &compared], [&expected; 2]);
        }
    }
}
