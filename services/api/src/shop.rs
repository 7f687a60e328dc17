//! The shop as a whole: its profile, and the figures that the console opens on.

use seckill_domain::{ProfileField, ShopProfile};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

macro_rules! profile {
    ($($(#[$doc:meta])* $name:ident => $field:ident,)+) => {
        /// In a change, what is absent stays as it is, and an empty text removes it.
        #[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        #[schema(as = ShopProfile)]
        pub struct ProfileView {
            $($(#[$doc])* pub $name: Option<String>,)+
        }

        impl From<&ShopProfile> for ProfileView {
            fn from(profile: &ShopProfile) -> Self {
                Self { $($name: profile.get(ProfileField::$field).map(Into::into),)+ }
            }
        }

        impl From<ProfileView> for ShopProfile {
            fn from(view: ProfileView) -> Self {
                Self::of([$((ProfileField::$field, view.$name.map(|text| text.trim().into())),)+])
            }
        }
    };
}

profile! {
    name => Name,
    logo_url => LogoUrl,
    /// Such as `#d6331f`.
    accent_color => AccentColor,
    /// The legal name. It and the next two are the imprint.
    seller_name => SellerName,
    seller_address => SellerAddress,
    seller_tax_id => SellerTaxId,
    mail_footer => MailFooter,
    terms_url => TermsUrl,
    privacy_url => PrivacyUrl,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Shop)]
pub struct ShopView {
    #[serde(deserialize_with = "crate::tolerant::known_fields")]
    #[schema(required, value_type = ProfileView)]
    pub profile: Option<ProfileView>,
    /// The fields that a setting gives. They cannot be changed here.
    pub from_settings: Vec<String>,
    /// How buyers pay: `provider`, `shop`, `sandbox` or `by_hand`.
    pub checkout: String,
}

/// Of the real sales that have not ended, or that ended or changed in the last 90 days.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    /// Today, and the last 7 and 30 days.
    pub periods: Vec<Period>,
    /// Paid orders that wait for a parcel.
    pub to_send: Vec<OrdersOfSale>,
    /// Orders for which money is owed back.
    pub refunds_due: i64,
}

/// The orders that were paid in it, less what has been refunded since.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Period {
    pub since: Time,
    pub orders: i64,
    pub units: i64,
    /// By currency, with shipping and tax.
    pub revenue: std::collections::BTreeMap<String, i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct OrdersOfSale {
    pub sale_id: Id,
    pub item: String,
    pub orders: i64,
}
