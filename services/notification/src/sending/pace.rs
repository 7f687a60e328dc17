//! How many deliveries a receiver gets at once. As in TCP, the number rises while all goes well, and
//! halves when the receiver is overloaded.

const START: usize = 8;

pub struct Pace {
    limit: usize,
    most: usize,
    /// Up to here the limit doubles with each round of answers. Above it, it rises by one.
    safe: usize,
    answers: usize,
    /// Rises with each halving. Sends from before that say nothing of the new limit.
    round: u64,
    /// Overloads in a row with only one delivery in flight.
    strikes: u32,
}

impl Pace {
    pub fn new(most: usize) -> Self {
        Self { limit: START.min(most), most, safe: most, answers: 0, round: 0, strikes: 0 }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn round(&self) -> u64 {
        self.round
    }

    /// Even one at a time is too much, so the next must wait.
    pub fn needs_pause(&self) -> bool {
        self.strikes > 0
    }

    /// A pause has not helped.
    pub fn is_down(&self) -> bool {
        self.strikes > 1
    }

    pub fn answered(&mut self) {
        if std::mem::take(&mut self.strikes) > 0 {
            // After an outage, what it could take before says nothing.
            self.safe = self.most;
        }
        self.answers += 1;
        if self.limit < self.safe || self.answers >= self.limit {
            (self.limit, self.answers) = (self.most.min(self.limit + 1), 0);
        }
    }

    /// `round` is the one in which the send began.
    pub fn overloaded(&mut self, round: u64) {
        if round == self.round {
            self.strikes = self.strikes.saturating_add((self.limit == 1).into());
            self.limit = self.limit.div_ceil(2);
            (self.safe, self.answers, self.round) = (self.limit, 0, round + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_after(pace: &mut Pace, answers: usize) -> usize {
        (0..answers).for_each(|_| pace.answered());
        pace.limit()
    }

    #[test]
    fn it_rises_quickly_to_the_setting_and_slowly_after_an_overload() {
        let mut pace = Pace::new(64);
        assert_eq!([0, 8, 500].map(|answers| limit_after(&mut pace, answers)), [8, 16, 64]);
        (0..64).for_each(|_| pace.overloaded(0));
        assert_eq!([0, 31, 1].map(|answers| limit_after(&mut pace, answers)), [32, 32, 33]);
        assert_eq!(limit_after(&mut Pace::new(3), 100), 3);
    }

    #[test]
    fn a_receiver_is_down_once_a_pause_has_not_helped_and_starts_afresh() {
        let mut pace = Pace::new(64);
        let states = [0, 1, 2, 3, 4].map(|round| {
            pace.overloaded(round);
            (pace.limit(), pace.needs_pause(), pace.is_down())
        });
        let expected = [
            (4, false, false),
            (2, false, false),
            (1, false, false),
            (1, true, false),
            (1, true, true),
        ];
        assert_eq!(states, expected);
        assert_eq!((limit_after(&mut pace, 63), pace.needs_pause()), (64, false));
    }
}
