//! The columns, and the headings that people give them.

use std::{collections::HashMap, sync::LazyLock};

use crate::{
    sheet::headings::key,
    values::{self, cells::narrow},
    zone::Zone,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Reference,
    Name,
    ItemId,
    Description,
    ImageUrl,
    Variant,
    Sku,
    Price,
    ListPrice,
    Currency,
    Stock,
    Starts,
    Ends,
    Duration,
    TimeZone,
    MaxQuantity,
    PayWithin,
    PayWithinSecs,
    Visibility,
    SendMail,
    VariantLabel,
    /// These are read only in shops' exports.
    Handle,
    Status,
    Published,
    InStock,
    Kind,
    Parent,
    ShopId,
    ShortDescription,
    VariantImage,
    OptionName(u8),
    OptionValue(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Own,
    Shopify,
    WooCommerce,
}

/// The first heading of each is the one that messages use.
#[rustfmt::skip]
const HEADINGS: [(Column, &str); 21] = [
    (Column::Name, "name, item, item name, product, product name, title, 名称, 商品, 商品名, 商品名称, 产品, 产品名称, 品名, \
        artikel, produkt, bezeichnung, titel, nombre, producto, artículo, nom, produit, article, désignation"),
    (Column::ItemId, "item id, 商品id"),
    (Column::Description, "description, item description, 描述, 商品描述, 简介, beschreibung, descripción, 説明"),
    (Column::ImageUrl, "image url, image, images, picture, photo, 图片, 图片链接, 图片地址, 商品图片, bild, bilder, imagen, imágenes, 画像"),
    (Column::Variant, "variant, variant name, option, size, 规格, 规格名称, 款式, 尺码, variante, größe, grösse, talla, taille, サイズ"),
    (Column::VariantLabel, "variant label"),
    (Column::Sku, "sku, sku code, 货号, 商品编码, 商家编码, sku编码, artikelnummer, ugs, 品番"),
    (Column::Price, "price, sale price, unit price, flash sale price, flash price, discounted price, discount price, special price, 价格, 秒杀价, 秒杀价格, 活动价, 售价, 单价, \
        preis, angebotspreis, aktionspreis, precio, precio rebajado, prix, prix ttc, prix soldé, prix promo, tarif promo, rabattpreis, verkaufspreis, 促销价, 価格, 販売価格, セール価格"),
    (Column::ListPrice, "list price, regular price, original price, compare at price, msrp, rrp, 原价, 划线价, 市场价, \
        listenpreis, regulärer preis, uvp, precio normal, prix habituel, tarif régulier, 定価, 通常価格"),
    (Column::Currency, "currency, currency code, 币种, 货币, währung, moneda, devise, 通貨"),
    (Column::Stock, "stock, quantity, qty, units, inventory, sale stock, flash sale stock, 活动库存, 库存, 数量, 库存数量, 秒杀库存, \
        bestand, lagerbestand, menge, anzahl, cantidad, existencias, inventario, quantité, 在庫, 在庫数"),
    (Column::Starts, "starts, starts at, start, start at, start time, start date, date, 开始, 开始时间, 开始日期, 开抢时间, \
        beginn, startzeit, startdatum, inicio, fecha de inicio, hora de inicio, début, date de début, heure de début, 開始, 開始日時, 開始日, 開始時刻"),
    (Column::Ends, "ends, ends at, end, end at, end time, end date, 结束, 结束时间, 结束日期, 截止时间, \
        ende, endzeit, enddatum, fin, fecha de fin, hora de fin, date de fin, heure de fin, 終了, 終了日時, 終了日, 終了時刻"),
    (Column::Duration, "duration, for, 时长, 持续时间, dauer, duración, durée, 期間"),
    (Column::TimeZone, "time zone, tz, zone, 时区, zeitzone, zona horaria, fuseau horaire, タイムゾーン"),
    (Column::MaxQuantity, "max quantity, max qty, limit, purchase limit, 限购, 限购数量, 每人限购, höchstmenge, límite, limite, 購入上限"),
    (Column::PayWithin, "pay within, payment window, 支付时限, 付款时限, zahlungsfrist, plazo de pago, délai de paiement, 支払期限"),
    (Column::PayWithinSecs, "pay within secs, pay within seconds"),
    (Column::Visibility, "visibility, 可见性, sichtbarkeit, visibilidad, visibilité"),
    (Column::SendMail, "send mail, send email, 发送邮件, 邮件通知"),
    (Column::Reference, "reference, ref, 活动编号, 参考号, referenz, referencia, référence"),
];

#[rustfmt::skip]
const SHOPIFY: [(Column, &str); 10] = [
    (Column::Handle, "handle, url handle"), (Column::Description, "body (html)"), (Column::Sku, "variant sku"),
    (Column::Stock, "variant inventory qty, inventory quantity"), (Column::Price, "variant price"),
    (Column::ListPrice, "variant compare at price"), (Column::ImageUrl, "image src, product image url"),
    (Column::VariantImage, "variant image, variant image url"), (Column::Status, "status"),
    (Column::Published, "published, published on online store"),
];

#[rustfmt::skip]
const WOOCOMMERCE: [(Column, &str); 8] = [
    (Column::ShopId, "id"), (Column::Kind, "type, typ, tipo"), (Column::Parent, "parent, übergeordnetes produkt, superior"),
    (Column::Published, "published, veröffentlicht, publicado, publié"), (Column::InStock, "in stock?, vorrätig?, en stock?"),
    (Column::ShortDescription, "short description, kurzbeschreibung, descripción corta, description courte"),
    (Column::Starts, "date sale price starts, an dem angebotspreis beginnt, día en que empieza el precio rebajado, date de début de promo"),
    (Column::Ends, "date sale price ends, an dem angebotspreis endet, día en que termina el precio rebajado, date de fin de promo"),
];

fn by_key(headings: &[(Column, &str)]) -> HashMap<String, Column> {
    let keys = headings
        .iter()
        .flat_map(|(column, all)| all.split(',').map(|heading| (key(heading), *column)));
    keys.collect()
}

impl Origin {
    pub fn of(headings: &[String]) -> Self {
        let has = |origin: Self, column| {
            headings.iter().any(|heading| origin.own_column(heading) == Some(column))
        };
        let of_variants = [Column::Price, Column::Stock, Column::OptionValue(1), Column::ImageUrl];
        if has(Self::Shopify, Column::Handle)
            && of_variants.into_iter().any(|column| has(Self::Shopify, column))
        {
            Self::Shopify
        } else if has(Self::WooCommerce, Column::Starts)
            || (has(Self::WooCommerce, Column::Kind)
                && [Column::Parent, Column::Published]
                    .into_iter()
                    .any(|it| has(Self::WooCommerce, it)))
        {
            Self::WooCommerce
        } else {
            Self::Own
        }
    }

    fn own_column(self, heading: &str) -> Option<Column> {
        static KEYS: LazyLock<[HashMap<String, Column>; 2]> =
            LazyLock::new(|| [by_key(&SHOPIFY), by_key(&WOOCOMMERCE)]);
        let key = key(heading);
        let (keys, starts): (_, &[&str]) = match self {
            Self::Own => return None,
            Self::Shopify => (&KEYS[0], &["option"]),
            Self::WooCommerce => (&KEYS[1], &["attribute", "attribut"]),
        };
        let option = || {
            let (digit, part) =
                starts.iter().find_map(|start| key.strip_prefix(start))?.split_at_checked(1)?;
            match part {
                "name" => Some(Column::OptionName(digit.parse().ok()?)),
                "value" | "value(s)" | "wert(e)" => Some(Column::OptionValue(digit.parse().ok()?)),
                _ => None,
            }
        };
        keys.get(key.trim_start_matches("datum,")).copied().or_else(option)
    }

    pub fn column(self, heading: &str) -> Option<Column> {
        self.own_column(heading).or_else(|| Column::named(heading))
    }
}

/// These change nothing about a number.
const UNIT_REMARKS: &str = "vat tax gross mwst brutto ttc iva 税込 含税 pcs units stück 件 个 個";
const MATTERS: &str = "price preis precio prix 价 価 stock bestand 库存 在庫 limit 限购";

/// Of a heading that is not known: whether a seller would be sorry to have it skipped.
pub fn may_matter(heading: &str) -> bool {
    let key = key(heading);
    MATTERS.split(' ').any(|word| key.contains(word))
        || Column::named(&split_unit(heading).0).is_some()
}

/// `Price (EUR)` is `Price` and `EUR`.
pub fn split_unit(heading: &str) -> (String, String) {
    let heading = narrow(heading);
    let parts = heading.trim_end_matches([' ', '*']).strip_suffix([')', ']']);
    let (name, unit) = parts.and_then(|text| text.split_once(['(', '['])).unwrap_or((&heading, ""));
    let is_remark = UNIT_REMARKS
        .split(' ')
        .any(|word| unit.to_lowercase().split([' ', '.']).any(|it| it == word));
    (name.to_owned(), if is_remark { "" } else { unit.trim() }.to_owned())
}

impl Column {
    fn named(heading: &str) -> Option<Self> {
        static KEYS: LazyLock<HashMap<String, Column>> = LazyLock::new(|| by_key(&HEADINGS));
        let (name, unit) = split_unit(heading);
        let column = *KEYS.get(&key(&name))?;
        // `stock (thousands)` must not pass for `stock`.
        let is_understood = match column {
            Self::Price | Self::ListPrice => true,
            Self::Starts | Self::Ends => Zone::parse(&unit).is_ok(),
            Self::Duration | Self::PayWithin => values::duration(&format!("1 {unit}")).is_ok(),
            _ => false,
        };
        (unit.is_empty() || is_understood).then_some(column)
    }

    pub fn name(self) -> &'static str {
        let entry = HEADINGS.iter().find(|(column, _)| *column == self);
        entry.and_then(|(_, headings)| headings.split(',').next()).unwrap_or_default()
    }
}
