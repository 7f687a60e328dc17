//! Groups of sales.

use seckill_domain::Campaign;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    sale::SaleView,
    scalars::{Id, Time},
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCampaign {
    pub name: String,
    #[serde(default)]
    pub description: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CampaignPatch {
    pub name: Option<String>,
    pub description: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Campaign)]
pub struct CampaignView {
    pub id: Id,
    pub name: String,
    pub description: String,
}

impl From<Campaign> for CampaignView {
    fn from(Campaign { id, name, description }: Campaign) -> Self {
        Self { id: id.into(), name, description }
    }
}

/// The sales that start together.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Round {
    pub starts_at: Time,
    pub sales: Vec<SaleView>,
}

impl Round {
    /// `sales` are in the order of their starts.
    pub fn all_of(sales: Vec<SaleView>) -> Vec<Self> {
        let rounds = sales.chunk_by(|one, next| one.starts_at == next.starts_at);
        rounds
            .filter_map(|sales| {
                Some(Self { starts_at: sales.first()?.starts_at, sales: sales.to_vec() })
            })
            .collect()
    }
}

/// With its public sales, earliest first.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PublicCampaign {
    #[serde(flatten)]
    pub campaign: CampaignView,
    pub rounds: Vec<Round>,
}

/// Sums over a campaign's sales.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct CampaignFigures {
    pub sales: usize,
    pub stock: i64,
    pub remaining: i64,
    pub held: i64,
    pub sold: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CampaignWithSales {
    #[serde(flatten)]
    pub campaign: CampaignView,
    pub figures: CampaignFigures,
    pub rounds: Vec<Round>,
}

impl CampaignWithSales {
    pub fn new(campaign: Campaign, sales: Vec<SaleView>) -> Self {
        let sum = |figure: fn(&SaleView) -> i64| sales.iter().map(figure).sum();
        let figures = CampaignFigures {
            sales: sales.len(),
            stock: sum(|sale| sale.stock),
            remaining: sum(|sale| sale.remaining),
            held: sum(|sale| sale.held),
            sold: sum(|sale| sale.sold.unwrap_or(0)),
        };
        Self { campaign: campaign.into(), figures, rounds: Round::all_of(sales) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The new start of the first sale that has not begun. The later ones keep their distance to it.
    pub starts_at: Time,
}
