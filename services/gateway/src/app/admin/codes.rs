//! Codes that are presented at a door or a till.

use seckill_api::Presented;
use seckill_domain::{Code, Order};

use crate::{
    app::{error::Result, state::App},
    backends::order_client::CodeUse,
};

fn code_use(Presented { code, sale_id, reference }: Presented, redeem: bool) -> CodeUse {
    CodeUse { code, sale_id: sale_id.map(Into::into), redeem, reference }
}

pub async fn check(app: &App, operator: String, presented: Presented) -> Result<(Code, Order)> {
    Ok(app.order_client.use_code(operator, code_use(presented, false)).await?)
}

pub async fn redeem(app: &App, operator: String, presented: Presented) -> Result<(Code, Order)> {
    Ok(app.order_client.use_code(operator, code_use(presented, true)).await?)
}
