//! Items and sales.

mod create;
mod edit;
mod pictures;
pub mod restored;
pub mod rules;
mod sale_rules;
pub mod store;

use std::time::Duration;

pub use create::new_id;
pub use edit::{require_stock_unfrozen, variant_of};
use seckill_platform::clock;
use seckill_proto::{
    ChangeSaleRequest, CreateItemRequest, CreateSalesRequest, CurrentSales, GetItemRequest,
    GetPictureRequest, GetSalesRequest, Item, ItemList, ListCurrentSalesRequest, ListItemsRequest,
    ListSalesRequest, Picture, Sale, SaleList, StorePictureRequest, StorePictureResponse,
    UpdateItemRequest, catalog_server::Catalog,
};
use tonic::Request;

use crate::{
    error::{Error, Reply, Result, reply},
    ledger::Ledger,
    require::{require_page_limit, require_page_of_ids},
};

/// How long after its end or its last change a sale stays in the gateways' memory.
const CURRENT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct CatalogService {
    pub ledger: Ledger,
}

impl CatalogService {
    async fn item(&self, id: i64) -> Result<Item> {
        store::item(&mut self.ledger.database.read().await?, id)
            .await?
            .ok_or(Error::NotFound("item"))
    }

    async fn page_of_items(
        &self,
        ListItemsRequest { limit, after_id }: ListItemsRequest,
    ) -> Result<ItemList> {
        require_page_limit(limit)?;
        Ok(ItemList {
            items: store::page_of_items(&mut self.ledger.database.read().await?, after_id, limit)
                .await?,
        })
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
        let sales = store::active_since(&mut connection, since_ms).await?;
        connection.confirm_primary().await?;
        Ok(CurrentSales { sales })
    }
}

#[tonic::async_trait]
impl Catalog for CatalogService {
    async fn create_item(&self, request: Request<CreateItemRequest>) -> Reply<Item> {
        reply(create::item(&self.ledger, request.into_inner()).await)
    }

    async fn update_item(&self, request: Request<UpdateItemRequest>) -> Reply<Item> {
        reply(edit::item(&self.ledger, request.into_inner()).await)
    }

    async fn get_item(&self, request: Request<GetItemRequest>) -> Reply<Item> {
        reply(self.item(request.get_ref().id).await)
    }

    async fn list_items(&self, request: Request<ListItemsRequest>) -> Reply<ItemList> {
        reply(self.page_of_items(request.into_inner()).await)
    }

    async fn store_picture(
        &self,
        request: Request<StorePictureRequest>,
    ) -> Reply<StorePictureResponse> {
        reply(pictures::store(&self.ledger.database, request.into_inner()).await)
    }

    async fn get_picture(&self, request: Request<GetPictureRequest>) -> Reply<Picture> {
        reply(pictures::get(&self.ledger.database, request.into_inner().name).await)
    }

    async fn create_sales(&self, request: Request<CreateSalesRequest>) -> Reply<SaleList> {
        reply(create::sales(&self.ledger, request.into_inner()).await)
    }

    async fn change_sale(&self, request: Request<ChangeSaleRequest>) -> Reply<Sale> {
        reply(edit::sale(&self.ledger, request.into_inner()).await)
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
