//! The catalogs, against the code that names their messages and in a running shop.

use std::{collections::BTreeSet, fs, path::Path};

use seckill_text::language::{CONSOLE, Language};
use serde_json::json;

use crate::harness::{Browser, Process, Setup, seckill};

fn text_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| text_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap().split("#[cfg(test)]").next().unwrap().into(),
    }
}

#[test]
fn the_code_names_every_message_and_no_other() {
    let folders = [
        "gateway/assets",
        "gateway/templates",
        "gateway/src/http/pages",
        "notification/src/mail",
        "text/src",
    ];
    let code = folders
        .map(|folder| text_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)))
        .concat();
    let pieces: Vec<_> = code.split('"').collect();
    let names_a_message = |before: &str| {
        let called = before.trim_end().strip_suffix('(').and_then(|rest| {
            rest.rsplit(|each: char| !each.is_alphanumeric() && each != '_').next()
        });
        before.ends_with(" data-t=")
            || called.is_some_and(|name| ["t", "say", "say_with", "say_of_item"].contains(&name))
    };
    // A page's own `say` shows a text, or with an empty one clears it.
    let used: BTreeSet<_> = pieces
        .windows(2)
        .filter(|pair| names_a_message(pair[0]) || pair[1].starts_with(CONSOLE))
        .filter(|pair| !["", CONSOLE, "{{ title }}"].contains(&pair[1]))
        .map(|pair| pair[1])
        .collect();
    let known: BTreeSet<_> = Language::english().texts().map(|(message, _)| message).collect();
    assert_eq!(used.symmetric_difference(&known).collect::<Vec<_>>(), Vec::<&&str>::new());
    assert!(used.len() > 1_000);
}

#[tokio::test]
async fn a_german_buyer_reads_german_pages_mails_and_receipts_with_the_shops_own_words() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("de.ftl"), "buy-now = Her <damit>\n").unwrap();
    fs::write(
        folder.path().join("nl.ftl"),
        "language-name = Nederlands\nmy-orders = Mijn bestellingen\n",
    )
    .unwrap();
    let app = Setup::standalone()
        .env("SECKILL_LANGUAGES_DIR", folder.path().to_str().unwrap())
        .start()
        .await;
    let terms = json!({ "currency": "EUR", "price": 14_990, "time_zone": "Europe/Berlin", "checkout": { "tax": { "percent": "5.5", "included": true } } });
    let (sale, browser) = (app.sale(terms).await, Browser::at(&app.admin.url).await);
    browser.live_in("de-DE", "Europe/Berlin").await;

    let buyer =
        app.buyer_with(json!({ "sub": "ann", "email": "ann@example.com", "locale": "de-DE" }));
    browser.open(&format!("{}#token={}", sale.path, buyer.token.unwrap())).await;
    browser.looks_right("german", "149,90 €").await;
    browser.shows("5,5").await;
    browser.press("Her <damit>").await;
    let german = Language::of(Some("de"));
    browser.looks_right("german-order", german.say("awaiting-payment")).await;
    let mail = app.mailbox.titled(&german.say_with("subject-got-it", &[("item", "Sneaker")])).await;
    assert!(mail["Text"].as_str().unwrap().contains("149,90 EUR"), "{mail}");
    app.pay("p", &app.orders(&sale).await[0]).await;
    browser.open("/orders").await;
    browser.press(german.say("receipt")).await;
    browser.looks_right("german-receipt", "1 × 149,90 EUR").await;

    let mut label = german.say("language");
    for tag in ["es", "fr", "ja", "nl"] {
        let language = Language::of(Some(tag));
        browser.open(&sale.path).await;
        browser.choose(label, tag).await;
        browser.until(&format!("document.documentElement.lang === '{tag}'")).await;
        browser.looks_right(tag, language.say("your-order")).await;
        label = language.say("language");
    }
    browser.shows("Mijn bestellingen").await;
    browser.has_no_errors_but(&[]).await;

    fs::write(folder.path().join("de.ftl"), "by-now = Los\n").unwrap();
    let mut start = seckill(&["notification"]);
    start.env("SECKILL_LANGUAGES_DIR", folder.path());
    let (code, output) = Process::run(start).await;
    assert!(code != 0 && output.contains("de.ftl: by-now: there is no such message"), "{output}");
}
