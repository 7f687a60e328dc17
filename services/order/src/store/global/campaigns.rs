//! Groups of sales.

use seckill_domain::{Campaign, CampaignId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

const SELECT: &str = "SELECT id, name, description FROM campaigns ";

pub async fn save(transaction: &mut Connection, campaign: &Campaign) -> Result<()> {
    let row =
        [campaign.id.0.into(), campaign.name.as_str().into(), campaign.description.as_str().into()];
    transaction.insert("REPLACE INTO campaigns (id, name, description)", vec![row]).await
}

pub async fn find(connection: &mut Connection, id: CampaignId) -> Result<Option<Campaign>> {
    Ok(connection.fetch_as(sql(SELECT).push("WHERE id = ?").bind(id.0), read).await?.pop())
}

/// By name.
pub async fn page(
    connection: &mut Connection,
    after_id: Option<i64>,
    limit: i64,
) -> Result<Vec<Campaign>> {
    let query = sql(SELECT)
        .push_if("WHERE (name, id) > (SELECT name, id FROM campaigns WHERE id = ?)", after_id);
    connection.fetch_as(query.push(" ORDER BY name, id LIMIT ?").bind(limit), read).await
}

fn read(row: &Row) -> Result<Campaign> {
    Ok(Campaign {
        id: CampaignId(row.get("id")?),
        name: row.get("name")?,
        description: row.get("description")?,
    })
}
