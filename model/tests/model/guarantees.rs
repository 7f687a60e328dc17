use seckill_model::{Bounds, check_all, unreached_situations};

use crate::{ONE_UNIT, TWO_FAULTS, TWO_UNITS, TWO_UNITS_AND_A_CANCEL};

fn assert_hold(bounds: Bounds) {
    match check_all(bounds) {
        Ok(states) => println!("{bounds:?}: {states} states"),
        Err(counterexample) => panic!("{counterexample}"),
    }
}

#[test]
fn hold_for_one_unit() {
    assert_hold(ONE_UNIT);
}

#[test]
fn hold_for_two_units() {
    assert_hold(TWO_UNITS);
}

#[test]
fn hold_for_two_units_and_a_cancel() {
    assert_hold(TWO_UNITS_AND_A_CANCEL);
}

#[test]
fn hold_through_two_faults() {
    assert_hold(TWO_FAULTS);
}

#[test]
fn are_put_to_the_test_in_every_hard_situation() {
    assert_eq!(unreached_situations(ONE_UNIT), [""; 0]);
}
