//! `seckill.v1.Lists`.

use seckill_domain::{SaleId, VariantId};
use seckill_platform::database::Database;
use seckill_proto::{
    ChangeListRequest, CodeUse, GetStandingsRequest, ListChange, ListPage, ReadListRequest,
    Standings, UseCodeRequest, convert_all, into_all, lists_server::Lists,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::{
    app::{
        change_list::{self, ChangedList, ListEdit},
        eligibility_facts, preview_list, read_list,
        redeem_code::{self, Presented},
    },
    ledger::Ledger,
};

pub struct ListsService {
    pub ledger: Ledger,
    pub for_buyers: Database,
}

#[tonic::async_trait]
impl Lists for ListsService {
    async fn change_list(&self, request: Request<ChangeListRequest>) -> Reply<ListChange> {
        let (operator, sale_id, edit) = list_edit(request.into_inner())?;
        let ChangedList { changed, size } =
            change_list::change(&self.ledger, &operator, sale_id, edit).await?;
        reply(ListChange { changed, size })
    }

    async fn preview_list_change(&self, request: Request<ChangeListRequest>) -> Reply<ListChange> {
        let (_, sale_id, edit) = list_edit(request.into_inner())?;
        let ChangedList { changed, size } =
            preview_list::preview(&self.ledger.database, sale_id, edit).await?;
        reply(ListChange { changed, size })
    }

    async fn read_list(&self, request: Request<ReadListRequest>) -> Reply<ListPage> {
        let list = request.get_ref().list().try_into().map_err(invalid)?;
        let ReadListRequest { sale_id, limit, after, .. } = request.into_inner();
        let (values, size) =
            read_list::page(&self.ledger.database, SaleId(sale_id), list, &after, limit).await?;
        reply(ListPage { values, size })
    }

    async fn get_standings(&self, request: Request<GetStandingsRequest>) -> Reply<Standings> {
        let GetStandingsRequest { sale_id, buyers, without_orders } = request.into_inner();
        let buyers = convert_all(buyers).map_err(invalid)?;
        let facts =
            eligibility_facts::find(&self.for_buyers, SaleId(sale_id), &buyers, without_orders)
                .await?;
        reply(Standings { standings: into_all(facts) })
    }

    async fn use_code(&self, request: Request<UseCodeRequest>) -> Reply<CodeUse> {
        let UseCodeRequest { operator, code, sale_id, redeem, reference } = request.into_inner();
        let presented = Presented { typed: &code, sale_id: sale_id.map(SaleId) };
        let found = if redeem {
            redeem_code::redeem(&self.ledger, &operator, presented, reference.as_deref()).await?
        } else {
            redeem_code::look_at(&self.ledger.database, presented).await?
        };
        reply(CodeUse { code: found.code.map(Into::into), order: Some(found.order.into()) })
    }
}

fn list_edit(request: ChangeListRequest) -> Result<(String, SaleId, ListEdit), tonic::Status> {
    let list = request.list().try_into().map_err(invalid)?;
    let ChangeListRequest { operator, sale_id, values, remove, variant_id, .. } = request;
    Ok((
        operator,
        SaleId(sale_id),
        ListEdit { list, values, remove, variant_id: variant_id.map(VariantId) },
    ))
}
