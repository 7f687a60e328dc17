//! The demo's shop, which is made up: a drop, a concert and a campaign.

use chrono::{DurationRound, TimeDelta, Utc};
use seckill_platform::api_client::{ApiClient, Method, text};
use serde_json::{Value, json};

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;

macro_rules! pictures {
    ($($name:literal),+) => { &[$(include_bytes!(concat!("samples/", $name, ".webp")).as_slice()),+] };
}

/// Gives the id of a sale that is open, and asks nothing of its buyers.
pub async fn create(api: &ApiClient) -> anyhow::Result<String> {
    name_the_shop(api).await?;
    create_drop(api).await?;
    create_concert(api).await?;
    create_campaign(api).await
}

/// `starts_in` and `lasts` are in seconds.
pub async fn create_sale(
    api: &ApiClient,
    item: Value,
    starts_in: i64,
    lasts: i64,
    mut sale: Value,
) -> anyhow::Result<String> {
    let starts_at = Utc::now() + TimeDelta::seconds(starts_in);
    sale["item"] = item;
    sale["currency"] = json!("USD");
    sale["starts_at"] = sale.get("starts_at").cloned().unwrap_or(json!(starts_at));
    sale["ends_at"] = json!(starts_at + TimeDelta::seconds(lasts));
    Ok(text(&api.post("/admin/sales", &sale).await?, "id")?.to_owned())
}

async fn item(
    api: &ApiClient,
    name: &str,
    description: &str,
    pictures: &[&[u8]],
) -> anyhow::Result<Value> {
    let mut addresses = Vec::new();
    for picture in pictures {
        addresses.push(api.upload_picture(picture.to_vec()).await?);
    }
    let photos = addresses.split_off(1);
    Ok(
        json!({ "name": name, "description": description, "image_url": addresses.pop(), "photos": photos }),
    )
}

/// A shop that has a name already, from a setting or in a kept folder, stays as it is.
async fn name_the_shop(api: &ApiClient) -> anyhow::Result<()> {
    let shop = api.get("/admin/shop").await?;
    if shop["profile"]["name"].is_null() {
        let mut profile = json!({
            "name": "Northlight", "accent_color": "#c2410c",
            "logo_url": api.upload_picture(include_bytes!("samples/logo.webp").to_vec()).await?,
            "seller_name": "Northlight, a made-up shop", "seller_address": "1 Example Street, Exampleton",
        });
        profile
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|name, _| shop["profile"][name].is_null()));
        api.call(Method::PATCH, "/admin/shop", Some(&profile)).await?;
    }
    Ok(())
}

async fn create_drop(api: &ApiClient) -> anyhow::Result<()> {
    const ABOUT: &str = "Three colours, one pair for each customer.\n\n\
        - **Upper:** recycled mesh that dries within the hour\n\
        - **Sole:** 5 mm lugs for wet rock\n\
        - **Fit:** true to size, 265 g in EU 42";
    let shoes: [(&str, &[&[u8]]); 3] = [
        ("Ridge Runner Ember", pictures!("shoe-ember", "shoe-ember-2")),
        ("Ridge Runner Glacier", pictures!("shoe-glacier", "shoe-glacier-2")),
        ("Ridge Runner Moss", pictures!("shoe-moss", "shoe-moss-2")),
    ];
    let mut variants = Vec::new();
    for (name, pictures) in shoes {
        let shoe = api.post("/admin/items", &item(api, name, "", pictures).await?).await?;
        let size = |size| json!({ "item_id": shoe["id"], "name": format!("EU {size}"), "price": 14_900, "stock": 5 });
        variants.extend((39..=46).map(size));
    }
    let terms = json!({
        "variants": variants, "variant_label": "Size", "description_format": "markdown", "waiting_list": true,
        "checkout": { "address": true, "shipping": [{ "countries": ["*"], "price": 590 }] },
    });
    create_sale(api, json!({ "name": "Ridge Runner", "description": ABOUT }), 30, DAY, terms)
        .await
        .map(drop)
}

async fn create_concert(api: &ApiClient) -> anyhow::Result<()> {
    const ABOUT: &str = "The last night of the tour, with the new album played from start to end.\n\n\
        ## Good to know\n- Doors open an hour before the show\n- Each ticket has a name on it";
    let class = |name, price, stock| json!({ "name": name, "price": price, "stock": stock });
    let evening = (Utc::now() + TimeDelta::days(45)).duration_trunc(TimeDelta::days(1))?
        + TimeDelta::hours(20);
    let terms = json!({
        "variants": [class("Standing", 4_500, 1_400), class("Balcony", 6_500, 500), class("Front rows", 9_500, 100)],
        "variant_label": "Ticket", "description_format": "markdown", "max_quantity": 4, "codes": "generated",
        "waiting_room": {}, "waiting_list": true, "event": { "starts_at": evening, "venue": "The Old Shipyard" },
        "checkout": { "questions": [
            { "key": "guest", "label": "Name on the ticket", "kind": "text", "required": true, "per_unit": true },
        ] },
    });
    let poster = item(api, "Night Ferry: Harbour Lights Tour", ABOUT, pictures!("concert")).await?;
    create_sale(api, poster, 0, 7 * DAY, terms).await.map(drop)
}

/// One round that is over, one that is open and one to come. Gives a sale of the open one.
async fn create_campaign(api: &ApiClient) -> anyhow::Result<String> {
    let campaign = json!({ "name": "Northlight Days", "description": "New prices every day, while the stock lasts." });
    let campaign = api.post("/admin/campaigns", &campaign).await?;
    let this_hour = Utc::now().duration_trunc(TimeDelta::hours(1))?;
    let mut last_id = String::new();
    let products: [(_, _, &[&[u8]], _); 7] = [
        (
            "Signed vinyl record",
            "From the first pressing.",
            pictures!("record"),
            (-1, 3_500, 5_000),
        ),
        (
            "Automatic watch",
            "Steel, 38 mm, on a leather strap.",
            pictures!("watch"),
            (1, 18_900, 32_000),
        ),
        (
            "Brass table lamp",
            "An enamel dome and a pull chain.",
            pictures!("lamp"),
            (1, 5_900, 11_900),
        ),
        (
            "Canvas backpack",
            "22 litres, with room for a laptop.",
            pictures!("backpack"),
            (1, 4_900, 9_500),
        ),
        (
            "Over-ear headphones",
            "40 hours on one charge.",
            pictures!("headphones"),
            (0, 9_900, 24_900),
        ),
        (
            "Gooseneck kettle",
            "Holds any temperature for an hour.",
            pictures!("kettle"),
            (0, 4_500, 8_900),
        ),
        (
            "Mechanical keyboard",
            "Aluminium case, brown switches.",
            pictures!("keyboard"),
            (0, 1_999, 12_900),
        ),
    ];
    for (name, description, pictures, (round, price, list_price)) in products {
        let starts_at = this_hour + TimeDelta::days(round);
        let terms = json!({
            "price": price, "list_price": list_price, "stock": 100, "campaign_id": campaign["id"], "starts_at": starts_at,
        });
        let starts_in = (starts_at - Utc::now()).num_seconds();
        last_id = create_sale(
            api,
            item(api, name, description, pictures).await?,
            starts_in,
            DAY - 1,
            terms,
        )
        .await?;
    }
    Ok(last_id)
}
