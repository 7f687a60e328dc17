//! `seckill.v1.Doors`.

use seckill_platform::database::Database;
use seckill_proto::{
    AccessCodes, CodeUse, FindTicketsRequest, OrderList, UseCodeRequest, doors_server::Doors,
    into_all,
};
use tonic::Request;

use super::reply::{Reply, reply};
use crate::{
    app::{
        find_tickets,
        redeem_code::{self, Presented},
    },
    ledger::Ledger,
};

pub struct DoorsService {
    pub ledger: Ledger,
    pub for_buyers: Database,
    pub for_scans: Database,
}

#[tonic::async_trait]
impl Doors for DoorsService {
    async fn find_access_codes(&self, request: Request<AccessCodes>) -> Reply<AccessCodes> {
        let AccessCodes { sale_id, codes } = request.into_inner();
        reply(AccessCodes {
            sale_id,
            codes: find_tickets::access_codes(&self.for_buyers, sale_id.into(), codes).await?,
        })
    }

    async fn find_tickets(&self, request: Request<FindTicketsRequest>) -> Reply<OrderList> {
        let FindTicketsRequest { sale_id, name } = request.into_inner();
        reply(OrderList {
            orders: into_all(find_tickets::by_name(&self.for_scans, sale_id.into(), &name).await?),
        })
    }

    async fn undo_redemption(&self, request: Request<UseCodeRequest>) -> Reply<CodeUse> {
        let UseCodeRequest { operator, code, sale_id, .. } = request.into_inner();
        let presented = Presented { typed: &code, sale_id: sale_id.map(Into::into) };
        let found = redeem_code::undo(&self.ledger, &operator, presented).await?;
        reply(CodeUse { code: found.code.map(Into::into), order: Some(found.order.into()) })
    }
}
