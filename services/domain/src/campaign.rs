//! A campaign only groups sales, for pages, figures and changes to all of them.

use crate::{
    ids::CampaignId,
    refusal::Refusal,
    require::{require_at_most, require_filled_line},
    rules::Presale,
    sale::Terms,
    sale_edit::{RulesEdit, SaleEdit},
};

const MAX_NAME_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Campaign {
    pub id: CampaignId,
    pub name: String,
    pub description: String,
}

pub fn check(campaign: &Campaign) -> Result<(), Refusal> {
    require_filled_line("name", &campaign.name, MAX_NAME_CHARS)?;
    require_at_most("description", &campaign.description, MAX_DESCRIPTION_CHARS)
}

/// The edit that moves a sale in time, with its presale. It names the new times, so it is safe to repeat.
pub fn moved(terms: &Terms, by_ms: i64) -> SaleEdit {
    let presale = terms
        .rules
        .presale
        .map(|it| Presale { starts_at_ms: it.starts_at_ms.saturating_add(by_ms) });
    SaleEdit {
        starts_at_ms: Some(terms.starts_at_ms.saturating_add(by_ms)),
        ends_at_ms: Some(terms.ends_at_ms.saturating_add(by_ms)),
        rules: Some(RulesEdit { presale, ..RulesEdit::default() }),
        ..SaleEdit::default()
    }
}
