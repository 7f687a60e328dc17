//! What operators upload to a sale: who is invited, who is blocked, and its codes.

mod members;
mod standing;

pub use members::{Members, member_key};
use seckill_platform::database::{Connection, Database, Sql, sql};
use seckill_proto::{
    ChangeListRequest, CodeUse, GetStandingsRequest, ListChange, ListKind, ListPage,
    MAX_LIST_CHANGE, Named, ReadListRequest, Standings, UseCodeRequest, lists_server::Lists,
};
use tonic::Request;

use crate::{
    codes,
    error::{Reply, Result, reply},
    ledger::Ledger,
    operators,
    require::{require, require_in, require_page_limit},
};

pub struct ListsService {
    pub ledger: Ledger,
    pub for_buyers: Database,
}

/// Appends the list's rows, as a table whose one column is `text`.
fn rows_of(select: &'static str, sale_id: i64, list: ListKind) -> Sql {
    match list {
        ListKind::Codes => sql(select)
            .push(" FROM (SELECT code AS text FROM codes WHERE sale_id = ? AND order_id IS NULL) l")
            .bind(sale_id),
        _ => sql(select)
            .push(" FROM (SELECT who AS text FROM list_members WHERE sale_id = ? AND list = ?) l")
            .bind(sale_id)
            .bind(list.name()),
    }
}

async fn size(connection: &mut Connection, sale_id: i64, list: ListKind) -> Result<i64> {
    Ok(connection.fetch_one(rows_of("SELECT COUNT(*) AS n", sale_id, list)).await?.get("n")?)
}

impl ListsService {
    async fn change(&self, request: ChangeListRequest) -> Result<ListChange> {
        let (list, sale_id) = (request.list(), request.sale_id);
        require(list != ListKind::Unspecified, || "list: there is no such list".into())?;
        require_in("values", request.values.len() as i64, 1..=MAX_LIST_CHANGE as i64)?;
        let mut sale = self.ledger.lock(sale_id).await?;
        let before = size(&mut sale.transaction, sale_id, list).await?;
        match list {
            ListKind::Codes => codes::change_spare(&mut sale, &request).await?,
            _ => members::change(&mut sale.transaction, &request).await?,
        }
        let after = size(&mut sale.transaction, sale_id, list).await?;
        if list == ListKind::Blocked {
            sale.blocked = after;
        }
        let (changed, verb) =
            ((after - before).abs(), if request.remove { "removed" } else { "added" });
        let detail = format!("{}: {changed} {verb}", list.name());
        let action = operators::action(&request.operator, "sale.list", Some(sale_id), &detail);
        operators::log(&mut sale.transaction, vec![action]).await?;
        self.ledger.finish(sale).await?;
        Ok(ListChange { changed, size: after })
    }

    async fn read(&self, request: ReadListRequest) -> Result<ListPage> {
        require_page_limit(request.limit)?;
        let (list, sale_id) = (request.list(), request.sale_id);
        let mut snapshot = self.ledger.database.snapshot().await?.for_scans();
        let query =
            rows_of("SELECT text", sale_id, list).push(" WHERE text > ? ORDER BY text LIMIT ?");
        let values = snapshot
            .fetch_as(query.bind(request.after).bind(request.limit), |row| row.get("text"))
            .await?;
        Ok(ListPage { values, size: size(&mut snapshot, sale_id, list).await? })
    }
}

#[tonic::async_trait]
impl Lists for ListsService {
    async fn change_list(&self, request: Request<ChangeListRequest>) -> Reply<ListChange> {
        reply(self.change(request.into_inner()).await)
    }

    async fn read_list(&self, request: Request<ReadListRequest>) -> Reply<ListPage> {
        reply(self.read(request.into_inner()).await)
    }

    async fn get_standings(&self, request: Request<GetStandingsRequest>) -> Reply<Standings> {
        reply(standing::find(&self.for_buyers, request.into_inner()).await)
    }

    async fn use_code(&self, request: Request<UseCodeRequest>) -> Reply<CodeUse> {
        reply(codes::present(&self.ledger, request.into_inner()).await)
    }
}
