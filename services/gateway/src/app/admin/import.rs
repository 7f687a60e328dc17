//! Creating and updating many sales at once.

use chrono::Utc;
use seckill_api::{Id, Import, Imported, SaleView};
use seckill_domain::{
    NewSale, Refusal, Sale, SaleChange, SaleSnapshot, limits::MAX_PAGE, require::require_in,
};
use seckill_platform::clock;
use seckill_text::sale_sheet::{Options, SaleSheet};
use serde_json::Value;

use super::{
    import_changes::{self, Update},
    sales,
    upload::{Upload, refusal},
};
use crate::app::{
    error::{Error, Result},
    providers::amounts,
    state::App,
};

const RECENT_MS: i64 = 30 * 24 * 3_600_000;

/// Nothing is saved unless all can be. The new sales come together, and then the changes one by one,
/// so an update that is cut short is finished by sending it again.
pub async fn import(
    app: &App,
    operator: String,
    Import { sales, dry_run, update }: Import,
) -> Result<Imported> {
    require_in("sales", sales.len() as i64, 1..=MAX_PAGE as i64)?;
    let earlier = match update || sales.iter().any(|sale| sale.reference.is_some()) {
        true => recent(app, sales.iter().map(|sale| sale.starts_at.0)).await?,
        false => Vec::new(),
    };
    let (mut to_create, mut updates, mut known) = (Vec::new(), Vec::<(usize, Update)>::new(), 0);
    for (index, given) in sales.iter().enumerate() {
        let mut sort = || {
            let new = NewSale::try_from(given.clone())?;
            amounts::check_sale(app, &new.terms, &new.variants)?;
            let found = import_changes::made_before(&new, &earlier, update)?;
            known += usize::from(found.is_some());
            match found.filter(|_| update) {
                Some(sale) if updates.iter().any(|(_, it)| it.after.id == sale.id) => {
                    return Err(Refusal::invalid("it is the same sale as an earlier one"));
                }
                Some(sale) if sale.terms.ends_at_ms <= clock::now_ms() => {
                    updates.push((index, Update { after: sale.clone(), ..Update::default() }))
                }
                Some(sale) => updates.push((index, Update::between(sale, given, new, index)?)),
                None => to_create.push((index, new)),
            }
            Ok(())
        };
        sort().map_err(|refusal: Refusal| refusal.within(&format!("sales[{index}].")))?;
    }

    let changes = updates.iter().flat_map(|(_, update)| update.changes.clone()).collect();
    let changed = updates.iter().filter(|(_, update)| !update.changes.is_empty()).count();
    let mut outcome = create(app, &operator, to_create, dry_run).await?;
    for (index, update) in updates {
        let is_kept = dry_run || update.changes.is_empty();
        outcome.push((
            index,
            if is_kept { update.after } else { apply(app, &operator, update).await? },
        ));
    }
    outcome.sort_by_key(|(index, _)| *index);
    let view = |(_, sale): (_, Sale)| {
        let snapshot = if dry_run {
            SaleSnapshot::from(sale)
        } else {
            SaleSnapshot::clone(&app.sales.learn(sale).snapshot())
        };
        SaleView::for_operators(&snapshot, 0, clock::now_ms())
    };
    let items = outcome.into_iter().map(view).collect();
    Ok(Imported {
        items,
        new: sales.len() - known,
        changed,
        same: known - changed,
        changes,
        understood: None,
    })
}

/// With those that were ended early, which an import must not put on sale again.
async fn recent(app: &App, starts_ms: impl Iterator<Item = i64>) -> Result<Vec<Sale>> {
    let ends_after_ms = starts_ms.chain([clock::now_ms() - RECENT_MS]).min();
    let (mut all, mut after) = (Vec::new(), None);
    loop {
        let page = app.order_client.list_sales(false, ends_after_ms, after, MAX_PAGE).await?;
        after = page.get(MAX_PAGE - 1).map(|sale| sale.id);
        all.extend(page);
        if after.is_none() {
            return Ok(all);
        }
    }
}

/// Each has its place in the request, which a refusal names.
async fn create(
    app: &App,
    operator: &str,
    new: Vec<(usize, NewSale)>,
    dry_run: bool,
) -> Result<Vec<(usize, Sale)>> {
    let (places, new): (Vec<_>, Vec<_>) = new.into_iter().unzip();
    if new.is_empty() {
        return Ok(Vec::new());
    }
    let created =
        app.order_client.create_sales(operator.into(), new, dry_run).await.map_err(|error| {
            let error = Error::from(error);
            let Error::Refused(refusal) = &error else { return error };
            let text = refusal.to_string();
            let mut moved = places.iter().enumerate().filter(|(sent, place)| sent != *place);
            let renamed = moved.find_map(|(sent, place)| {
                Some(format!("sales[{place}]{}", text.strip_prefix(&format!("sales[{sent}]"))?))
            });
            renamed.map_or(error, |text| Refusal::invalid(text).into())
        })?;
    Ok(places.into_iter().zip(created).collect())
}

async fn apply(
    app: &App,
    operator: &str,
    Update { after, item, edit, stocks, added, .. }: Update,
) -> Result<Sale> {
    if item != Default::default() {
        app.order_client.edit_item(operator.into(), after.item.id, item).await?;
    }
    let edit = (edit != Default::default()).then(|| SaleChange::Edit(Box::new(edit)));
    let stocks =
        stocks.into_iter().map(|(id, stock)| SaleChange::SetStock { variant_id: Some(id), stock });
    for change in edit
        .into_iter()
        .chain(stocks)
        .chain(added.into_iter().map(|it| SaleChange::AddVariant(Box::new(it))))
    {
        app.order_client.change_sale(operator.into(), after.id, change).await?;
    }
    let sale =
        app.order_client.sales(&[after.id]).await?.pop().ok_or(Refusal::not_found("sale"))?;
    sales::take_in(app, sale.clone()).await;
    Ok(sale)
}

/// From a spreadsheet. `options` are those of `seckill sale import`, as names and values.
pub async fn import_file(
    app: &App,
    operator: String,
    upload: Upload,
    options: Vec<(&str, &str)>,
    update: bool,
    campaign_id: Option<Id>,
) -> Result<Imported> {
    let (options, dry_run) =
        (Options::named(options.into_iter()).map_err(refusal)?, upload.dry_run);
    let mut sheet = upload
        .read(move |bytes, file| {
            SaleSheet::read(bytes, &Options { update, file, ..options }, Utc::now())
        })
        .await?;
    campaign_id.iter().for_each(|id| sheet.join_campaign(&id.to_string()));
    let send = |sales: Vec<Value>, dry_run| {
        let (operator, sales) = (operator.clone(), serde_json::from_value(sales.into()));
        async move {
            let sales = sales.map_err(|error| Refusal::invalid(error.to_string()))?;
            import(app, operator, Import { sales, dry_run, update }).await
        }
    };
    let text_of = |error: &Error| match error {
        Error::Refused(refusal) => refusal.to_string(),
        _ => String::new(),
    };
    let imported = sheet.submit(dry_run, send, text_of).await?.map_err(refusal)?;
    Ok(Imported { understood: Some(sheet.understood.into()), ..imported })
}
