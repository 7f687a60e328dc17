//! A sale's uploaded lists, and its codes.

use seckill_domain::{Code, ListKind, Order, SaleId, VariantId};
use seckill_proto::{ChangeListRequest, ReadListRequest, UseCodeRequest, required};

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

pub struct CodeUse {
    pub code: String,
    /// With it, a code of another sale is not found.
    pub sale_id: Option<SaleId>,
    /// Otherwise the code is only looked at.
    pub redeem: bool,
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
    ) -> Result<ListCounts> {
        let request = ChangeListRequest {
            operator,
            sale_id: edit.sale_id.0,
            list: seckill_proto::ListKind::from(edit.list).into(),
            values,
            remove: edit.remove,
            variant_id: edit.variant_id.map(Into::into),
        };
        let counts = self.for_scans().lists().change_list(request).await?.into_inner();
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

    pub async fn use_code(&self, operator: String, code_use: CodeUse) -> Result<(Code, Order)> {
        let CodeUse { code, sale_id, redeem, reference } = code_use;
        let sale_id = sale_id.map(Into::into);
        let request = UseCodeRequest { operator, code, sale_id, redeem, reference };
        let found = self.lists().use_code(request).await?.into_inner();
        Ok((required("code", found.code)?, required("order", found.order)?))
    }
}
