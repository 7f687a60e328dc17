//! The operators, and the log of what they did.

mod erasure;
mod roster;

use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
};
use seckill_proto::{
    Action, ActionList, ChangeOperatorRequest, EraseBuyerRequest, Erasure, ListActionsRequest,
    ListOperatorsRequest, Operator, OperatorList, RecordActionResponse,
    operators_server::Operators,
};
use tonic::Request;

use crate::{
    error::{Reply, Result, reply},
    ledger::Ledger,
    require::require_page_limit,
};

const MAX_DETAIL_CHARS: usize = 2_000;

pub fn action(operator: &str, name: &str, sale_id: Option<i64>, detail: &str) -> Action {
    Action {
        operator: operator.into(),
        name: name.into(),
        sale_id,
        detail: detail.into(),
        ..Action::default()
    }
}

/// In the transaction of the actions themselves, so that neither is kept without the other.
pub async fn log(transaction: &mut Connection, actions: Vec<Action>) -> Result<()> {
    let now_ms = clock::now_ms();
    let rows = actions.into_iter().map(|action| {
        let detail: String = action.detail.chars().take(MAX_DETAIL_CHARS).collect();
        [
            now_ms.into(),
            action.operator.into(),
            action.name.into(),
            action.sale_id.into(),
            action.order_id.into(),
            detail.into(),
        ]
    });
    let head = "INSERT INTO operator_log (at_ms, operator, action, sale_id, order_id, detail)";
    Ok(transaction.insert(head, rows.collect()).await?)
}

pub struct OperatorsService {
    pub ledger: Ledger,
}

impl OperatorsService {
    async fn record(&self, action: Action) -> Result<RecordActionResponse> {
        let mut transaction = self.ledger.database.transaction().await?;
        log(&mut transaction, vec![action]).await?;
        transaction.commit().await?;
        Ok(RecordActionResponse {})
    }

    async fn list(&self, request: ListActionsRequest) -> Result<ActionList> {
        require_page_limit(request.limit)?;
        let query = sql("SELECT id, at_ms, operator, action, sale_id, order_id, detail
            FROM operator_log WHERE id < ?")
        .bind(request.after_id.unwrap_or(i64::MAX))
        .push_if(" AND sale_id = ?", request.sale_id)
        .push(" ORDER BY id DESC LIMIT ?")
        .bind(request.limit);
        let read = |row: &Row| {
            Ok(Action {
                id: row.get("id")?,
                at_ms: row.get("at_ms")?,
                operator: row.get("operator")?,
                name: row.get("action")?,
                sale_id: row.get("sale_id")?,
                order_id: row.get("order_id")?,
                detail: row.get("detail")?,
            })
        };
        Ok(ActionList { actions: self.ledger.database.read().await?.fetch_as(query, read).await? })
    }
}

#[tonic::async_trait]
impl Operators for OperatorsService {
    async fn list_operators(&self, _: Request<ListOperatorsRequest>) -> Reply<OperatorList> {
        reply(roster::list(&self.ledger.database).await)
    }

    async fn change_operator(&self, request: Request<ChangeOperatorRequest>) -> Reply<Operator> {
        reply(roster::change(&self.ledger.database, request.into_inner()).await)
    }

    async fn record_action(&self, request: Request<Action>) -> Reply<RecordActionResponse> {
        reply(self.record(request.into_inner()).await)
    }

    async fn list_actions(&self, request: Request<ListActionsRequest>) -> Reply<ActionList> {
        reply(self.list(request.into_inner()).await)
    }

    async fn erase_buyer(&self, request: Request<EraseBuyerRequest>) -> Reply<Erasure> {
        reply(erasure::erase(&self.ledger, request.into_inner()).await)
    }
}
