//! Named operators. `by` is the one who acts.

use seckill_api::{Id, NewOperator, OperatorPatch, OperatorView, RoleView, Time};
use seckill_domain::{Refusal, SaleId, require::require};

use crate::{
    app::{
        error::Result, identity::new_token, sign_in_with_provider::is_from_provider, state::App,
    },
    backends::order_client::{Operator, OperatorChange},
};

pub fn view(Operator { name, role, created_at_ms, sale_id, .. }: Operator) -> OperatorView {
    OperatorView {
        name,
        role,
        created_at: created_at_ms.map(Time),
        token: None,
        sale_id: sale_id.map(Into::into),
    }
}

/// By name.
pub async fn list(app: &App) -> Result<Vec<OperatorView>> {
    Ok(app.order_client.list_operators().await?.into_iter().map(view).collect())
}

pub async fn add(
    app: &App,
    by: String,
    NewOperator { name, role, sale_id }: NewOperator,
) -> Result<OperatorView> {
    let (sale_id, (token, token_hash)) = (known_sale(app, sale_id).await?, new_token());
    let added = app
        .roster
        .change(by, name.trim().into(), OperatorChange::Add { role, sale_id, token_hash })
        .await?;
    Ok(OperatorView { token: Some(token), ..view(added) })
}

async fn known_sale(app: &App, id: Option<Id>) -> Result<Option<SaleId>> {
    let Some(id) = id else { return Ok(None) };
    Ok(Some(
        app.sales
            .get(id.into())
            .await?
            .ok_or(Refusal::invalid("sale_id: there is no such sale"))?
            .id(),
    ))
}

pub async fn set_role(
    app: &App,
    by: String,
    name: String,
    OperatorPatch { role, sale_id }: OperatorPatch,
) -> Result<OperatorView> {
    require(sale_id.flatten().is_none() || role == RoleView::Door, || {
        "sale_id: only a door can be limited to a sale".into()
    })?;
    let change = match sale_id.filter(|_| role == RoleView::Door) {
        Some(sale_id) => OperatorChange::SetDoor(known_sale(app, sale_id).await?),
        None => OperatorChange::SetRole(role),
    };
    app.roster.change(by, name, change).await.map(view)
}

pub async fn replace_token(app: &App, by: String, name: String) -> Result<OperatorView> {
    let operators = app.order_client.list_operators().await?;
    require(!operators.iter().any(|it| it.name == name && is_from_provider(it)), || {
        "name: this operator signs in through a provider, and has no token".into()
    })?;
    let (token, hash) = new_token();
    let changed = app.roster.change(by, name, OperatorChange::SetTokenHash(hash)).await?;
    Ok(OperatorView { token: Some(token), ..view(changed) })
}

pub async fn remove(app: &App, by: String, name: String) -> Result<OperatorView> {
    app.roster.change(by, name, OperatorChange::Remove).await.map(view)
}
