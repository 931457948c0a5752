//! One stable sort for every place that is not hot. Each use of the standard sorts compiles to kilobytes of its own,
//! and the page and the worker have to be downloaded.

use std::cmp::Ordering;

/// The numbers below `count`, in order.
#[inline(never)]
pub fn ordered(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

/// Finds a name among many.
pub struct Index<'a> {
    names: Vec<&'a str>,
    alphabetical: Vec<usize>,
}

impl<'a> Index<'a> {
    pub fn new(names: Vec<&'a str>) -> Self {
        Self { alphabetical: ordered(names.len(), &|a, b| names[a].cmp(names[b])), names }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let place = self.alphabetical.partition_point(|&index| self.names[index] < name);
        self.alphabetical.get(place).copied().filter(|&index| self.names[index] == name)
    }
}

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources = ordered(self.len(), &|a, b| compare(&self[a], &self[b]));
        for first in 0..self.len() {
            // Follows one cycle of the permutation, marking each place as its own source once it is filled.
            let mut place = first;
            while sources[place] != first {
                let source = std::mem::replace(&mut sources[place], place);
                self.swap(place, source);
                place = source;
            }
            sources[place] = place;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Arrange;

    #[test]
    fn agrees_with_the_standard_stable_sort_on_every_list_of_six_keys() {
        for code in 0..4_u32.pow(6) {
            let mut ours: Vec<_> = (0..6).map(|place| (code >> (2 * place) & 3, place)).collect();
            let mut standard = ours.clone();
            ours.arrange_by_key(|item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
