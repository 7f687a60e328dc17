//! The columns, and the headings that people give them.

use std::{collections::HashMap, sync::LazyLock};

use crate::sheet::cells::narrow;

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
}

/// The first heading of each is the one that messages use.
#[rustfmt::skip]
const HEADINGS: [(Column, &str); 20] = [
    (Column::Name, "name, item, item name, product, product name, title, \
        名称, 商品, 商品名, 商品名称, 产品, 产品名称, 品名"),
    (Column::ItemId, "item id, 商品id"),
    (Column::Description, "description, item description, 描述, 商品描述, 简介"),
    (Column::ImageUrl, "image url, image, picture, photo, 图片, 图片链接, 图片地址, 商品图片"),
    (Column::Variant, "variant, variant name, option, size, 规格, 规格名称, 款式, 尺码"),
    (Column::Sku, "sku, sku code, 货号, 商品编码, 商家编码, sku编码"),
    (Column::Price, "price, sale price, unit price, 价格, 秒杀价, 秒杀价格, 活动价, 售价, 单价"),
    (Column::ListPrice, "list price, regular price, original price, compare at price, msrp, rrp, \
        原价, 划线价, 市场价"),
    (Column::Currency, "currency, currency code, 币种, 货币"),
    (Column::Stock, "stock, quantity, qty, units, inventory, 库存, 数量, 库存数量, 秒杀库存"),
    (Column::Starts, "starts, starts at, start, start at, start time, start date, 开始, 开始时间, 开抢时间"),
    (Column::Ends, "ends, ends at, end, end at, end time, end date, 结束, 结束时间, 截止时间"),
    (Column::Duration, "duration, for, 时长, 持续时间"),
    (Column::TimeZone, "time zone, tz, zone, 时区"),
    (Column::MaxQuantity, "max quantity, max qty, limit, purchase limit, 限购, 限购数量, 每人限购"),
    (Column::PayWithin, "pay within, payment window, 支付时限, 付款时限"),
    (Column::PayWithinSecs, "pay within secs, pay within seconds"),
    (Column::Visibility, "visibility, 可见性"),
    (Column::SendMail, "send mail, send email, 发送邮件, 邮件通知"),
    (Column::Reference, "reference, ref, 活动编号, 参考号"),
];

/// What is left of a heading without its case, its spaces and the star of a required column.
pub fn key(heading: &str) -> String {
    narrow(heading).to_lowercase().replace(|each| " \n_-.:*".contains(each), "")
}

/// `Price (EUR)` is `Price` and `EUR`.
pub fn split_unit(heading: &str) -> (String, String) {
    let heading = narrow(heading);
    let parts = heading.trim_end_matches([' ', '*']).strip_suffix([')', ']']);
    let (name, unit) = parts.and_then(|text| text.split_once(['(', '['])).unwrap_or((&heading, ""));
    (name.to_owned(), unit.trim().to_owned())
}

impl Column {
    pub fn named(heading: &str) -> Option<Self> {
        static KEYS: LazyLock<HashMap<String, Column>> = LazyLock::new(|| {
            let keys = HEADINGS.iter().flat_map(|(column, headings)| {
                headings.split(',').map(|heading| (key(heading), *column))
            });
            keys.collect()
        });
        let (name, unit) = split_unit(heading);
        let column = *KEYS.get(&key(&name))?;
        // Only a price's unit is checked later; `stock (thousands)` must not pass for `stock`.
        (unit.is_empty() || matches!(column, Self::Price | Self::ListPrice)).then_some(column)
    }

    pub fn name(self) -> &'static str {
        let entry = HEADINGS.iter().find(|(column, _)| *column == self);
        entry.and_then(|(_, headings)| headings.split(',').next()).unwrap_or_default()
    }

    pub fn all_names() -> String {
        HEADINGS.map(|(column, _)| column.name()).join(", ")
    }
}
