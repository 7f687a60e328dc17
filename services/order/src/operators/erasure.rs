//! Removes what names a buyer. Orders, payments and the holder's hash stay, so the books add up and
//! the buyer still gets one order in a sale. So do block lists, which are the operator's to keep.

use std::collections::{BTreeSet, HashSet};

use seckill_platform::{
    database::{Connection, Row, sql},
    email,
};
use seckill_proto::{Buyer, BuyerKind, EraseBuyerRequest, Erasure, erase_buyer_request::Who};

use crate::{
    accounts,
    error::{Error, Result},
    ledger::{Ledger, LockedSale},
    lists::member_key,
    raffle,
};

pub async fn erase(ledger: &Ledger, request: EraseBuyerRequest) -> Result<Erasure> {
    let who = request.who.ok_or_else(|| Error::Invalid("give buyer or email".into()))?;
    let mut connection = ledger.database.read().await?.for_scans();
    let (account, mut holders) = match &who {
        Who::Buyer(id) => (
            accounts::store::by_id(&mut connection, id).await?,
            vec![Buyer::holder_of(BuyerKind::Shop, id).to_vec()],
        ),
        Who::Email(address) => (
            accounts::store::by_email(&mut connection, address).await?,
            holders_with(&mut connection, address).await?,
        ),
    };
    let (Who::Buyer(given) | Who::Email(given)) = &who;
    let mut names = vec![given.trim().to_owned()];
    names.extend(
        account.iter().flat_map(|stored| [stored.account.id.clone(), stored.account.email.clone()]),
    );
    let account_ids: Vec<String> = account.into_iter().map(|stored| stored.account.id).collect();
    if request.dry_run {
        return Ok(Erasure { orders: 0, account_ids });
    }
    // By its id too, for an order that was still queued when the account was erased.
    let named = if let Who::Buyer(id) = &who { Some(id) } else { None };
    holders.extend(
        account_ids.iter().chain(named).map(|id| Buyer::holder_of(BuyerKind::Account, id).to_vec()),
    );

    let query =
        sql("SELECT sale_id, buyer, email FROM orders WHERE holder IN ").list(holders.clone());
    let query = query
        .push(" UNION SELECT sale_id, buyer, email FROM entries WHERE holder IN ")
        .list(holders.clone());
    let mut sale_ids: BTreeSet<i64> = BTreeSet::new();
    for row in connection.fetch_all(query).await? {
        sale_ids.insert(row.get("sale_id")?);
        names.extend([row.get("buyer")?, row.get::<Option<String>>("email")?.unwrap_or_default()]);
    }
    drop(connection);

    // First, while the orders still tell which names are the buyer's.
    let mut transaction = ledger.database.transaction().await?.for_scans();
    let delete = sql("DELETE FROM list_members WHERE list = 'invited' AND who IN ");
    transaction.execute(delete.list(names.iter().map(|name| member_key(name)))).await?;
    transaction.commit().await?;

    let mut orders = 0;
    for sale_id in sale_ids {
        let mut sale = ledger.lock(sale_id).await?;
        let update =
            sql("UPDATE orders SET buyer = '', email = NULL, locale = NULL, metadata = NULL,
            version = version + 1
            WHERE sale_id = ? AND (buyer <> '' OR metadata IS NOT NULL) AND holder IN ");
        orders += sale
            .transaction
            .execute(update.bind(sale_id).list(holders.clone()))
            .await?
            .cast_signed();
        erase_entries(&mut sale, &holders).await?;
        ledger.finish(sale).await?;
    }

    // Last, so that a request that failed halfway finds the same buyer when it is sent again.
    let mut transaction = ledger.database.transaction().await?;
    transaction.execute(sql("DELETE FROM accounts WHERE id IN ").list(account_ids.clone())).await?;
    let detail = format!("{orders} orders, {} accounts", account_ids.len());
    super::log(
        &mut transaction,
        vec![super::action(&request.operator, "buyer.erase", None, &detail)],
    )
    .await?;
    transaction.commit().await?;
    ledger.database.drop_old_copies().await?;
    Ok(Erasure { orders, account_ids })
}

/// A ticket in a raffle's public list stays, and names nobody.
async fn erase_entries(sale: &mut LockedSale, holders: &[Vec<u8>]) -> Result<()> {
    let (sale_id, is_closed) = (sale.id, raffle::is_closed(sale).await?);
    let theirs = |start| {
        sql(start).push(" sale_id + 0 = ? AND holder IN ").bind(sale_id).list(holders.to_vec())
    };
    let transaction = &mut sale.transaction;
    let mut gone = transaction
        .execute(theirs("UPDATE entries SET state = 'withdrawn' WHERE state = 'waiting' AND"))
        .await?;
    if !is_closed {
        gone +=
            transaction.execute(theirs("DELETE FROM entries WHERE state = 'entered' AND")).await?;
    }
    transaction
        .execute(theirs("UPDATE entries SET buyer = '', email = NULL, locale = NULL WHERE"))
        .await?;
    sale.open_entries -= gone.cast_signed();
    Ok(())
}

async fn holders_with(connection: &mut Connection, address: &str) -> Result<Vec<Vec<u8>>> {
    // SQLite lowers only ASCII, so there every other address is a candidate.
    let query = sql("SELECT holder, email FROM orders
        WHERE LOWER(email) = LOWER(?) OR LENGTH(email) <> OCTET_LENGTH(email)
        UNION ALL SELECT holder, email FROM entries
        WHERE LOWER(email) = LOWER(?) OR LENGTH(email) <> OCTET_LENGTH(email)")
    .bind(address.trim())
    .bind(address.trim());
    let read = |row: &Row| Ok((row.get("holder")?, row.get("email")?));
    let found: Vec<(Vec<u8>, String)> = connection.fetch_as(query, read).await?;
    // MySQL's comparison also ignores accents, and that would be somebody else.
    let exact = found.into_iter().filter(|(_, used)| email::key(used) == email::key(address));
    Ok(exact.map(|(holder, _)| holder).collect::<HashSet<_>>().into_iter().collect())
}
