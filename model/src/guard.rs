//! The precautions that can be taken out of the model, to show what each is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    CommitChecksStock,
    CommitChecksOneEach,
    CommitSkipsKnownIds,
    CommitLogsKnownIdsAgain,
    SweeperCommitsPending,
    TimeOutKeepsUnitTaken,
    ApplyChecksPosition,
    LiveEntryDisplacesHolder,
    DeadEntryFreesOnlyItsOwnHolder,
    StartOverTakesNewEpoch,
    StartOverKeepsPending,
    GateOpensOnlyAtHead,
    OpeningSeatsPending,
    ExchangeAsksGate,
    ExchangeChecksStock,
    ExchangeAndReleaseShareARecord,
    SweptClaimRaisesVersion,
}

#[derive(Clone, Copy)]
pub struct Guards {
    pub removed: Option<Guard>,
}

impl Guards {
    pub const ALL: Self = Self { removed: None };

    pub fn has(self, guard: Guard) -> bool {
        self.removed != Some(guard)
    }
}
