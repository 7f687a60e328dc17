use std::sync::Arc;

use axum::routing::MethodRouter;

use super::{brand::Brand, site::Sites};
use crate::app::App;

/// What a page that is made on request needs.
#[derive(Clone)]
pub struct PageState {
    pub app: Arc<App>,
    pub sites: Arc<Sites>,
}

impl PageState {
    pub fn new(app: Arc<App>, brand: Brand) -> Self {
        Self { sites: Arc::new(Sites::new(brand, app.clone())), app }
    }

    /// Makes a page's handler fit into the router, whose state is only the app.
    pub fn give(&self, handler: MethodRouter<Self>) -> MethodRouter<Arc<App>> {
        handler.with_state(self.clone())
    }
}
