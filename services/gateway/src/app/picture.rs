//! Pictures of items. They are stored in the database, so that every gateway has them.

use std::collections::BTreeMap;

use imagesize::ImageType;
use seckill_domain::Refusal;

use super::{error::Result, state::App};
use crate::sale::Rendered;

/// A small file can claim enough pixels to stall a phone.
const MAX_SIDE_PIXELS: usize = 8_192;
const NAME_DIGITS: usize = 32;
/// No SVG, which can hold scripts.
const KINDS: [(ImageType, &str, &str); 4] = [
    (ImageType::Jpeg, "jpg", "image/jpeg"),
    (ImageType::Png, "png", "image/png"),
    (ImageType::Webp, "webp", "image/webp"),
    (ImageType::Gif, "gif", "image/gif"),
];

/// Gives the name under which it is found.
pub async fn upload(app: &App, operator: String, content: Vec<u8>) -> Result<String> {
    let name = name_of(&content)?;
    app.order_client.store_picture(operator, name.clone(), content).await?;
    Ok(name)
}

/// The picture, and its content type.
pub async fn find(app: &App, name: &str) -> Result<(Rendered, &'static str)> {
    let content_type = content_type_of(name).ok_or(Refusal::not_found("picture"))?;
    Ok((app.pictures.get(&app.order_client, name).await?, content_type))
}

/// By name, the size in bytes.
pub async fn unused(app: &App) -> Result<BTreeMap<String, i64>> {
    let mut sizes = app.order_client.unused_pictures().await?;
    sizes.retain(|name, _| !is_in_settings(app, name));
    Ok(sizes)
}

/// Leaves those that are in use, and gives those that it has deleted.
pub async fn remove(
    app: &App,
    operator: String,
    mut names: Vec<String>,
) -> Result<BTreeMap<String, i64>> {
    names.retain(|name| !is_in_settings(app, name));
    let removed = app.order_client.remove_pictures(operator, names).await?;
    removed.keys().for_each(|name| app.pictures.forget(name));
    Ok(removed)
}

fn is_in_settings(app: &App, name: &str) -> bool {
    app.shop.settings.0.values().any(|text| text.contains(name))
}

/// A hash of the content, and the extension of its format.
fn name_of(content: &[u8]) -> std::result::Result<String, Refusal> {
    let kind = imagesize::image_type(content)
        .ok()
        .and_then(|found| KINDS.into_iter().find(|(kind, ..)| *kind == found));
    let ((_, extension, _), size) = kind
        .zip(imagesize::blob_size(content).ok())
        .ok_or(Refusal::invalid("picture: it must be a JPEG, PNG, WebP or GIF"))?;
    if ![size.width, size.height].iter().all(|side| (1..=MAX_SIDE_PIXELS).contains(side)) {
        let detail = format!("picture: each side must have from 1 to {MAX_SIDE_PIXELS} pixels");
        return Err(Refusal::invalid(detail));
    }
    Ok(format!("{}.{extension}", &blake3::hash(content).to_hex()[..NAME_DIGITS]))
}

/// `None` for a name that no upload can have had.
fn content_type_of(name: &str) -> Option<&'static str> {
    let (_, extension) = name.split_once('.').filter(|(digits, _)| digits.len() == NAME_DIGITS)?;
    KINDS
        .into_iter()
        .find(|(_, known, _)| *known == extension)
        .map(|(.., content_type)| content_type)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gif(width: u16, height: u16) -> Vec<u8> {
        [&b"GIF89a"[..], &width.to_le_bytes(), &height.to_le_bytes(), &[0; 8]].concat()
    }

    #[test]
    fn a_picture_is_named_by_its_content() {
        let name = name_of(&gif(8_192, 1)).unwrap();
        assert_eq!(content_type_of(&name), Some("image/gif"));
        assert_ne!(name_of(&gif(1, 8_192)).unwrap(), name);
        assert_eq!(content_type_of(&name.replace(".gif", ".svg")), None);
        assert_eq!(content_type_of(&name[1..]), None);
    }

    #[test]
    fn what_is_no_picture_or_has_too_many_pixels_is_refused() {
        let refusal = |content: &[u8]| name_of(content).unwrap_err().to_string();
        for other in ["", "<svg xmlns='http://www.w3.org/2000/svg'/>"] {
            assert!(refusal(other.as_bytes()).contains("must be a JPEG"));
        }
        for (width, height) in [(8_193, 1), (1, 8_193), (0, 1)] {
            assert!(refusal(&gif(width, height)).contains("from 1 to 8192 pixels"));
        }
    }
}
