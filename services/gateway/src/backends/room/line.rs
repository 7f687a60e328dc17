//! A sorted set that can say how many come before an element, which `BTreeSet` cannot.

const MAX_RUN: usize = 2_048;

/// Sorted runs, none of them empty.
#[derive(Default)]
pub struct Line<T>(Vec<Vec<T>>);

impl<T: Ord> Line<T> {
    /// The run that has the element, or should.
    fn run_of(&self, element: &T) -> usize {
        self.0.partition_point(|run| run.first() <= Some(element)).saturating_sub(1)
    }

    pub fn insert(&mut self, element: T) {
        let index = self.run_of(&element);
        let Some(run) = self.0.get_mut(index) else { return self.0.push(vec![element]) };
        if let Err(at) = run.binary_search(&element) {
            run.insert(at, element);
        }
        if run.len() > MAX_RUN {
            let second_half = run.split_off(MAX_RUN / 2);
            self.0.insert(index + 1, second_half);
        }
    }

    pub fn remove(&mut self, element: &T) {
        let index = self.run_of(element);
        let Some(run) = self.0.get_mut(index) else { return };
        if let Ok(at) = run.binary_search(element) {
            run.remove(at);
        }
        if run.is_empty() {
            self.0.remove(index);
        }
    }

    pub fn first(&self) -> Option<&T> {
        self.0.first()?.first()
    }

    pub fn count_before(&self, element: &T) -> usize {
        let index = self.run_of(element);
        let within = self.0.get(index).map_or(0, |run| run.partition_point(|each| each < element));
        self.0.iter().take(index).map(Vec::len).sum::<usize>() + within
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::Line;

    #[test]
    fn it_agrees_with_a_plain_set() {
        let (mut line, mut set, mut random) =
            (Line::default(), BTreeSet::new(), StdRng::seed_from_u64(1));
        for step in 0..20_000 {
            let element: u16 = random.random_range(0..12_000);
            match step % 10 {
                0 => assert_eq!(line.first(), set.first()),
                1 => _ = (line.remove(&element), set.remove(&element)),
                _ => _ = (line.insert(element), set.insert(element)),
            }
            if step % 100 == 0 {
                assert_eq!(line.count_before(&element), set.range(..element).count());
            }
        }
        assert!(line.0.len() > 2 && line.len() == set.len());
        for element in set {
            assert_eq!(line.first(), Some(&element));
            line.remove(&element);
        }
        assert!(line.0.is_empty());
    }
}
