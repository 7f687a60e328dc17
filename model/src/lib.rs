//! A model of one sale, small enough that every order of its steps can be tried.
//!
//! It mirrors the gateway's `gate` and `sale` and the order service's `ledger`, and shares no code
//! with them: a change to the protocol has to be made here too.
//!
//! The sale has one variant, and each order is for one unit. A batch is its orders one after another.
//! Time, payments, revivals, changes of stock and a database that loses commits are left out.
//! Exchanges need two variants, and have a model of their own.

mod bounds;
mod check;
mod choices;
mod exchange;
mod gate;
mod guarantee;
mod guard;
mod ledger;
mod sale;
mod situation;
mod step;
mod world;

pub use self::{
    bounds::Bounds,
    check::{
        Counterexample, check_all, check_exchanges, find_breach, find_breach_by_exchange,
        unreached_situations, unreached_situations_of_exchanges,
    },
    guarantee::Guarantee,
    guard::Guard,
};

const BUYERS: usize = 2;
const FOLLOWERS: usize = 2;
const MAX_ORDERS: usize = 3;

type Buyer = u8;
type OrderId = u8;
