//! What every page must pass. With `SECKILL_TEST_SCREENSHOTS` set to a folder, it also saves pictures.

use std::path::Path;

use serde_json::json;

use crate::harness::Browser;

/// Each fault that axe-core calls serious or critical, with the elements that have it.
fn serious_faults(rules: &str) -> String {
    format!(
        "axe.run({{ runOnly: {rules}, resultTypes: ['violations'], preload: false }}).then(({{ violations }}) => violations
            .filter(({{ impact }}) => ['serious', 'critical'].includes(impact))
            .map(({{ id, nodes }}) => [id, ...nodes.slice(0, 3).map(({{ html, failureSummary }}) => html + failureSummary)]))"
    )
}

impl Browser {
    pub async fn is_readable_by_night(&self, name: &str) {
        self.set_width(1200, "dark").await;
        self.load_axe().await;
        assert_eq!(self.eval(&serious_faults("['color-contrast']")).await, json!([]), "{name}");
    }

    pub async fn looks_right(&self, name: &str, text: &str) {
        self.shows(text).await;
        self.set_width(360, "light").await;
        self.load_axe().await;
        let rules = "['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice']";
        assert_eq!(self.eval(&serious_faults(rules)).await, json!([]), "{name}");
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
