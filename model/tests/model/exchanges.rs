use seckill_model::{
    Guarantee::*, Guard::*, check_exchanges, find_breach_by_exchange,
    unreached_situations_of_exchanges,
};

#[test]
fn keep_the_guarantees_in_every_hard_situation() {
    match check_exchanges() {
        Ok(states) => println!("exchanges: {states} states"),
        Err(counterexample) => panic!("{counterexample}"),
    }
    assert_eq!(unreached_situations_of_exchanges(), [""; 0]);
}

#[test]
fn break_one_without_any_of_their_guards() {
    for (removed, guarantee) in [
        (ExchangeAsksGate, RejectedOnlyAfterDataLoss),
        (ExchangeChecksStock, NoOversell),
        (ExchangeAndReleaseShareARecord, RejectedOnlyAfterDataLoss),
        (SweptClaimRaisesVersion, RejectedOnlyAfterDataLoss),
        (SweeperCommitsPending, NoUndersell),
    ] {
        let counterexample = find_breach_by_exchange(removed, guarantee);
        println!("Without {removed:?}, {}", counterexample.expect("no counterexample"));
    }
}
