//! A sale's routes, written out before the clock starts.

#[derive(Clone)]
pub struct SalePaths {
    pub sale: String,
    pub passes: String,
    pub orders: String,
}

impl SalePaths {
    pub fn of(sale_id: &str) -> Self {
        let path = |rest| format!("/api/v1/sales/{sale_id}{rest}");
        Self { sale: path(""), passes: path("/passes"), orders: path("/orders") }
    }

    pub fn poll(&self, order_id: &str) -> String {
        format!("{}/{order_id}?wait=30", self.orders)
    }
}
