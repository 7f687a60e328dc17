//! Mailboxes and invitations that a buyer has taken, and the shop's block list.

use seckill_domain::{
    ListKind, SaleId,
    limits::{MAX_BUYER_ID_BYTES, MAX_LIST_CHANGE},
    mailbox::Claim,
    require::{require, require_each_within, require_in, require_page_of_ids},
};
use seckill_platform::{clock, database::Database};
use seckill_proto::ShopBlocks;

use super::change_list::{ChangedList, ListEdit};
use crate::{
    error::Result,
    store::{
        global::{operator_log, shop_blocks},
        sale::{list_members, mailboxes},
    },
};

/// Each gateway has the list in memory, and gets it in one message.
const MAX_SHOP_BLOCKS: i64 = 200_000;

pub async fn mailboxes(database: &Database, sale_id: SaleId, after: &[u8]) -> Result<Vec<Claim>> {
    Ok(mailboxes::page(&mut database.read().await?, sale_id, after).await?)
}

/// Gives each with the buyer who has it now.
pub async fn claim(
    database: &Database,
    sale_id: SaleId,
    mut claims: Vec<Claim>,
) -> Result<Vec<Claim>> {
    require_page_of_ids(&claims)?;
    let mut transaction = database.transaction().await?;
    let holders = mailboxes::claim(&mut transaction, sale_id, &claims).await?;
    transaction.commit().await?;
    claims
        .iter_mut()
        .for_each(|it| it.holder = holders.get(&it.mailbox).copied().unwrap_or_default());
    Ok(claims)
}

pub async fn shop_blocks(database: &Database, known_version: i64) -> Result<ShopBlocks> {
    // The version first: a list that is newer than it is only read once more.
    let mut connection = database.read().await?;
    let (version, mut keys) = (shop_blocks::version(&mut connection).await?, Vec::new());
    if version != known_version {
        keys = list_members::blocked_mailboxes(&mut connection, SaleId::WHOLE_SHOP).await?.concat();
    }
    Ok(ShopBlocks { version, keys })
}

/// All or nothing, and safe to repeat.
pub async fn change_shop_blocks(
    database: &Database,
    operator: &str,
    edit: ListEdit,
) -> Result<ChangedList> {
    let (ListEdit { list, values, remove, .. }, shop) = (edit, SaleId::WHOLE_SHOP);
    require(list == ListKind::Blocked, || "list: the shop has only a block list".into())?;
    require_in("values", values.len() as i64, 1..=MAX_LIST_CHANGE as i64)?;
    require_each_within("values", &values, MAX_BUYER_ID_BYTES)?;
    let mut transaction = database.transaction().await?;
    shop_blocks::raise_version(&mut transaction, clock::now_ms()).await?;
    let before = list_members::size(&mut transaction, shop, list).await?;
    if remove {
        list_members::remove(&mut transaction, shop, list, &values).await?;
    } else {
        list_members::add(&mut transaction, shop, list, &values).await?;
    }
    let size = list_members::size(&mut transaction, shop, list).await?;
    require(size <= MAX_SHOP_BLOCKS, || {
        format!(
            "values: the shop's block list would have {size}, and holds at most {MAX_SHOP_BLOCKS}"
        )
    })?;
    let changed = (size - before).abs();
    let detail = format!("blocked: {changed} {}", if remove { "removed" } else { "added" });
    operator_log::add(
        &mut transaction,
        vec![operator_log::action(operator, "shop.list", None, &detail)],
    )
    .await?;
    transaction.commit().await?;
    Ok(ChangedList { changed, size })
}

/// Until it has come to a block, that holds only for its own spelling. Says whether more may be left.
pub async fn give_old_blocks_mailboxes(database: &Database) -> Result<bool> {
    let page = list_members::without_mailbox(&mut database.read().await?).await?;
    if page.is_empty() {
        return Ok(false);
    }
    let mut transaction = database.transaction().await?;
    for (sale_id, who) in page {
        list_members::set_mailbox(&mut transaction, sale_id, who).await?;
    }
    transaction.commit().await?;
    Ok(true)
}
