//! The state, and what each step does to it.

use super::{
    gate::{Entry, Gate},
    parties::{CLAIMS, EXCHANGED, PARTIES, PURCHASES, Party, Variant},
};
use crate::{
    guard::{Guard, Guards},
    ledger::Status,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Reserve(Party, Variant),
    Commit(Party),
    /// The order service is asked, and answers "ask the gate".
    Request(Party),
    Claim(Party),
    /// The order service is asked again, with the gate's answer.
    Settle(Party),
    /// The gateway dies with a claim.
    Crash(Party),
    SweepClaim(Party),
    Cancel,
    Follow,
    Repair,
    Flush,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
enum Attempt {
    Unused,
    Asked { to: Variant, version: u8 },
    Claimed { to: Variant, version: u8, is_granted: bool },
    Over,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct World {
    pub gate: Gate,
    pub rows: [Option<(Variant, Status)>; PARTIES],
    pub has_redis_lost_data: bool,
    /// Of the order that is exchanged.
    pub version: u8,
    /// Each record is one transaction's.
    log: Vec<Vec<Entry>>,
    queued: [Option<Variant>; PARTIES],
    attempts: [Attempt; PARTIES],
    has_had_fault: bool,
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            gate: Gate::default(),
            rows: [None; PARTIES],
            has_redis_lost_data: false,
            version: 0,
            log: vec![vec![(EXCHANGED, 0, true)]],
            queued: [None; PARTIES],
            attempts: [Attempt::Unused; PARTIES],
            has_had_fault: false,
        };
        world.rows[EXCHANGED] = Some((0, Status::Live));
        world.gate.apply_next(&world.log);
        world
    }

    pub fn live_variant(&self, party: Party) -> Option<Variant> {
        self.rows[party].filter(|(_, status)| *status == Status::Live).map(|(variant, _)| variant)
    }

    pub fn unsold(&self, variant: Variant) -> i8 {
        1 - (0..PARTIES).filter(|party| self.live_variant(*party) == Some(variant)).count() as i8
    }

    /// What the services do by themselves. Without any, the sale is at rest.
    pub fn unprompted_steps(&self, guards: Guards) -> Vec<Step> {
        let is_level = self.gate.cursor == self.log.len();
        let mut steps = Vec::from_iter((!is_level).then_some(Step::Follow));
        steps.extend(
            PURCHASES.into_iter().filter(|party| self.queued[*party].is_some()).map(Step::Commit),
        );
        for party in CLAIMS {
            match self.attempts[party] {
                Attempt::Asked { .. } if self.gate.is_open => steps.push(Step::Claim(party)),
                Attempt::Claimed { .. } => steps.extend([Step::Settle(party), Step::Crash(party)]),
                _ => {}
            }
            if is_level
                && self.gate.pending[party].is_some()
                && guards.has(Guard::SweeperCommitsPending)
            {
                steps.push(Step::SweepClaim(party));
            }
        }
        steps
    }

    /// What buyers, operators and faults do.
    pub fn list_prompted_steps(&self, steps: &mut Vec<Step>) {
        let is_new = |party: &Party| self.rows[*party].is_none() && self.queued[*party].is_none();
        if let Some(party) = PURCHASES.into_iter().find(is_new).filter(|_| self.gate.is_open) {
            let left = (0..2).filter(|variant| self.gate.counter(*variant) > 0);
            steps.extend(left.map(|variant| Step::Reserve(party, variant)));
        }
        if let Some(from) = self.live_variant(EXCHANGED) {
            let unused = CLAIMS.into_iter().find(|party| self.attempts[*party] == Attempt::Unused);
            steps.extend(unused.filter(|_| self.unsold(1 - from) > 0).map(Step::Request));
            steps.push(Step::Cancel);
        }
        if !self.has_had_fault {
            steps.extend([Step::Repair, Step::Flush]);
        }
    }

    pub fn take(&mut self, step: Step, guards: Guards) {
        match step {
            Step::Reserve(party, variant) => {
                self.gate.reserve(party, variant);
                self.queued[party] = Some(variant);
            }
            Step::Commit(party) => {
                let variant = self.queued[party].take().unwrap_or_default();
                let status = if self.unsold(variant) > 0 { Status::Live } else { Status::Rejected };
                self.write(Vec::new(), party, variant, status);
            }
            Step::Request(party) => {
                let (to, version) =
                    (1 - self.live_variant(EXCHANGED).unwrap_or_default(), self.version);
                self.attempts[party] = Attempt::Asked { to, version };
            }
            Step::Claim(party) => {
                if let Attempt::Asked { to, version } = self.attempts[party] {
                    let is_granted =
                        !guards.has(Guard::ExchangeAsksGate) || self.gate.reserve(party, to);
                    self.attempts[party] = Attempt::Claimed { to, version, is_granted };
                }
            }
            Step::Settle(party) => self.settle(party, guards),
            Step::Crash(party) => self.attempts[party] = Attempt::Over,
            Step::SweepClaim(party) => {
                self.version += u8::from(guards.has(Guard::SweptClaimRaisesVersion));
                self.log.push(Vec::from_iter(
                    self.gate.pending[party].map(|variant| (party, variant, false)),
                ));
            }
            Step::Cancel => {
                let variant = self.live_variant(EXCHANGED).unwrap_or_default();
                self.write(Vec::new(), EXCHANGED, variant, Status::Cancelled);
            }
            Step::Follow => self.gate.apply_next(&self.log),
            Step::Repair => {
                (self.gate, self.has_had_fault) =
                    (Gate { pending: self.gate.pending, ..Gate::default() }, true);
            }
            Step::Flush => {
                (self.gate, self.has_had_fault, self.has_redis_lost_data) =
                    (Gate::default(), true, true);
            }
        }
    }

    fn settle(&mut self, party: Party, guards: Guards) {
        let Attempt::Claimed { to, version, is_granted } = self.attempts[party] else { return };
        self.attempts[party] = Attempt::Over;
        let release = vec![(party, to, false)];
        let has_unit = self.unsold(to) > 0 || !guards.has(Guard::ExchangeChecksStock);
        let has_another = self.live_variant(EXCHANGED).is_some_and(|from| from != to);
        if !(has_another && has_unit && is_granted && version == self.version) {
            self.log.push(release);
        } else if guards.has(Guard::ExchangeAndReleaseShareARecord) {
            self.write(release, EXCHANGED, to, Status::Live);
        } else {
            self.log.push(release);
            self.write(Vec::new(), EXCHANGED, to, Status::Live);
        }
    }

    fn write(&mut self, mut record: Vec<Entry>, party: Party, variant: Variant, status: Status) {
        self.version += u8::from(party == EXCHANGED);
        self.rows[party] = Some((variant, status));
        record.push((party, variant, status == Status::Live));
        self.log.push(record);
    }
}
