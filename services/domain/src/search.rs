//! What a few typed words find.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{order::Order, sale::Sale};

/// Without capitals and accents.
pub(crate) fn plain(text: &str) -> String {
    text.nfkd().filter(|each| !is_combining_mark(*each)).collect::<String>().to_lowercase()
}

pub fn has_each_word(text: &str, words: &str) -> bool {
    let text = plain(text);
    plain(words).split_whitespace().all(|word| text.contains(word))
}

/// By its products' names, its reference and its SKUs.
pub fn finds_sale(words: &str, sale: &Sale) -> bool {
    let names = [&sale.item].into_iter().chain(&sale.items).map(|item| &item.name);
    let skus = sale.variants.iter().filter_map(|variant| variant.sku.as_ref());
    let texts: Vec<_> =
        names.chain(&sale.terms.reference).chain(skus).map(String::as_str).collect();
    has_each_word(&texts.join(" "), words)
}

/// By its e-mail, and the names in its address and on its tickets.
pub fn finds_order(words: &str, order: &Order) -> bool {
    let mut texts = Vec::from_iter(order.buyer.as_ref().and_then(|buyer| buyer.email.as_deref()));
    if let Some(details) = &order.details {
        texts.extend(details.address.as_ref().map(|address| &*address.name));
        let for_each_unit = details.answers.values().filter_map(|it| it.as_array()).flatten();
        texts.extend(for_each_unit.filter_map(|answer| answer.as_str()));
    }
    has_each_word(&texts.join(" "), words)
}
