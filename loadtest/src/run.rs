//! One run: open sales, prepare the crowd, start the clock, wait for the commits, audit.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use futures_util::future::LocalBoxFuture;
use seckill_api::{Import, Imported, RehearsalView, SalePatch, SaleView};
use seckill_platform::api_client::{ApiClient, Method};
use serde_json::{Value, from_value, json, to_value};

use crate::{
    baselines::BareServer,
    connection::Target,
    crowd::{Crowd, Visit, Wave},
    interrupt::unless_interrupted,
    new_sales::new_sales,
    plan::{Options, Plan, Scenario, Sequel},
    receivers::{self, Receivers},
    report::Report,
    scenarios::{
        Browse, Journey, Life, Opening, Passes, Payer, Payments, Purchases, SalePaths, WaitingRoom,
    },
    shop::Shop,
    tally::SharedTally,
    usage::Usage,
    watch::{self, Sales},
};

const OPENS_IN: TimeDelta = TimeDelta::seconds(3);
/// Until everybody has arrived.
const ROOM_OPENS_IN: TimeDelta = TimeDelta::hours(1);
const POLLING_CONNECTIONS: usize = 32;
const AUDIT_PATIENCE: Duration = Duration::from_secs(30);

pub struct Run {
    pub plan: Plan,
    /// With the operators' token.
    pub api: ApiClient,
    pub shop: Shop,
    /// Besides the one that `api` calls.
    pub more_gateways: Vec<String>,
    /// Open, with one variant and nobody else buying. By default the run makes its own.
    pub sale_id: Option<String>,
    /// Afterwards, send the same requests to a server that only repeats one of the answers.
    pub against_bare: bool,
}

impl Run {
    pub async fn go(&self) -> anyhow::Result<Report> {
        self.go_with(&Options::default()).await
    }

    pub fn go_with<'a>(
        &'a self,
        options: &'a Options,
    ) -> LocalBoxFuture<'a, anyhow::Result<Report>> {
        Box::pin(async move {
            let Plan { scenario, buyers, connections, sales, stock, mail, .. } = self.plan;
            ensure!(sales <= stock.min(buyers), "there must be a buyer and a unit for each sale");
            let urls = self.more_gateways.iter().map(String::as_str).chain([self.api.base_url()]);
            let targets = urls.map(Target::new).collect::<anyhow::Result<Vec<_>>>()?;
            let crowd = Crowd::connect(&targets, connections.min(buyers)).await?;

            // An opening must not be kept waiting for the tokens.
            let (tokens, opens_in) = match scenario {
                Scenario::Opening => (buyers, OPENS_IN),
                Scenario::Room => (buyers, ROOM_OPENS_IN),
                _ => (options.sequel.as_ref().map_or(0, |_| buyers), -TimeDelta::minutes(1)),
            };
            let bearers =
                (0..tokens).map(|number| self.shop.token(number)).collect::<Result<_, _>>()?;
            let (tally, mut receivers) = (SharedTally::default(), None);
            if let Some(Sequel::Life { shop, mail_server }) = &options.sequel {
                receivers =
                    Some(Receivers::start(shop, mail.then_some(mail_server), &tally).await?);
            }
            let rehearsal = match &receivers {
                Some(receivers) => receivers.rehearsal.clone(),
                None => {
                    RehearsalView { real_webhooks: options.real_webhooks, ..Default::default() }
                }
            };
            let starts_at = Utc::now() + opens_in;
            let sale_ids = match &self.sale_id {
                Some(id) => vec![id.clone()],
                None => {
                    self.create_sales(
                        starts_at,
                        (!options.unmarked).then_some(rehearsal),
                        options.one_per_mailbox,
                    )
                    .await?
                }
            };
            let sequel = options.sequel.as_ref();
            let mut stage =
                Stage { run: self, sequel, targets, crowd, sale_ids, tally, journey: None };
            let report = unless_interrupted(stage.play(bearers, starts_at)).await;
            let cleared = stage.clear().await;
            report.and_then(|report| cleared.map(|()| report))
        })
    }

    async fn create_sales(
        &self,
        starts_at: DateTime<Utc>,
        rehearsal: Option<RehearsalView>,
        one_per_mailbox: bool,
    ) -> anyhow::Result<Vec<String>> {
        let is_marked = rehearsal.is_some();
        let import = Import {
            sales: new_sales(&self.plan, starts_at, rehearsal, one_per_mailbox),
            dry_run: false,
            update: false,
        };
        let created = self.api.post("/admin/sales/import", &to_value(import)?).await?;
        let Imported { items, .. } = from_value(created).context("the answer has no sales")?;
        ensure!(
            items.iter().all(|sale| sale.rehearsal.is_some() == is_marked),
            "the order service has made an ordinary sale; finish its upgrade before a rehearsal"
        );
        Ok(items.iter().map(|sale| sale.id.to_string()).collect())
    }
}

struct Stage<'a> {
    run: &'a Run,
    sequel: Option<&'a Sequel>,
    targets: Vec<Arc<Target>>,
    crowd: Crowd,
    sale_ids: Vec<String>,
    tally: SharedTally,
    journey: Option<Arc<Journey>>,
}

impl Stage<'_> {
    async fn play(
        &mut self,
        bearers: Vec<String>,
        starts_at: DateTime<Utc>,
    ) -> anyhow::Result<Report> {
        let Run { plan, api, shop, .. } = self.run;
        let sales = self.sale_ids.iter().map(|id| SalePaths::of(id)).collect::<Vec<_>>();
        let payer = Payer { api: api.clone(), payment_key: shop.payment_key.clone() };
        match self.sequel {
            Some(Sequel::Callbacks) => {
                return self.play_callbacks(Life { sales, bearers, payer }).await;
            }
            Some(Sequel::Life { .. }) => {
                return self.measure(Life { sales, bearers, payer }.into(), async { Ok(()) }).await;
            }
            None => {}
        }
        match plan.scenario {
            Scenario::Rush | Scenario::Stampede => {
                let passes = Arc::new(Passes::new(shop.clone(), sales, plan.buyers));
                self.prepare("fetching passes", passes.clone()).await?;
                let (purchases, polls) = Purchases::new(passes.clone(), plan.stock);
                let tally = self.tally.clone();
                let pollers =
                    Crowd::connect(&self.targets, POLLING_CONNECTIONS).await?.into_lanes(&tally);
                let report = self.measure(purchases.into(), polls.follow(pollers)).await?;
                self.compare_with_bare(report, Purchases::new(passes, plan.stock).0).await
            }
            Scenario::Opening => {
                tokio::time::sleep((starts_at - Utc::now()).to_std().unwrap_or_default()).await;
                self.measure(Opening { sales, bearers }.into(), async { Ok(()) }).await
            }
            Scenario::Room => self.play_room(bearers).await,
            Scenario::Journey => {
                let journey = Journey::new(sales, payer);
                self.journey = Some(journey.clone());
                self.prepare("registering", journey.registration()).await?;
                self.measure(journey, async { Ok(()) }).await
            }
            Scenario::Browse => {
                let report = self.measure(Browse(sales.clone()).into(), async { Ok(()) }).await?;
                self.compare_with_bare(report, Browse(sales)).await
            }
        }
    }

    async fn play_callbacks(&mut self, life: Life) -> anyhow::Result<Report> {
        let (payments, wave) = (Payments::new(life), Wave { rate: None, ..self.wave("ordering") });
        self.crowd.drive(payments.ordering(), wave, &self.tally).await?;
        for id in &self.sale_ids {
            audit_at_rest(&self.run.api, id).await?;
        }
        self.tally.lock().latencies.clear();
        self.measure(payments, async { Ok(()) }).await
    }

    async fn play_room(&mut self, bearers: Vec<String>) -> anyhow::Result<Report> {
        let (api, [sale_id]) = (&self.run.api, self.sale_ids.as_slice()) else {
            anyhow::bail!("a waiting room is tried with one sale")
        };
        let path = format!("/admin/sales/{sale_id}");
        let sale: SaleView = from_value(api.get(&path).await?)?;
        let variant_ids = sale.variants.iter().map(|variant| variant.id.to_string()).collect();
        let room = WaitingRoom::new(SalePaths::of(sale_id), variant_ids, bearers);
        self.prepare("arriving", room.arrivals()).await?;
        let starts_at = Some((Utc::now() + OPENS_IN).into());
        let patch = to_value(SalePatch { starts_at, ..SalePatch::default() })?;
        api.call(Method::PATCH, &path, Some(&patch)).await?;
        tokio::time::sleep(OPENS_IN.to_std()?).await;
        room.open();
        self.measure(room, async { Ok(()) }).await
    }

    async fn clear(&self) -> anyhow::Result<()> {
        for id in self.sale_ids.iter().filter(|_| self.run.sale_id.is_none()) {
            self.run.api.post(&format!("/admin/sales/{id}/end"), &json!({})).await?;
        }
        match &self.journey {
            Some(journey) => journey.erase_accounts().await,
            None => Ok(()),
        }
    }

    fn wave(&self, label: &'static str) -> Wave {
        Wave { label, visitors: self.run.plan.buyers, rate: self.run.plan.rate }
    }

    async fn prepare(&mut self, label: &'static str, visit: Arc<impl Visit>) -> anyhow::Result<()> {
        let wave = Wave { rate: None, ..self.wave(label) };
        self.crowd.drive(visit, wave, &SharedTally::default()).await
    }

    async fn measure(
        &mut self,
        visit: Arc<impl Visit>,
        alongside: impl Future<Output = anyhow::Result<()>>,
    ) -> anyhow::Result<Report> {
        let (Run { plan, api, .. }, wave) = (self.run, self.wave("running"));
        let usage = Usage::of_local_processes(self.targets.iter().all(|target| target.is_local()))?;
        let is_life = matches!(self.sequel, Some(Sequel::Life { .. }));
        let sales = Sales { api, ids: &self.sale_ids, with_mail: plan.mail && !is_life };
        let (crowd, tally) = (&mut self.crowd, &self.tally);
        let driving = async {
            crowd.drive(visit, wave, tally).await?;
            if is_life {
                receivers::await_messages(tally, plan.mail).await;
            }
            Ok(())
        };
        let (watched, ()) =
            tokio::try_join!(watch::watch(driving, &self.tally, sales, usage), alongside)?;
        let mut audits = Vec::new();
        for id in &self.sale_ids {
            audits.push(audit_at_rest(api, id).await?);
        }
        Ok(Report::new(*plan, self.sequel, &self.tally.lock(), watched, audits))
    }

    async fn compare_with_bare(
        &mut self,
        mut report: Report,
        visit: impl Visit,
    ) -> anyhow::Result<Report> {
        if self.run.against_bare {
            let specimen = self.tally.lock().specimen.take();
            let server = BareServer::start(
                specimen.context("nobody was refused, so there is nothing to compare")?,
            )
            .await?;
            let mut crowd = Crowd::connect(&[server.target()?], self.run.plan.connections).await?;
            let tally = SharedTally::default();
            crowd.drive(visit.into(), self.wave("the bare reply"), &tally).await?;
            report.add_bare(&tally.lock());
        }
        Ok(report)
    }
}

async fn audit_at_rest(api: &ApiClient, sale_id: &str) -> anyhow::Result<Value> {
    let started = Instant::now();
    loop {
        let audit = api.get(&format!("/admin/sales/{sale_id}/audit")).await;
        if audit.as_ref().is_ok_and(|audit| audit["at_rest"] == true)
            || started.elapsed() > AUDIT_PATIENCE
        {
            return audit;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
