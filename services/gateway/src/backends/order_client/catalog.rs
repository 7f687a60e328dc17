//! Items, their pictures, and new sales.

use seckill_domain::{Item, ItemEdit, ItemId, NewSale, Sale, SaleId};
use seckill_proto::{
    CreateItemRequest, CreateSalesRequest, GetItemRequest, GetPictureRequest, ListItemsRequest,
    ListSalesRequest, Malformed, Photos, Picture, RemoveSaleRequest, StorePictureRequest,
    UpdateItemRequest, convert_all,
};
use tonic::Status;

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

impl OrderClient {
    pub async fn create_item(&self, operator: String, item: Item) -> Result<Item> {
        let request = CreateItemRequest { operator, item: Some(item.into()) };
        Ok(self.catalog().create_item(request).await?.into_inner().into())
    }

    pub async fn edit_item(&self, operator: String, id: ItemId, edit: ItemEdit) -> Result<Item> {
        let ItemEdit { name, description, image_url, photos } = edit;
        let photos = photos.map(|urls| Photos { urls });
        let request =
            UpdateItemRequest { operator, id: id.0, name, description, image_url, photos };
        Ok(self.catalog().update_item(request).await?.into_inner().into())
    }

    pub async fn item(&self, id: ItemId) -> Result<Item> {
        Ok(self.catalog().get_item(GetItemRequest { id: id.0 }).await?.into_inner().into())
    }

    /// By name.
    pub async fn list_items(&self, after: Option<ItemId>, limit: usize) -> Result<Vec<Item>> {
        let request = ListItemsRequest { limit: limit as i64, after_id: after.map(Into::into) };
        let items = self.catalog().list_items(request).await?.into_inner().items;
        Ok(items.into_iter().map(Into::into).collect())
    }

    /// Safe to repeat.
    pub async fn store_picture(
        &self,
        operator: String,
        name: String,
        content: Vec<u8>,
    ) -> Result<()> {
        let picture = Some(Picture { name, content });
        self.catalog().store_picture(StorePictureRequest { operator, picture }).await?;
        Ok(())
    }

    pub async fn picture(&self, name: &str) -> Result<Vec<u8>> {
        let request = GetPictureRequest { name: name.to_owned() };
        Ok(self.catalog().get_picture(request).await?.into_inner().content)
    }

    pub async fn create_sale(&self, operator: String, sale: NewSale) -> Result<Sale> {
        let request = CreateSalesRequest { operator, sales: vec![sale.into()], dry_run: false };
        // The order service takes only lists, and names a field by its place in the list.
        let created = self.catalog().create_sales(request).await.map_err(|status| {
            let detail = status.message().trim_start_matches("sales[0].");
            Status::with_metadata(status.code(), detail, status.metadata().clone())
        })?;
        Ok(created.into_inner().sales.pop().ok_or(Malformed("sales"))?.try_into()?)
    }

    /// All or nothing. A `dry_run` gives the sales as they would be, and keeps nothing.
    pub async fn create_sales(
        &self,
        operator: String,
        sales: Vec<NewSale>,
        dry_run: bool,
    ) -> Result<Vec<Sale>> {
        let sales = sales.into_iter().map(Into::into).collect();
        let request = CreateSalesRequest { operator, sales, dry_run };
        Ok(convert_all(self.for_scans().catalog().create_sales(request).await?.into_inner().sales)?)
    }

    /// Every sale ever made, latest start first.
    pub async fn list_sales(
        &self,
        rehearsals: bool,
        ends_after_ms: Option<i64>,
        after: Option<SaleId>,
        limit: usize,
    ) -> Result<Vec<Sale>> {
        let request = ListSalesRequest {
            limit: limit as i64,
            after_id: after.map(Into::into),
            rehearsals,
            ends_after_ms,
        };
        Ok(convert_all(self.catalog().list_sales(request).await?.into_inner().sales)?)
    }

    pub async fn remove_sale(&self, operator: String, sale_id: SaleId) -> Result<Sale> {
        let request = RemoveSaleRequest { operator, sale_id: sale_id.0 };
        Ok(self.removals().remove_sale(request).await?.into_inner().try_into()?)
    }
}
