use std::sync::Arc;

use axum::routing::MethodRouter;

use super::{brand::Brand, site::Site};
use crate::app::App;

/// What a page that is made on request needs.
#[derive(Clone)]
pub struct PageState {
    pub app: Arc<App>,
    pub site: Arc<Site>,
}

impl PageState {
    pub fn new(app: Arc<App>, brand: Brand) -> Self {
        Self { site: Arc::new(Site::new(brand, &app)), app }
    }

    /// Makes a page's handler fit into the router, whose state is only the app.
    pub fn give(&self, handler: MethodRouter<Self>) -> MethodRouter<Arc<App>> {
        handler.with_state(self.clone())
    }
}
