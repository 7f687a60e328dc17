//! `seckill.v1.Operators`.

use seckill_domain::SaleId;
use seckill_proto::{
    Action, ActionList, ChangeOperatorRequest, EraseBuyerRequest, Erasure, ListActionsRequest,
    ListOperatorsRequest, Operator, OperatorList, RecordActionResponse, erase_buyer_request,
    operators_server::Operators, required,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::{
    app::{
        erase_buyer::{self, Erased, Who},
        operator_log, operators,
    },
    ledger::Ledger,
};

pub struct OperatorsService {
    pub ledger: Ledger,
}

#[tonic::async_trait]
impl Operators for OperatorsService {
    async fn list_operators(&self, _: Request<ListOperatorsRequest>) -> Reply<OperatorList> {
        reply(OperatorList { operators: operators::list(&self.ledger.database).await? })
    }

    async fn change_operator(&self, request: Request<ChangeOperatorRequest>) -> Reply<Operator> {
        let ChangeOperatorRequest { operator, name, kind } = request.into_inner();
        let kind = required("kind", kind).map_err(invalid)?;
        reply(operators::change(&self.ledger.database, &operator, name, kind).await?)
    }

    async fn record_action(&self, request: Request<Action>) -> Reply<RecordActionResponse> {
        operator_log::record(&self.ledger.database, request.into_inner()).await?;
        reply(RecordActionResponse {})
    }

    async fn list_actions(&self, request: Request<ListActionsRequest>) -> Reply<ActionList> {
        let ListActionsRequest { sale_id, limit, after_id } = request.into_inner();
        let actions =
            operator_log::page(&self.ledger.database, sale_id.map(SaleId), after_id, limit);
        reply(ActionList { actions: actions.await? })
    }

    async fn erase_buyer(&self, request: Request<EraseBuyerRequest>) -> Reply<Erasure> {
        let EraseBuyerRequest { operator, who, dry_run } = request.into_inner();
        let who = match required("who", who).map_err(invalid)? {
            erase_buyer_request::Who::Buyer(id) => Who::Id(id),
            erase_buyer_request::Who::Email(address) => Who::Email(address),
        };
        let Erased { orders, account_ids } =
            erase_buyer::erase(&self.ledger, &operator, who, dry_run).await?;
        reply(Erasure { orders, account_ids })
    }
}
