//! Looking at a code that somebody presents, and redeeming it once.

use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
};
use seckill_proto::{Action, CodeUse, Named, Order, UseCodeRequest};

use super::as_generated;
use crate::{
    error::{Error, Result},
    ledger::Ledger,
    operators, orders,
    require::require_filled_line,
};

const MAX_REFERENCE_CHARS: usize = 200;

struct Issued {
    code: String,
    sale_id: i64,
    order_id: i64,
    redemption: Option<String>,
}

pub async fn present(ledger: &Ledger, request: UseCodeRequest) -> Result<CodeUse> {
    let mut connection = ledger.database.read().await?;
    let issued = find(&mut connection, &request).await?;
    if !request.redeem {
        return with_order(&mut connection, &issued).await;
    }
    drop(connection);
    if let Some(reference) = &request.reference {
        require_filled_line("reference", reference, MAX_REFERENCE_CHARS)?;
    }

    // Under the lock, so that neither a refund nor another redemption comes between.
    let mut sale = ledger.lock(issued.sale_id).await?;
    let issued = find(&mut sale.transaction, &request).await?;
    let found = with_order(&mut sale.transaction, &issued).await?;
    if let Some(at_ms) = found.code.as_ref().and_then(|code| code.redeemed_at_ms) {
        if request.reference.is_some() && request.reference == issued.redemption {
            return Ok(found);
        }
        let detail = format!("code: it was redeemed at {}", clock::to_rfc3339(at_ms));
        return Err(Error::conflict("already_redeemed", detail));
    }
    if let Some(status) = found.order.as_ref().map(Order::status).filter(|status| !status.is_live())
    {
        return Err(Error::conflict(
            "wrong_status",
            format!("code: its order is {}", status.name()),
        ));
    }
    let update = sql("UPDATE codes SET redeemed_at_ms = ?, redemption = ? WHERE code = ?");
    sale.transaction
        .execute(update.bind(sale.now_ms).bind(request.reference).bind(&*issued.code))
        .await?;
    let action = operators::action(&request.operator, "code.redeem", Some(sale.id), "");
    operators::log(
        &mut sale.transaction,
        vec![Action { order_id: Some(issued.order_id), ..action }],
    )
    .await?;
    let redeemed = with_order(&mut sale.transaction, &issued).await?;
    ledger.finish(sale).await?;
    Ok(redeemed)
}

async fn find(connection: &mut Connection, request: &UseCodeRequest) -> Result<Issued> {
    let typed = request.code.trim();
    let query = sql("SELECT code, sale_id, order_id, redemption FROM codes WHERE code IN (?, ?)");
    let read = |row: &Row| {
        let Some(order_id) = row.get("order_id")? else { return Ok(None) };
        Ok(Some(Issued {
            code: row.get("code")?,
            sale_id: row.get("sale_id")?,
            order_id,
            redemption: row.get("redemption")?,
        }))
    };
    let found = connection.fetch_as(query.bind(typed).bind(as_generated(typed)), read).await?;
    let found = found
        .into_iter()
        .flatten()
        .filter(|issued| request.sale_id.is_none_or(|id| id == issued.sale_id));
    found.max_by_key(|issued| issued.code == typed).ok_or(Error::NotFound("code"))
}

async fn with_order(connection: &mut Connection, issued: &Issued) -> Result<CodeUse> {
    let order = orders::with_payments(connection, issued.sale_id, issued.order_id).await?;
    let code = order.codes.iter().find(|code| code.text == issued.code).cloned();
    Ok(CodeUse { code, order: Some(order) })
}
