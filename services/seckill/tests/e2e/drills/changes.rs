//! An operator changes the sale in the middle of a rush, while services are killed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use futures_util::{StreamExt, future::join_all, stream};
use serde_json::{Value, json};

use crate::{
    drops::sizes,
    harness::{App, Client, Sale, Setup, report, time_in, until},
};

const EACH: usize = 40;
const AT_ONCE: usize = 16;

/// Buyers who ask again until they have an answer. Every third pays.
struct Rush {
    sale: Sale,
    gateways: Vec<Client>,
    /// By buyer.
    told: RefCell<BTreeMap<usize, Value>>,
    paid: RefCell<BTreeSet<usize>>,
}

impl Rush {
    async fn on(app: &App, terms: Value) -> Self {
        let sale = app.sale(terms).await;
        app.spread(&sale).await;
        Self {
            sale,
            gateways: app.gateways.clone(),
            told: RefCell::default(),
            paid: RefCell::default(),
        }
    }

    /// `wish` gives a buyer's variant and access code.
    async fn send(
        &self,
        buyers: Range<usize>,
        wish: impl Fn(usize) -> (String, Option<&'static str>),
    ) {
        let shop = async |number: usize| {
            let (buyer, (variant_id, code)) =
                (self.gateways[number % 2].as_buyer(number), wish(number));
            let mut reply = buyer.ask_for_pass(&self.sale, json!({ "access_code": code })).await;
            if reply.status == 201 {
                reply = buyer
                    .order(
                        &self.sale,
                        json!({ "pass": reply.json["pass"], "variant_id": variant_id }),
                    )
                    .await;
            }
            if reply.status >= 300 {
                let code = reply.json["code"].as_str().unwrap();
                return assert!(
                    ["sold_out", "ended", "not_started"].contains(&code),
                    "{}",
                    reply.text
                );
            }
            self.told.borrow_mut().insert(number, reply.json.clone());
            if number.is_multiple_of(3) {
                buyer
                    .callback(&report("payment", &format!("p{number}"), &reply.json))
                    .await
                    .expect(200);
                self.paid.borrow_mut().insert(number);
            }
        };
        stream::iter(buyers).for_each_concurrent(AT_ONCE, shop).await;
    }

    async fn send_for_sizes(&self, buyers: Range<usize>) {
        self.send(buyers, |number| (self.sale.variant(number / 2 % 2).into(), None)).await;
    }

    async fn has_sold(&self, units: usize) {
        until("the rush is on", async || self.told.borrow().len() >= units).await;
    }

    /// G3, G4 and G5. Gives the orders.
    async fn check(&self, app: &App) -> Vec<Value> {
        app.books(&self.sale).await;
        let orders = app.orders(&self.sale).await;
        app.all_delivered().await;
        let mailed = app.mailbox.recipients().await;
        let buyers: BTreeSet<_> = orders.iter().map(|order| order["buyer"].as_str()).collect();
        assert_eq!(buyers.len(), orders.len(), "a buyer has two orders");
        for (number, told) in self.told.borrow().iter() {
            let order =
                orders.iter().find(|order| order["id"] == told["id"]).expect("a 202 has no order");
            assert!(order["status"] != "rejected" || order["reason"] == "called_off", "{order}");
            let payments = order["payments"].as_array().unwrap().len();
            assert_eq!(payments, usize::from(self.paid.borrow().contains(number)), "{order}");
            assert!(mailed.contains(&format!("buyer-{number}@example.com")), "{order} has no mail");
        }
        assert_eq!(app.admin.get("/admin/dead-letters").await.expect(200)["items"], json!([]));
        orders
    }

    /// G1 and G2 too: the rest sells, and then each variant has sold exactly its stock.
    async fn sells_exactly(&self, app: &App, stocks: &[usize]) -> Vec<Value> {
        let sale = Sale::from_json(app.admin.get(&self.sale.admin_path).await.expect(200));
        app.books(&sale).await;
        app.spread(&sale).await;
        let crowd = 10_000..10_000 + stocks.len() * (EACH + 5);
        self.send(crowd, |number| (sale.variant(number % stocks.len()).into(), None)).await;
        let orders = self.check(app).await;
        let sold = |index| {
            orders.iter().filter(|order| order["variant_id"] == sale.variant(index)).count()
        };
        assert_eq!((0..stocks.len()).map(sold).collect::<Vec<_>>(), stocks);
        assert_eq!(app.books(&sale).await[0], 0);
        orders
    }
}

async fn kill_and_restart(app: &mut App, roles: &[&str]) {
    for role in roles {
        app.processes(role).for_each(|process| process.kill());
    }
    for role in roles {
        app.processes(role).for_each(|process| process.start_again());
    }
    app.ready().await;
}

#[tokio::test]
async fn orders_are_exchanged_while_the_gateways_and_order_services_are_killed() {
    let mut app = Setup::for_drills().start().await;
    let rush = Rush::on(&app, json!({ "variants": sizes([EACH; 2]) })).await;
    rush.send(0..EACH / 2, |_| (rush.sale.variant(0).into(), None)).await;
    app.books(&rush.sale).await;
    let (early, admin) = (rush.told.borrow().clone(), app.admin.clone());
    let (wanted, answers) =
        (json!({ "variant_id": rush.sale.variant(1) }), RefCell::new(Vec::new()));

    let exchange = async |order: &Value| {
        let reply =
            admin.post(&format!("/admin{}/exchange", rush.sale.order_path(order)), &wanted).await;
        assert!(reply.status == 200 || reply.json["code"] == "sold_out", "{}", reply.text);
        answers.borrow_mut().push((order["id"].clone(), reply.status == 200));
    };
    let strike = async {
        until("some are exchanged", async || answers.borrow().len() >= 6).await;
        kill_and_restart(&mut app, &["gateway", "order"]).await;
    };
    let exchanges = stream::iter(early.values()).for_each_concurrent(4, exchange);
    // On a slow machine the crowd could otherwise take every unit before the first exchange.
    let crowd = async {
        until("one is exchanged", async || !answers.borrow().is_empty()).await;
        rush.send_for_sizes(100..100 + 3 * EACH).await;
    };
    tokio::join!(crowd, exchanges, strike);

    let orders = rush.sells_exactly(&app, &[EACH; 2]).await;
    assert!(answers.borrow().iter().any(|(_, is_exchanged)| *is_exchanged));
    for (id, is_exchanged) in answers.take() {
        let order = orders.iter().find(|order| order["id"] == id).unwrap();
        assert_eq!(order["variant_name"], if is_exchanged { "43" } else { "42" });
    }
}

#[tokio::test]
async fn variants_are_added_while_the_gateways_and_order_services_are_killed() {
    let mut app = Setup::for_drills().start().await;
    let rush = Rush::on(&app, json!({ "variants": sizes([EACH; 2]) })).await;
    let (admin, path) = (app.admin.clone(), format!("{}/variants", rush.sale.admin_path));
    let add = async |name| {
        admin.post(&path, &json!({ "name": name, "price": 1999, "stock": EACH })).await.expect(200)
    };

    let strike = async {
        rush.has_sold(EACH / 4).await;
        add("44").await;
        tokio::join!(add("45"), async {
            rush.has_sold(EACH / 2).await;
            kill_and_restart(&mut app, &["gateway", "order"]).await;
        });
    };
    tokio::join!(rush.send_for_sizes(0..3 * EACH), strike);
    rush.sells_exactly(&app, &[EACH; 4]).await;
}

#[tokio::test]
async fn a_presale_turns_into_the_sale_while_the_gateways_and_order_services_are_killed() {
    let mut app = Setup::for_drills().start().await;
    let terms = json!({ "variants": sizes([EACH; 2]), "presale": { "starts_at": time_in(-60) }, "starts_at": time_in(3000) });
    let rush = Rush::on(&app, terms).await;
    app.upload(&rush.sale, "access", "FANS").await.expect(200);

    let is_fan = |number: usize| number % 4 < 2;
    let fans_and_others = rush.send(0..2 * EACH, |number| {
        (rush.sale.variant(0).into(), is_fan(number).then_some("FANS"))
    });
    tokio::join!(fans_and_others, async {
        rush.has_sold(EACH / 4).await;
        kill_and_restart(&mut app, &["gateway", "order"]).await;
    });
    assert!(rush.told.borrow().keys().copied().eq((0..2 * EACH).filter(|number| is_fan(*number))));

    app.edit(&rush.sale, json!({ "starts_at": time_in(2) })).await.expect(200);
    kill_and_restart(&mut app, &["order"]).await;
    let is_open = async |gateway: &Client| {
        until("it is open to all", async || {
            gateway.get(&rush.sale.path).await.json["state"] == "open"
        })
        .await
    };
    join_all(app.gateways.iter().map(is_open)).await;
    rush.sells_exactly(&app, &[EACH; 2]).await;
}

#[tokio::test]
async fn a_sale_is_called_off_while_every_service_is_killed() {
    let mut app = Setup::for_drills().start().await;
    let rush = Rush::on(&app, json!({ "variants": sizes([2000; 2]), "waiting_list": true })).await;
    // More than one page of the job's.
    app.add_orders(&rush.sale, 1000..1520).await;

    tokio::join!(rush.send_for_sizes(0..5 * EACH), async {
        rush.has_sold(EACH).await;
        app.manage(&rush.sale, "call-off", json!({ "message": "Sorry." })).await.expect(202);
        kill_and_restart(&mut app, &["order", "notification", "gateway"]).await;
    });
    app.all_announced(&rush.sale).await;

    let orders = rush.check(&app).await;
    assert_eq!(app.books(&rush.sale).await, [4000, 0, 0]);
    let told = app.recipients_of("Called off").await;
    for order in orders {
        let paid = 1999 * order["payments"].as_array().unwrap().len();
        assert_eq!(
            json!([order["reason"], order["refund_due"]]),
            json!(["called_off", paid]),
            "{order}"
        );
        assert!(told.iter().any(|buyer| order["buyer"] == **buyer), "{order}");
    }
}
