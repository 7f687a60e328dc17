//! The gate, with a counter for each variant.

use super::parties::{PARTIES, Party, Variant};

/// A party's variant, and whether it holds a unit of it.
pub type Entry = (Party, Variant, bool);

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
pub struct Gate {
    pub cursor: usize,
    pub is_open: bool,
    pub holders: [Option<Variant>; PARTIES],
    pub pending: [Option<Variant>; PARTIES],
}

impl Gate {
    /// The first model shows that a counter moves with its holders.
    pub fn counter(&self, variant: Variant) -> i8 {
        1 - self.holders.iter().filter(|held| **held == Some(variant)).count() as i8
    }

    pub fn reserve(&mut self, party: Party, variant: Variant) -> bool {
        let is_granted = self.counter(variant) > 0;
        if is_granted {
            (self.holders[party], self.pending[party]) = (Some(variant), Some(variant));
        }
        is_granted
    }

    pub fn apply_next(&mut self, log: &[Vec<Entry>]) {
        for &(party, variant, is_live) in &log[self.cursor] {
            self.pending[party] = None;
            if is_live || self.holders[party] == Some(variant) {
                self.holders[party] = is_live.then_some(variant);
            }
        }
        self.cursor += 1;
        if !self.is_open && self.cursor == log.len() {
            self.is_open = true;
            for (held, pending) in self.holders.iter_mut().zip(self.pending) {
                *held = held.or(pending);
            }
        }
    }
}
