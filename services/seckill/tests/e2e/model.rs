//! Random operations, checked one by one against a model that knows nothing of gates and logs.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::harness::{App, Reply, Sale, Setup, report, until};

in_every_mode!(random_operations_agree_with_a_simple_model);

const RUNS: u64 = 6;
const STEPS: usize = 80;
const BUYERS: usize = 5;
const PRICE: i64 = 100;

struct Order {
    json: Value,
    buyer: usize,
    quantity: i64,
    status: &'static str,
    /// Ids, amounts and states.
    payments: Vec<(String, i64, &'static str)>,
}

struct Model {
    stock: i64,
    orders: Vec<Order>,
}

impl Order {
    fn is_live(&self) -> bool {
        ["unpaid", "paid", "fulfilled"].contains(&self.status)
    }

    fn owed(&self) -> i64 {
        self.payments
            .iter()
            .filter(|payment| payment.2 == "refund_due")
            .map(|payment| payment.1)
            .sum()
    }
}

impl Model {
    fn units(&self, statuses: &[&str]) -> i64 {
        self.orders
            .iter()
            .filter(|order| statuses.contains(&order.status))
            .map(|order| order.quantity)
            .sum()
    }

    fn available(&self) -> i64 {
        self.stock - self.units(&["unpaid", "paid", "fulfilled"])
    }

    fn live_order_of(&self, buyer: usize) -> Option<&Order> {
        self.orders.iter().find(|order| order.buyer == buyer && order.is_live())
    }

    fn refund(&mut self, index: usize, restock: Option<bool>) {
        let order = &mut self.orders[index];
        if !restock.unwrap_or(order.status == "paid") {
            self.stock -= order.quantity;
        }
        order.status = "refunded";
        order
            .payments
            .iter_mut()
            .filter(|payment| payment.2 == "applied")
            .for_each(|payment| payment.2 = "refund_due");
    }

    async fn buy(&mut self, app: &App, sale: &Sale, buyer: usize, quantity: i64) {
        let client = app.buyer(buyer);
        let reply = client
            .order(sale, json!({ "pass": client.pass(sale).await, "quantity": quantity }))
            .await;
        match self.live_order_of(buyer) {
            Some(order) if order.quantity == quantity => {
                assert_eq!(reply.expect(200)["id"], order.json["id"])
            }
            Some(_) => _ = reply.expect_problem(409, "already_ordered"),
            None if self.available() == 0 => _ = reply.expect_problem(409, "sold_out"),
            None if self.available() < quantity => {
                _ = reply.expect_problem(409, "insufficient_stock")
            }
            None => {
                let json = client.settled(sale, &reply.expect(202)).await;
                self.orders.push(Order {
                    json,
                    buyer,
                    quantity,
                    status: "unpaid",
                    payments: Vec::new(),
                });
            }
        }
    }

    async fn pay(&mut self, app: &App, index: usize, id: String, is_exact: bool) -> Reply {
        let order = &self.orders[index];
        let can_revive =
            self.live_order_of(order.buyer).is_none() && self.available() >= order.quantity;
        let applies =
            is_exact && (order.status == "unpaid" || (order.status == "expired" && can_revive));
        let order = &mut self.orders[index];
        let amount = order.quantity * PRICE + i64::from(!is_exact);
        let mut payment = report("payment", &id, &order.json);
        payment["amount"] = json!(amount);
        if order.payments.iter().all(|known| known.0 != id) {
            order.payments.push((id, amount, if applies { "applied" } else { "refund_due" }));
            order.status = if applies { "paid" } else { order.status };
        }
        app.gateway(index).callback(&payment).await
    }

    /// Gives the reply, and whether the model allows the change.
    async fn change(
        &mut self,
        app: &App,
        sale: &Sale,
        index: usize,
        random: &mut StdRng,
    ) -> (Reply, bool) {
        let order = &mut self.orders[index];
        let json = order.json.clone();
        match random.random_range(0..8) {
            0 => {
                order.status = if order.status == "unpaid" { "cancelled" } else { order.status };
                (app.buyer(order.buyer).cancel(sale, &json).await, order.status == "cancelled")
            }
            1 => {
                order.status = if order.status == "paid" { "fulfilled" } else { order.status };
                (app.act(sale, &json, "fulfil", json!({})).await, order.status == "fulfilled")
            }
            2 => {
                let restock = [None, Some(true), Some(false)][random.random_range(0..3)];
                if ["paid", "fulfilled"].contains(&order.status) {
                    self.refund(index, restock);
                }
                (
                    app.act(sale, &json, "refund", json!({ "restock": restock })).await,
                    self.orders[index].status == "refunded",
                )
            }
            3 if !order.payments.is_empty() => {
                let which = random.random_range(0..order.payments.len());
                let mut refund = report("refund", &order.payments[which].0, &json);
                refund["amount"] = json!(order.payments[which].1);
                if std::mem::replace(&mut order.payments[which].2, "refunded") == "applied" {
                    self.refund(index, None);
                }
                (app.gateway(index).callback(&refund).await, true)
            }
            _ => {
                let id = format!("{}-{}", json["id"], random.random_range(0..3));
                (self.pay(app, index, id, random.random_bool(0.8)).await, true)
            }
        }
    }

    async fn step(&mut self, app: &App, sale: &Sale, random: &mut StdRng) {
        match random.random_range(0..20) {
            0 => {
                let (stock, taken) = (random.random_range(0..12), self.stock - self.available());
                assert_eq!(
                    app.set_stock(sale, stock).await.status,
                    if stock < taken { 409 } else { 200 }
                );
                self.stock = if stock < taken { self.stock } else { stock };
            }
            1 | 2 => {
                app.make_overdue(sale).await;
                until("the holds have expired", async || app.books(sale).await[1] == 0).await;
                self.orders
                    .iter_mut()
                    .filter(|order| order.status == "unpaid")
                    .for_each(|order| order.status = "expired");
            }
            choice if choice < 10 || self.orders.is_empty() => {
                self.buy(app, sale, random.random_range(0..BUYERS), random.random_range(1..3))
                    .await;
            }
            _ => {
                let index =
                    random.random_range(self.orders.len().saturating_sub(6)..self.orders.len());
                let (reply, is_allowed) = self.change(app, sale, index, random).await;
                if is_allowed {
                    let (shown, order) = (reply.expect(200), &self.orders[index]);
                    assert_eq!(
                        (&shown["status"], &shown["refund_due"]),
                        (&json!(order.status), &json!(order.owed()))
                    );
                } else {
                    reply.expect_problem(409, "wrong_status");
                }
            }
        }
    }
}

async fn random_operations_agree_with_a_simple_model(setup: Setup) {
    let app = setup.two_of_each().start().await;
    for seed in 0..RUNS {
        println!("seed {seed}");
        let sale = app
            .sale(json!({ "stock": 6, "price": PRICE, "max_quantity": 2, "send_mail": false }))
            .await;
        let (mut model, mut random) =
            (Model { stock: 6, orders: Vec::new() }, StdRng::seed_from_u64(seed));
        for _ in 0..STEPS {
            model.step(&app, &sale, &mut random).await;
        }
        assert_eq!(
            app.books(&sale).await,
            [model.available(), model.units(&["unpaid"]), model.units(&["paid", "fulfilled"])]
        );
        let stored = app.orders(&sale).await;
        assert_eq!(stored.len(), model.orders.len());
        for order in &model.orders {
            let stored = stored.iter().find(|each| each["id"] == order.json["id"]).unwrap();
            let payments = stored["payments"].as_array().unwrap().iter();
            let payments: Vec<_> =
                payments.map(|each| json!([each["id"], each["amount"], each["state"]])).collect();
            assert_eq!(json!([stored["status"], payments]), json!([order.status, order.payments]));
        }
    }
}
