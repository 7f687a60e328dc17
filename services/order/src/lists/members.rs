//! Invitation and block lists.

use std::collections::{BTreeSet, HashSet};

use seckill_platform::{
    database::{Connection, Row, sql},
    email,
};
use seckill_proto::{Buyer, ChangeListRequest, ListKind, MAX_BUYER_ID_BYTES, MAX_PAGE, Named};

use crate::{error::Result, require::require};

/// Addresses are compared without case, and ids exactly.
pub fn member_key(text: &str) -> String {
    if email::is_valid(text) { email::key(text) } else { text.to_owned() }
}

/// The part of a sale's lists that concerns some buyers.
pub struct Members {
    invited: HashSet<String>,
    blocked: HashSet<String>,
}

fn keys_of(buyer: &Buyer) -> impl Iterator<Item = String> {
    [&buyer.id].into_iter().chain(&buyer.email).map(|text| member_key(text))
}

impl Members {
    pub async fn among(
        connection: &mut Connection,
        sale_id: i64,
        buyers: impl Iterator<Item = &Buyer>,
    ) -> Result<Self> {
        let query = sql("SELECT list, who FROM list_members
            WHERE sale_id = ? AND list IN ('invited', 'blocked') AND who IN ");
        let query = query.bind(sale_id).list(buyers.flat_map(keys_of));
        let read = |row: &Row| Ok((row.parse("list", ListKind::from_name)?, row.get("who")?));
        let mut members = Self { invited: HashSet::new(), blocked: HashSet::new() };
        for (list, who) in connection.fetch_as(query, read).await? {
            let set =
                if list == ListKind::Invited { &mut members.invited } else { &mut members.blocked };
            set.insert(who);
        }
        Ok(members)
    }

    pub fn blocks(&self, buyer: &Buyer) -> bool {
        keys_of(buyer).any(|key| self.blocked.contains(&key))
    }

    pub fn invites(&self, id_or_address: &str) -> bool {
        self.invited.contains(&member_key(id_or_address))
    }
}

pub async fn change(transaction: &mut Connection, request: &ChangeListRequest) -> Result<()> {
    let fits = |text: &String| (1..=MAX_BUYER_ID_BYTES).contains(&text.len());
    require(request.values.iter().all(fits), || {
        format!("values: each must have 1 to {MAX_BUYER_ID_BYTES} bytes")
    })?;
    let keys: BTreeSet<String> = request.values.iter().map(|text| member_key(text)).collect();
    let (keys, sale_id, list) = (Vec::from_iter(keys), request.sale_id, request.list().name());
    if !request.remove {
        let rows = keys.into_iter().map(|who| [sale_id.into(), list.into(), who.into()]);
        return Ok(transaction
            .insert("REPLACE INTO list_members (sale_id, list, who)", rows.collect())
            .await?);
    }
    for page in keys.chunks(MAX_PAGE) {
        let delete = sql("DELETE FROM list_members WHERE sale_id = ? AND list = ? AND who IN ");
        transaction.execute(delete.bind(sale_id).bind(list).list(page.to_vec())).await?;
    }
    Ok(())
}
