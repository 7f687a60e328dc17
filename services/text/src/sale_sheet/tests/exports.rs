use serde_json::json;

use super::*;

const OPTIONS: &str = "--currency EUR --tz UTC --starts 2030-11-11T20:00 --for 2h";

#[test]
fn shopifys_products_import_as_they_come() {
    let old = "Handle,Title,Body (HTML),Vendor,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price,Variant Compare At Price,Image Src,Status";
    let new = "URL handle,Title,Description,Vendor,Option1 name,Option1 value,Option2 name,Option2 value,SKU,Inventory quantity,Price,Compare-at price,Product image URL,Status";
    let rows = "
tee,Tee,<p>Soft &amp; <b>light</b></p>,Us,Size,S,Colour,Red,'007,3,24.50,30.00,https://example.com/1.jpg,active
tee,,,,,M,,Red,,-2,27.00,0.00,https://example.com/2.jpg,
tee,,,,,,,,,,,,https://example.com/3.jpg,
total,Total,,Us,Title,Default Title,,,,9,8.00,,,draft";
    let expected = json!([
        {
            "reference": "tee@2030-11-11T20:00:00Z", "currency": "EUR", "time_zone": "UTC", "variant_label": "Size / Colour",
            "starts_at": "2030-11-11T20:00:00Z", "ends_at": "2030-11-11T22:00:00Z",
            "item": {
                "name": "Tee", "description": "Soft & light", "image_url": "https://example.com/1.jpg",
                "photos": ["https://example.com/2.jpg", "https://example.com/3.jpg"],
            },
            "variants": [
                { "name": "S / Red", "sku": "007", "price": 2450, "list_price": 3000, "stock": 3 },
                { "name": "M / Red", "price": 2700, "stock": 0 },
            ],
        },
        {
            "reference": "total@2030-11-11T20:00:00Z", "currency": "EUR", "time_zone": "UTC", "visibility": "draft",
            "starts_at": "2030-11-11T20:00:00Z", "ends_at": "2030-11-11T22:00:00Z",
            "item": { "name": "Total" }, "price": 800, "stock": 9,
        },
    ]);
    for header in [old, new] {
        let file = format!("{header}{rows}");
        assert_eq!(requests(&file, OPTIONS), expected);
        assert_eq!(sheet(&file, OPTIONS).unwrap().understood.skipped_columns, ["Vendor"]);
        assert_refused(&file, USUAL, "add a column \"starts\", or --starts; add a column \"ends\"");
    }
}

#[test]
fn woocommerces_products_import_as_they_come() {
    let file = r#"ID,Type,SKU,Name,Published,Short description,Date sale price starts,Date sale price ends,Stock,Sale price,Regular price,Images,Parent,Attribute 1 name,Attribute 1 value(s)
12,variation,,Hood - M,1,,,,4,,50,,id:10,Size,M
1,simple,mug,Mug,1,Tall\nWhite,2030-11-11 0:00:00,2030-11-12,10,18,20,"https://example.com/a,1.jpg, https://example.com/b.jpg",,Colour,White
10,variable,hood,Hood,'-1,,,,,,,https://example.com/h.jpg,,Size,"S, M"
11,variation,hood-s,Hood - S,1,,,,parent,40,50,,hood,Size,S
20,grouped,set,Set,1,,,,,,,,,,"#;
    assert_refused(
        file,
        OPTIONS,
        "row 5, column I (Stock): it is empty: fill it in, or add --stock",
    );
    let sales = requests(file, &format!("{OPTIONS} --stock 7"));
    let mug = json!({
        "reference": "mug@2030-11-11T00:00:00Z", "currency": "EUR", "time_zone": "UTC", "sku": "mug",
        "starts_at": "2030-11-11T00:00:00Z", "ends_at": "2030-11-12T23:59:59Z", "price": 1800, "list_price": 2000, "stock": 10,
        "item": { "name": "Mug", "description": "Tall\nWhite", "image_url": "https://example.com/a,1.jpg", "photos": ["https://example.com/b.jpg"] },
    });
    let sizes = json!([
        { "name": "M", "price": 5000, "stock": 4 },
        { "name": "S", "sku": "hood-s", "price": 4000, "list_price": 5000, "stock": 7 },
    ]);
    assert_eq!(
        json!([
            sales[0],
            sales[1]["item"]["name"],
            sales[1]["visibility"],
            sales[1]["variants"],
            sales[2]
        ]),
        json!([mug, "Hood", "draft", sizes, null])
    );
}

#[test]
fn a_handle_alone_makes_no_export() {
    let file = format!("name,handle,size,price,stock,starts,ends\nTee,tee,S,1,1,{TIMES}");
    assert_eq!(requests(file, USUAL)[0]["variants"][0]["name"], "S");
}

#[test]
fn what_the_shop_hides_or_has_run_out_of_stays_so() {
    let shopify =
        "Handle,Title,Published,Status,Variant Price\na,A,FALSE,active,1\nb,B,TRUE,unlisted,1";
    let sales = requests(shopify, &format!("{OPTIONS} --stock 5"));
    assert_eq!([&sales[0]["visibility"], &sales[1]["visibility"]], ["draft", "unlisted"]);
    let woo = "Type,Name,In stock?,Stock,Date sale price starts,Date sale price ends,Sale price\nsimple,A,0,,2020-01-01,2020-01-02,1";
    let sale = &requests(woo, &format!("{OPTIONS} --stock 5"))[0];
    assert_eq!(json!([sale["stock"], sale["starts_at"]]), json!([0, "2030-11-11T20:00:00Z"]));
}
