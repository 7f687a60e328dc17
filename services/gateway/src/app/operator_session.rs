//! Signing an operator in and out, and what their role allows.

use seckill_api::{OperatorView, RoleView};
use seckill_domain::Refusal;

use super::{
    admin::operators,
    error::Result,
    identity::{Credential, if_signed_in},
    state::App,
};
use crate::backends::order_client::OperatorChange;

pub use crate::backends::order_client::Operator;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Change,
    /// Looking at a code, and finding a guest.
    CheckCodes,
    RedeemCodes,
}

fn check_role(role: RoleView, access: Access) -> std::result::Result<(), Refusal> {
    match (role, access) {
        (RoleView::Admin, _)
        | (_, Access::CheckCodes)
        | (RoleView::Support, Access::Read)
        | (RoleView::Door, Access::RedeemCodes) => Ok(()),
        (RoleView::Support, _) => {
            Err(Refusal::forbidden("read_only", "this operator may look, and change nothing"))
        }
        (RoleView::Door, _) => {
            Err(Refusal::forbidden("door_only", "this operator may only check and redeem codes"))
        }
    }
}

pub async fn authorize(app: &App, credential: Credential<'_>, access: Access) -> Result<Operator> {
    let operator = match credential {
        Credential::Bearer(token) => app.roster.by_token(token).await?,
        Credential::Cookie(cookie) => app.roster.by_cookie(cookie).await?,
    };
    check_role(operator.role, access)?;
    Ok(operator)
}

/// Gives the console's cookie.
pub async fn sign_in(app: &App, token: &str) -> Result<String> {
    app.roster.cookie_for(token).await
}

/// Whose the console's cookie is, if anybody's.
pub async fn owner_of(app: &App, cookie: Option<&str>) -> Result<Option<OperatorView>> {
    let Some(cookie) = cookie else { return Ok(None) };
    Ok(if_signed_in(app.roster.by_cookie(cookie).await)?.map(operators::view))
}

/// In every browser.
pub async fn sign_out(app: &App, cookie: Option<&str>) -> Result<()> {
    if let Some(OperatorView { name, .. }) = owner_of(app, cookie).await? {
        app.roster.change(name.clone(), name, OperatorChange::SignOut).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn support_may_read_and_only_an_admin_may_change() {
        assert_eq!(check_role(RoleView::Admin, Access::Read), Ok(()));
        assert_eq!(check_role(RoleView::Admin, Access::Change), Ok(()));
        assert_eq!(check_role(RoleView::Support, Access::Read), Ok(()));
        assert_eq!(check_role(RoleView::Support, Access::Change).unwrap_err().code(), "read_only");
    }
}
