use crate::{
    ids::{CampaignId, ItemId, SaleId, VariantId},
    names::named_enum,
    refusal::Refusal,
    rules::{Raffle, Rules},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    pub id: ItemId,
    pub name: String,
    pub description: String,
    pub image_url: Option<String>,
    /// Further photos.
    pub photos: Vec<String>,
}

named_enum!(#[derive(Default)] Visibility {
    #[default]
    Public => "public",
    /// Found by its id only.
    Unlisted => "unlisted",
    /// Seen by operators only.
    Draft => "draft",
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub id: VariantId,
    pub name: String,
    pub sku: Option<String>,
    pub price: i64,
    pub list_price: Option<i64>,
    pub stock: i64,
    /// Units in no live order.
    pub available: i64,
    /// Units in unpaid orders.
    pub held: i64,
    /// In a drop of several products. By default it is of the sale's item.
    pub item_id: Option<ItemId>,
    /// When its last unit was first taken. Adding stock clears it.
    pub sold_out_at_ms: Option<i64>,
}

/// What the operator decides about a sale as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub currency: String,
    pub starts_at_ms: i64,
    pub ends_at_ms: i64,
    pub max_quantity: i64,
    pub pay_within_secs: i64,
    pub visibility: Visibility,
    pub time_zone: String,
    pub send_mail: bool,
    pub reference: Option<String>,
    pub rules: Rules,
    pub rehearsal: Option<Rehearsal>,
    pub campaign_id: Option<CampaignId>,
}

impl Terms {
    pub fn end(&mut self, now_ms: i64) {
        self.ends_at_ms = self.ends_at_ms.min(now_ms);
        self.starts_at_ms = self.starts_at_ms.min(self.ends_at_ms - 1);
        self.rules.presale.take_if(|presale| presale.starts_at_ms >= self.starts_at_ms);
    }

    /// When the first buyers can buy.
    pub fn opens_at_ms(&self) -> i64 {
        self.rules
            .presale
            .map_or(self.starts_at_ms, |presale| presale.starts_at_ms.min(self.starts_at_ms))
    }
}

/// Marks a sale that is only a test, and says where its messages go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rehearsal {
    /// The `host:port` of a stand-in for the shop's webhook receiver.
    pub webhook_receiver: Option<String>,
    /// The `host:port` of a stand-in for the mail server.
    pub mail_receiver: Option<String>,
    /// Without this or a stand-in, it sends no webhooks.
    pub real_webhooks: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sale {
    pub id: SaleId,
    /// Rises with every change to the sale, its item or its stock.
    pub version: i64,
    /// The number of the last record in the sale's log.
    pub log_head: i64,
    pub item: Item,
    pub terms: Terms,
    pub variants: Vec<Variant>,
    pub paused: bool,
    /// Until then, gateways keep it in memory.
    pub current_until_ms: i64,
    /// When its last unit was first taken. Adding stock clears it.
    pub sold_out_at_ms: Option<i64>,
    /// Entries that wait for the draw, or on the waiting list.
    pub open_entries: i64,
    /// How long the block list is.
    pub blocked: i64,
    /// Of a red packet: the shares of the live orders.
    pub claimed: i64,
    pub raffle: Option<Raffle>,
    /// The other items that its variants name.
    pub items: Vec<Item>,
}

impl Sale {
    /// Its item's, or else that of its first product that has one.
    pub fn picture(&self) -> Option<&str> {
        [&self.item].into_iter().chain(&self.items).find_map(|item| item.image_url.as_deref())
    }

    pub fn item_of(&self, variant: &Variant) -> &Item {
        self.items.iter().find(|item| Some(item.id) == variant.item_id).unwrap_or(&self.item)
    }

    pub fn variant(&self, id: VariantId) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.id == id)
    }

    /// The variant that a request names. It need not name one if the sale has only one.
    pub fn chosen_variant(&self, id: Option<VariantId>) -> Result<&Variant, Refusal> {
        match (id, self.variants.as_slice()) {
            (None, [only]) => Ok(only),
            (None, _) => {
                Err(Refusal::invalid("variant_id: this sale has several variants; name one"))
            }
            (Some(id), _) => self
                .variant(id)
                .ok_or_else(|| Refusal::invalid("variant_id: this sale has no such variant")),
        }
    }

    pub fn serves_waiting_list(&self, now_ms: i64) -> bool {
        let Terms { ends_at_ms, pay_within_secs, .. } = self.terms;
        self.terms.rules.waiting_list
            && now_ms < waiting_list_end_ms(ends_at_ms, pay_within_secs, self.raffle.as_ref())
    }
}

/// When a sale's waiting list stops being served: a week after its first holds can have lapsed.
pub fn waiting_list_end_ms(ends_at_ms: i64, pay_within_secs: i64, raffle: Option<&Raffle>) -> i64 {
    const WEEK_SECS: i64 = 7 * 24 * 3600;
    let last_order_ms = raffle.map_or(ends_at_ms, |raffle| raffle.drawn_at_ms.unwrap_or(i64::MAX));
    last_order_ms.saturating_add((pay_within_secs + WEEK_SECS) * 1000)
}
