//! Tests that go through the route table, on a gateway whose order service answers nothing.

mod bodies;
mod gateway;
mod limits;
