//! What every page must pass. With `SECKILL_TEST_SCREENSHOTS` set to a folder, it also saves pictures.

use std::path::Path;

use serde_json::json;

use crate::harness::Browser;

const UNNAMED_CONTROLS: &str = "[...document.querySelectorAll('a, button, input, select, textarea, img, progress')]
    .filter((each) => each.checkVisibility() && !each.labels?.length && !each.hasAttribute('alt'))
    .filter((each) => !(each.matches('a, button') && each.textContent.trim()) && !each.matches('[aria-label], [aria-labelledby]'))
    .map((each) => each.outerHTML)";

impl Browser {
    pub async fn looks_right(&self, name: &str, text: &str) {
        self.shows(text).await;
        assert_eq!(self.eval(UNNAMED_CONTROLS).await, json!([]), "{name}");
        let folder = std::env::var("SECKILL_TEST_SCREENSHOTS").ok();
        let sizes = [(360, "light"), (360, "dark"), (1200, "light")];
        for (width, scheme) in sizes.into_iter().take(if folder.is_some() { 3 } else { 1 }) {
            self.set_width(width, scheme).await;
            assert_eq!(self.eval("document.documentElement.scrollWidth").await, width, "{name}");
            if let Some(folder) = &folder {
                self.screenshot(&Path::new(folder).join(format!("{name}-{width}-{scheme}.png")))
                    .await;
            }
        }
    }
}
