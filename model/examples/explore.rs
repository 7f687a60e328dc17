//! Checks larger bounds than the tests have time for:
//! `cargo run -p seckill-model --example explore -- STOCK ORDERS CANCELS FAULTS`.

use std::process::ExitCode;

use seckill_model::{Bounds, check_all};

fn main() -> ExitCode {
    let numbers: Result<Vec<u8>, _> = std::env::args().skip(1).map(|each| each.parse()).collect();
    let Ok(&[stock @ 1..=3, orders @ 1..=3, cancels, faults]) = numbers.as_deref() else {
        eprintln!("usage: explore STOCK ORDERS CANCELS FAULTS, with 1 to 3 of the first two");
        return ExitCode::from(2);
    };
    match check_all(Bounds { stock: stock.cast_signed(), orders, cancels, faults }) {
        Ok(states) => {
            println!("the guarantees hold in all {states} states");
            ExitCode::SUCCESS
        }
        Err(counterexample) => {
            print!("{counterexample}");
            ExitCode::FAILURE
        }
    }
}
