//! Each test uses bounds within which the guarantees hold with all guards, so the missing guard is
//! the cause.

use seckill_model::{Bounds, Guarantee, Guarantee::*, Guard, Guard::*, find_breach};

use crate::{ONE_UNIT, TWO_UNITS};

fn assert_breaks(bounds: Bounds, removed: Guard, guarantee: Guarantee) {
    let counterexample = find_breach(bounds, removed, guarantee).expect("no counterexample");
    println!("Without {removed:?}, {counterexample}");
}

#[test]
fn without_the_stock_check_commit_oversells() {
    assert_breaks(ONE_UNIT, CommitChecksStock, NoOversell);
}

#[test]
fn without_the_one_each_check_a_buyer_gets_two_orders() {
    assert_breaks(TWO_UNITS, CommitChecksOneEach, OneEach);
}

#[test]
fn without_the_known_id_check_a_purchase_gets_two_rows() {
    assert_breaks(ONE_UNIT, CommitSkipsKnownIds, NoSecondRow);
}

#[test]
fn without_logging_known_ids_again_a_unit_stays_taken() {
    assert_breaks(ONE_UNIT, CommitLogsKnownIdsAgain, NoUndersell);
}

#[test]
fn without_the_sweeper_a_unit_stays_taken() {
    assert_breaks(ONE_UNIT, SweeperCommitsPending, NoUndersell);
}

#[test]
fn without_the_sweeper_an_accepted_purchase_is_lost() {
    assert_breaks(ONE_UNIT, SweeperCommitsPending, AcceptedGetsARow);
}

#[test]
fn giving_a_unit_back_after_a_time_out_promises_it_twice() {
    assert_breaks(ONE_UNIT, TimeOutKeepsUnitTaken, RejectedOnlyAfterDataLoss);
}

#[test]
fn without_the_position_check_a_unit_is_promised_twice() {
    assert_breaks(ONE_UNIT, ApplyChecksPosition, RejectedOnlyAfterDataLoss);
}

#[test]
fn without_displacing_the_holder_the_gate_forgets_a_live_order() {
    assert_breaks(ONE_UNIT, LiveEntryDisplacesHolder, BuyingAgainFindsTheOrder);
}

#[test]
fn a_dead_entry_that_frees_any_holder_makes_the_gate_forget_a_live_order() {
    assert_breaks(ONE_UNIT, DeadEntryFreesOnlyItsOwnHolder, BuyingAgainFindsTheOrder);
}

#[test]
fn a_dead_entry_that_frees_any_holder_promises_a_unit_twice() {
    assert_breaks(ONE_UNIT, DeadEntryFreesOnlyItsOwnHolder, RejectedOnlyAfterDataLoss);
}

#[test]
fn without_a_new_epoch_a_unit_is_promised_twice() {
    assert_breaks(ONE_UNIT, StartOverTakesNewEpoch, RejectedOnlyAfterDataLoss);
}

#[test]
fn a_repair_that_drops_pending_records_loses_an_accepted_purchase() {
    assert_breaks(ONE_UNIT, StartOverKeepsPending, AcceptedGetsARow);
}

#[test]
fn a_gate_that_opens_before_the_head_promises_a_unit_twice() {
    assert_breaks(ONE_UNIT, GateOpensOnlyAtHead, RejectedOnlyAfterDataLoss);
}

#[test]
fn a_gate_that_opens_without_seating_pending_records_promises_a_unit_twice() {
    assert_breaks(ONE_UNIT, OpeningSeatsPending, RejectedOnlyAfterDataLoss);
}
