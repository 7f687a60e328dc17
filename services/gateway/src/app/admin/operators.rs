//! Named operators. `by` is the one who acts.

use seckill_api::{NewOperator, OperatorView, RoleView, Time};

use crate::{
    app::{error::Result, identity::new_token, state::App},
    backends::order_client::{Operator, OperatorChange},
};

pub fn view(Operator { name, role, created_at_ms, .. }: Operator) -> OperatorView {
    OperatorView { name, role, created_at: created_at_ms.map(Time), token: None }
}

/// By name.
pub async fn list(app: &App) -> Result<Vec<OperatorView>> {
    Ok(app.order_client.list_operators().await?.into_iter().map(view).collect())
}

pub async fn add(
    app: &App,
    by: String,
    NewOperator { name, role }: NewOperator,
) -> Result<OperatorView> {
    let (token, token_hash) = new_token();
    let added =
        app.roster.change(by, name.trim().into(), OperatorChange::Add { role, token_hash }).await?;
    Ok(OperatorView { token: Some(token), ..view(added) })
}

pub async fn set_role(app: &App, by: String, name: String, role: RoleView) -> Result<OperatorView> {
    app.roster.change(by, name, OperatorChange::SetRole(role)).await.map(view)
}

pub async fn replace_token(app: &App, by: String, name: String) -> Result<OperatorView> {
    let (token, hash) = new_token();
    let changed = app.roster.change(by, name, OperatorChange::SetTokenHash(hash)).await?;
    Ok(OperatorView { token: Some(token), ..view(changed) })
}

pub async fn remove(app: &App, by: String, name: String) -> Result<OperatorView> {
    app.roster.change(by, name, OperatorChange::Remove).await.map(view)
}
