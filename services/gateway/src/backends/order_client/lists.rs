//! A sale's uploaded lists, and its codes.

use crate::backends::Unavailable;
use seckill_domain::{Code, ListKind, Order, SaleId, VariantId};
use seckill_proto::{
    AccessCodes, ChangeListRequest, FindTicketsRequest, ReadListRequest, UseCodeRequest,
    convert_all, required,
};

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

#[derive(Clone, Copy)]
pub struct ListEdit {
    pub sale_id: SaleId,
    pub list: ListKind,
    /// For codes. May be `None` if the sale has one variant.
    pub variant_id: Option<VariantId>,
    /// Otherwise the values are added.
    pub remove: bool,
}

pub struct ListCounts {
    pub changed: i64,
    /// Of the list, afterwards.
    pub size: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CodeAction {
    Look,
    Redeem,
    Undo,
}

pub struct CodeUse {
    pub code: String,
    /// With it, a code of another sale is not found.
    pub sale_id: Option<SaleId>,
    pub action: CodeAction,
    /// A redemption with the same one is the same redemption, sent again.
    pub reference: Option<String>,
}

impl OrderClient {
    /// All or nothing, and safe to repeat.
    pub async fn change_list(
        &self,
        operator: String,
        edit: ListEdit,
        values: Vec<String>,
        dry_run: bool,
    ) -> Result<ListCounts> {
        let request = ChangeListRequest {
            operator,
            sale_id: edit.sale_id.0,
            list: seckill_proto::ListKind::from(edit.list).into(),
            values,
            remove: edit.remove,
            variant_id: edit.variant_id.map(Into::into),
        };
        let mut lists = self.for_scans().lists();
        let counts = if dry_run {
            lists.preview_list_change(request).await
        } else {
            lists.change_list(request).await
        }?
        .into_inner();
        Ok(ListCounts { changed: counts.changed, size: counts.size })
    }

    /// The values after `after` in the order of their bytes, and the size of the whole list.
    pub async fn read_list(
        &self,
        sale_id: SaleId,
        list: ListKind,
        after: String,
        limit: usize,
    ) -> Result<(Vec<String>, i64)> {
        let list = seckill_proto::ListKind::from(list).into();
        let request = ReadListRequest { sale_id: sale_id.0, list, limit: limit as i64, after };
        let page = self.for_scans().lists().read_list(request).await?.into_inner();
        Ok((page.values, page.size))
    }

    /// One for each code, in order.
    pub async fn are_access_codes(
        &self,
        SaleId(sale_id): SaleId,
        codes: Vec<String>,
    ) -> std::result::Result<Vec<bool>, Unavailable> {
        let found = self
            .doors()
            .find_access_codes(AccessCodes { sale_id, codes: codes.clone() })
            .await?
            .into_inner()
            .codes;
        Ok(codes.iter().map(|code| found.contains(code)).collect())
    }

    pub async fn find_tickets(&self, SaleId(sale_id): SaleId, name: String) -> Result<Vec<Order>> {
        let found =
            self.for_scans().doors().find_tickets(FindTicketsRequest { sale_id, name }).await?;
        Ok(convert_all(found.into_inner().orders)?)
    }

    pub async fn use_code(&self, operator: String, code_use: CodeUse) -> Result<(Code, Order)> {
        let CodeUse { code, sale_id, action, reference } = code_use;
        let redeem = action == CodeAction::Redeem;
        let sale_id = sale_id.map(Into::into);
        let request = UseCodeRequest { operator, code, sale_id, redeem, reference };
        let found = match action {
            CodeAction::Undo => self.doors().undo_redemption(request).await?.into_inner(),
            _ => self.lists().use_code(request).await?.into_inner(),
        };
        Ok((required("code", found.code)?, required("order", found.order)?))
    }
}
