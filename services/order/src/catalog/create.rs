//! New items and sales.

use seckill_platform::database::{Connection, DatabaseError};
use seckill_proto::{
    CreateItemRequest, CreateSalesRequest, Item, MAX_PAGE, NewSale, Rules, Sale, SaleList,
    new_sale::Of,
};

use super::{rules, sale_rules, store};
use crate::{
    error::{Error, Result},
    ledger::{Ledger, LockedSale},
    operators, raffle,
    require::{require, require_in},
};

/// Random, so that an unlisted sale cannot be guessed, and always 18 digits long.
pub fn new_id() -> i64 {
    rand::random_range(10_i64.pow(17)..10_i64.pow(18))
}

pub async fn item(ledger: &Ledger, request: CreateItemRequest) -> Result<Item> {
    let mut transaction = ledger.database.transaction().await?;
    let item =
        insert_item(&mut transaction, request.item.unwrap_or_default(), &request.operator).await?;
    transaction.commit().await?;
    Ok(item)
}

async fn insert_item(transaction: &mut Connection, item: Item, operator: &str) -> Result<Item> {
    let item = Item { id: new_id(), ..item };
    rules::check_item(&item)?;
    store::insert_item(transaction, &item).await?;
    let action = operators::action(operator, "item.create", None, &format!("item {}", item.id));
    operators::log(transaction, vec![action]).await?;
    Ok(item)
}

pub async fn sales(ledger: &Ledger, request: CreateSalesRequest) -> Result<SaleList> {
    require_in("sales", request.sales.len() as i64, 1..=MAX_PAGE as i64)?;
    match insert_sales(ledger, &request).await {
        // The same reference was being taken at the same moment, and can be seen now.
        Err(Error::Database(DatabaseError::Duplicate)) => insert_sales(ledger, &request).await,
        result => result,
    }
}

/// Nobody follows a sale that does not exist yet, so its first log record is not announced.
async fn insert_sales(ledger: &Ledger, request: &CreateSalesRequest) -> Result<SaleList> {
    let (mut transaction, mut sales) = (ledger.database.transaction().await?, Vec::new());
    for (index, new) in request.sales.iter().enumerate() {
        let inserted = insert_sale(transaction, new.clone(), &request.operator).await;
        let sale;
        (transaction, sale) =
            inserted.map_err(|error| error.within(&format!("sales[{index}].")))?;
        sales.push(sale);
    }
    if !request.dry_run {
        transaction.commit().await?;
    }
    Ok(SaleList { sales })
}

async fn insert_sale(
    mut transaction: Connection,
    mut new: NewSale,
    operator: &str,
) -> Result<(Connection, Sale)> {
    let mut terms = new.terms.take().unwrap_or_default();
    terms.currency.make_ascii_uppercase();
    terms.rules = terms.rules.and_then(sale_rules::tidy);
    new.terms = Some(terms.clone());
    rules::check_terms(&terms)?;
    rules::check_variants(&new.variants)?;
    sale_rules::check_new(&terms, &new.variants)?;
    if let Some(reference) = &terms.reference
        && let Some(earlier) = store::sale_by_reference(&mut transaction, reference).await?
    {
        rules::check_retry(&new, &earlier)?;
        return Ok((transaction, earlier));
    }

    let item_id = match new.of.ok_or_else(|| Error::Invalid("item_id: give it, or item".into()))? {
        Of::ItemId(id) => {
            require(store::item(&mut transaction, id).await?.is_some(), || {
                "item_id: there is no such item".into()
            })?;
            id
        }
        Of::Item(item) => {
            insert_item(&mut transaction, item, operator)
                .await
                .map_err(|error| error.within("item."))?
                .id
        }
    };
    new.variants.iter_mut().for_each(|variant| variant.id = new_id());
    let sale_id = new_id();
    store::insert_sale(&mut transaction, sale_id, item_id, &terms, &new.variants).await?;
    if terms.rules.as_ref().is_some_and(Rules::is_raffle) {
        raffle::store::save(&mut transaction, sale_id, &raffle::new()).await?;
    }
    operators::log(
        &mut transaction,
        vec![operators::action(operator, "sale.create", Some(sale_id), "")],
    )
    .await?;

    let mut locked = LockedSale::lock(transaction, sale_id).await?;
    for variant in &new.variants {
        locked.set_stock(variant.id, variant.stock)?;
    }
    let (mut transaction, _) = locked.write().await?;
    let sale = store::sale(&mut transaction, sale_id).await?;
    Ok((transaction, sale))
}
