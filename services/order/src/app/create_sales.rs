//! New sales: all of them, or none.

use seckill_domain::{
    ItemId, NewSale, Raffle, Refusal, Sale, SaleId, SaleItem, VariantId,
    limits::MAX_PAGE,
    require::{require, require_in},
    validation,
};
use seckill_platform::{
    database::{Connection, Database, DatabaseError},
    secret,
};

use super::{campaigns, create_item, new_id::new_id};
use crate::{
    error::{Error, Result},
    ledger::LockedSale,
    raffle::recipe,
    store::{
        across,
        global::{items, operator_log},
        sale::{raffles, sales},
    },
};

/// A dry run gives the sales as they would be, and keeps nothing.
pub async fn create(
    database: &Database,
    operator: &str,
    new: &[NewSale],
    dry_run: bool,
) -> Result<Vec<Sale>> {
    require_in("sales", new.len() as i64, 1..=MAX_PAGE as i64)?;
    let insert = || insert_all(database, operator, new, dry_run);
    match insert().await {
        // The same reference was being taken at the same moment, and can be seen now.
        Err(Error::Database(DatabaseError::Duplicate)) => insert().await,
        result => result,
    }
}

/// Nobody follows a sale that does not exist yet, so its first log record is not announced.
async fn insert_all(
    database: &Database,
    operator: &str,
    new: &[NewSale],
    dry_run: bool,
) -> Result<Vec<Sale>> {
    let (mut transaction, mut sales) = (database.transaction().await?, Vec::new());
    // Sales that start together are listed by id, and so keep the order that they were given in.
    let mut ids: Vec<_> = new.iter().map(|_| SaleId(new_id())).collect();
    ids.sort();
    for (index, (new, id)) in new.iter().zip(ids).enumerate() {
        let inserted = insert_one(transaction, operator, id, new.clone()).await;
        let sale;
        (transaction, sale) =
            inserted.map_err(|error| error.within(&format!("sales[{index}].")))?;
        sales.push(sale);
    }
    if !dry_run {
        transaction.commit().await?;
    }
    Ok(sales)
}

async fn insert_one(
    mut transaction: Connection,
    operator: &str,
    sale_id: SaleId,
    mut new: NewSale,
) -> Result<(Connection, Sale)> {
    new.terms.currency.make_ascii_uppercase();
    new.terms.rules = validation::tidy_rules(new.terms.rules);
    if let SaleItem::Existing(id) = new.item {
        new.variants
            .iter_mut()
            .for_each(|variant| _ = variant.item_id.take_if(|item_id| *item_id == id));
    }
    validation::check_terms(&new.terms)?;
    validation::check_rehearsal(&new)?;
    validation::check_variants(&new.variants)?;
    validation::check_new_rules(&new.terms, &new.variants)?;
    if let Some(reference) = &new.terms.reference
        && let Some(earlier) = across::sales::by_reference(&mut transaction, reference).await?
    {
        validation::check_retry(&new, &earlier)?;
        return Ok((transaction, earlier));
    }

    campaigns::require_room(&mut transaction, new.terms.campaign_id).await?;
    for (index, variant) in new.variants.iter().enumerate() {
        let found = require_item(&mut transaction, variant.item_id).await;
        found.map_err(|error| error.within(&format!("variants[{index}].")))?;
    }
    let item_id = find_or_create_item(&mut transaction, operator, new.item).await?;
    new.variants.iter_mut().for_each(|variant| variant.id = VariantId(new_id()));

    sales::insert(&mut transaction, sale_id, item_id, &new.terms, &new.variants).await?;
    if new.terms.rules.is_raffle() {
        let seed = secret::generate();
        let beacon = new.terms.rules.draws_from_beacon.then(Default::default);
        let raffle =
            Raffle { seed_hash: recipe::seed_hash(&seed), seed, beacon, ..Raffle::default() };
        raffles::save(&mut transaction, sale_id, &raffle).await?;
    }
    let action = operator_log::action(operator, "sale.create", Some(sale_id), "");
    operator_log::add(&mut transaction, vec![action]).await?;

    let mut locked = LockedSale::lock(transaction, sale_id).await?;
    for variant in &new.variants {
        locked.set_stock(variant.id, variant.stock)?;
    }
    let (mut transaction, _) = locked.write().await?;
    let sale = sales::find(&mut transaction, sale_id).await?.ok_or(Refusal::not_found("sale"))?;
    Ok((transaction, sale))
}

async fn find_or_create_item(
    transaction: &mut Connection,
    operator: &str,
    item: SaleItem,
) -> Result<ItemId> {
    match item {
        SaleItem::Existing(id) => require_item(transaction, Some(id)).await.map(|()| id),
        SaleItem::New(item) => {
            let created = create_item::create_in(transaction, operator, item).await;
            Ok(created.map_err(|error| error.within("item."))?.id)
        }
    }
}

pub(super) async fn require_item(transaction: &mut Connection, id: Option<ItemId>) -> Result<()> {
    let Some(id) = id else { return Ok(()) };
    let exists = items::find(transaction, id).await?.is_some();
    Ok(require(exists, || "item_id: there is no such item".into())?)
}
