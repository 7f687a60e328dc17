//! What shows a buyer that a mail is from the shop.

use std::{sync::Arc, time::Duration};

use seckill_domain::{ProfileField, ShopProfile};
use seckill_text::colour::Colour;
use tokio::{sync::Mutex, time::Instant};

use crate::upstream::Upstream;

pub(super) const PAPER: Colour = Colour::new(0xffffff);
const READ_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Letterhead {
    pub shop_name: Option<String>,
    /// Like an item's picture, it may be a path at the gateway.
    pub logo_url: Option<String>,
    pub accent: Colour,
    /// The seller's own words, and then the imprint.
    pub footer: Vec<String>,
}

impl From<ShopProfile> for Letterhead {
    fn from(profile: ShopProfile) -> Self {
        let own_words = profile.get(ProfileField::MailFooter).into_iter().flat_map(str::lines);
        Self {
            shop_name: profile.get(ProfileField::Name).map(Into::into),
            logo_url: profile.get(ProfileField::LogoUrl).map(Into::into),
            accent: Colour::of(&profile),
            footer: own_words.chain(profile.imprint()).map(Into::into).collect(),
        }
    }
}

/// The settings, laid over what operators have saved.
pub struct LetterheadSource {
    settings: ShopProfile,
    upstream: Upstream,
    last: Mutex<Option<(Instant, Arc<Letterhead>)>>,
}

impl LetterheadSource {
    pub fn new(settings: ShopProfile, upstream: Upstream) -> Self {
        Self { settings, upstream, last: Mutex::default() }
    }

    /// While the order service is away, the last one that was read will do.
    pub async fn current(&self) -> anyhow::Result<Arc<Letterhead>> {
        let mut last = self.last.lock().await;
        let letterhead = match &*last {
            Some((read_at, letterhead)) if read_at.elapsed() < READ_EVERY => {
                return Ok(letterhead.clone());
            }
            earlier => match self.upstream.profile().await {
                Ok(saved) => Arc::new(self.settings.over(saved).into()),
                Err(error) => earlier.clone().ok_or(error)?.1,
            },
        };
        Ok(last.insert((Instant::now(), letterhead)).1.clone())
    }
}
