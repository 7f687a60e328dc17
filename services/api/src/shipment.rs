//! How an order was sent.

use seckill_domain::{Change, Shipment};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// With a tracking number, the buyer is told. Sending it again with another corrects it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Fulfilment {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carrier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracking_number: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracking_url: Option<String>,
}

impl From<Fulfilment> for Change {
    fn from(Fulfilment { carrier, tracking_number, tracking_url }: Fulfilment) -> Self {
        let [carrier, number, url] = [carrier, tracking_number, tracking_url]
            .map(|text| text.unwrap_or_default().trim().to_owned());
        let shipment = Shipment {
            carrier,
            tracking_number: number,
            tracking_url: Some(url).filter(|url| !url.is_empty()),
        };
        if shipment == Shipment::default() { Self::Fulfil } else { Self::Ship(Box::new(shipment)) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Shipment)]
pub struct ShipmentView {
    pub carrier: String,
    pub tracking_number: String,
    pub tracking_url: Option<String>,
}

impl From<Shipment> for ShipmentView {
    fn from(Shipment { carrier, tracking_number, tracking_url }: Shipment) -> Self {
        Self { carrier, tracking_number, tracking_url }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ShipmentsRead {
    /// Orders that have got a tracking number, or a new one.
    pub changed: usize,
    /// Those that had it already.
    pub unchanged: usize,
    /// Rows without a tracking number.
    pub skipped: usize,
    #[serde(default)]
    pub understood: crate::UnderstoodView,
}
