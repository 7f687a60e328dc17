//! Reads a QR code from a camera's picture, for browsers that cannot do that themselves.

use jpeg_decoder::Decoder;
use seckill_domain::Refusal;
use tokio::sync::Semaphore;

use crate::{app::error::Result, backends::Unavailable};

const MAX_SIDE_PIXELS: u16 = 1_280;
/// Each keeps a core busy for some milliseconds, and buyers need the others.
static AT_ONCE: Semaphore = Semaphore::const_new(2);

pub async fn code_in(jpeg: Vec<u8>) -> Result<Option<String>> {
    let permit = AT_ONCE.acquire().await;
    let work = tokio::task::spawn_blocking(move || (read(&jpeg), permit).0);
    Ok(work.await.map_err(|error| Unavailable::new("the picture could not be read", error))??)
}

fn read(jpeg: &[u8]) -> std::result::Result<Option<String>, Refusal> {
    let wrong = || {
        Refusal::invalid(format!(
            "picture: it must be a JPEG of at most {MAX_SIDE_PIXELS} pixels a side"
        ))
    };
    let mut decoder = Decoder::new(jpeg);
    let info = decoder.read_info().ok().and_then(|()| decoder.info());
    let info =
        info.filter(|info| info.width.max(info.height) <= MAX_SIDE_PIXELS).ok_or_else(wrong)?;
    let (pixels, width, step) = (
        decoder.decode().map_err(|_| wrong())?,
        usize::from(info.width),
        info.pixel_format.pixel_bytes(),
    );
    // Of a colour picture, green is nearest to its brightness.
    let brightness = |x, y| pixels.get((y * width + x) * step + step / 2).copied().unwrap_or(0);
    let mut picture =
        rqrr::PreparedImage::prepare_from_greyscale(width, info.height.into(), brightness);
    Ok(picture.detect_grids().iter().find_map(|grid| grid.decode().ok()).map(|(_, text)| text))
}
