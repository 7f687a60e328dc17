//! The payment providers. Each makes the calls for one order, and gives what it learns as changes to
//! that order. None of them stores anything: the order has what was meant, and what came of it.

mod alipay;
mod pace;
mod provider;
mod stripe;

pub use alipay::{Alipay, AlipayKeys};
pub use provider::{About, Card, Error, Notice, Provider, SessionOf, SessionPage};
pub use stripe::Stripe;
