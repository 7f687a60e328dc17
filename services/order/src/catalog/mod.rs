//! Items and sales.

mod rules;
pub mod store;

use std::time::Duration;

use seckill_platform::{clock, database::DatabaseError};
use seckill_proto::{
    CreateSaleRequest, CurrentSales, GetSalesRequest, Item, ListCurrentSalesRequest,
    ListSalesRequest, Sale, SaleList, Terms, catalog_server::Catalog,
};
use tonic::Request;

use crate::{
    error::{Error, Reply, Result, reply, require, require_page_limit, require_page_of_ids},
    ledger::{Ledger, LockedSale},
};

/// How long after its end or its last change a sale stays in the gateways' memory.
const CURRENT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct CatalogService {
    pub ledger: Ledger,
}

/// Random, so that an unlisted sale cannot be guessed, and always 18 digits long.
fn new_id() -> i64 {
    rand::random_range(10_i64.pow(17)..10_i64.pow(18))
}

impl CatalogService {
    async fn add_item(&self, item: Item) -> Result<Item> {
        let item = Item { id: new_id(), ..item };
        rules::check_item(&item)?;
        let mut transaction = self.ledger.database.transaction().await?;
        store::insert_item(&mut transaction, &item).await?;
        transaction.commit().await?;
        Ok(item)
    }

    async fn add_sale(&self, mut request: CreateSaleRequest) -> Result<Sale> {
        let terms = request.terms.get_or_insert_default();
        terms.currency.make_ascii_uppercase();
        let terms = terms.clone();
        rules::check_terms(&terms)?;
        rules::check_variants(&request.variants)?;
        match (self.insert_sale(&request, &terms).await, &terms.reference) {
            (Err(Error::Database(DatabaseError::Duplicate)), Some(reference)) => {
                let mut connection = self.ledger.database.snapshot().await?;
                let earlier = store::sale_by_reference(&mut connection, reference).await?;
                rules::check_retry(&request, &earlier)?;
                Ok(earlier)
            }
            (result, _) => result,
        }
    }

    async fn insert_sale(&self, request: &CreateSaleRequest, terms: &Terms) -> Result<Sale> {
        let mut transaction = self.ledger.database.transaction().await?;
        let item_exists = store::item(&mut transaction, request.item_id).await?.is_some();
        require(item_exists, || "item_id: there is no such item".into())?;

        let mut variants = request.variants.clone();
        variants.iter_mut().for_each(|variant| variant.id = new_id());
        let sale_id = new_id();
        store::insert_sale(&mut transaction, sale_id, request.item_id, terms, &variants).await?;

        let mut sale = LockedSale::lock(transaction, sale_id).await?;
        for variant in &variants {
            sale.set_stock(variant.id, variant.stock)?;
        }
        self.ledger.finish(sale).await?;
        tracing::info!(sale_id, "created a sale");
        store::sale(&mut self.ledger.database.snapshot().await?, sale_id).await
    }

    async fn sales(&self, ids: &[i64]) -> Result<SaleList> {
        require_page_of_ids(ids)?;
        let mut connection = self.ledger.database.snapshot().await?;
        Ok(SaleList { sales: store::sales(&mut connection, ids).await? })
    }

    async fn page_of_sales(&self, request: ListSalesRequest) -> Result<SaleList> {
        require_page_limit(request.limit)?;
        let mut connection = self.ledger.database.snapshot().await?;
        let sales = store::page_of_sales(&mut connection, request.after_id, request.limit).await?;
        Ok(SaleList { sales })
    }

    async fn current_sales(&self) -> Result<CurrentSales> {
        let since_ms = clock::now_ms() - clock::millis(CURRENT_FOR);
        let mut connection = self.ledger.database.read().await?;
        Ok(CurrentSales { sales: store::active_since(&mut connection, since_ms).await? })
    }
}

#[tonic::async_trait]
impl Catalog for CatalogService {
    async fn create_item(&self, request: Request<Item>) -> Reply<Item> {
        reply(self.add_item(request.into_inner()).await)
    }

    async fn create_sale(&self, request: Request<CreateSaleRequest>) -> Reply<Sale> {
        reply(self.add_sale(request.into_inner()).await)
    }

    async fn get_sales(&self, request: Request<GetSalesRequest>) -> Reply<SaleList> {
        reply(self.sales(&request.get_ref().ids).await)
    }

    async fn list_sales(&self, request: Request<ListSalesRequest>) -> Reply<SaleList> {
        reply(self.page_of_sales(request.into_inner()).await)
    }

    async fn list_current_sales(&self, _: Request<ListCurrentSalesRequest>) -> Reply<CurrentSales> {
        reply(self.current_sales().await)
    }
}
