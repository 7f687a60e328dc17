//! The operators, the log of what they did, and the erasure of a buyer.

use seckill_api::{ActionView, Id, RoleView, Time};
use seckill_domain::SaleId;
use seckill_proto::{
    Action, ChangeOperatorRequest, EraseBuyerRequest, ListActionsRequest, ListOperatorsRequest,
    Role, change_operator_request::Kind, erase_buyer_request::Who,
};

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

#[derive(Clone)]
pub struct Operator {
    pub name: String,
    pub role: RoleView,
    pub token_hash: Vec<u8>,
    /// Rises with each sign-out from the console.
    pub generation: i64,
    pub created_at_ms: Option<i64>,
    /// The only sale whose codes a door may see.
    pub sale_id: Option<SaleId>,
}

pub enum OperatorChange {
    Add { role: RoleView, sale_id: Option<SaleId>, token_hash: Vec<u8> },
    SetDoor(Option<SaleId>),
    SetRole(RoleView),
    SetTokenHash(Vec<u8>),
    Remove,
    SignOut,
}

#[derive(Clone)]
pub enum BuyerToErase {
    /// The subject of the shop's JWT, or a local account's id.
    Id(String),
    /// Every buyer who has used this address.
    Email(String),
}

pub struct Erasure {
    pub orders: i64,
    pub account_ids: Vec<String>,
}

impl From<seckill_proto::Operator> for Operator {
    fn from(operator: seckill_proto::Operator) -> Self {
        let role = match operator.role() {
            Role::Admin => RoleView::Admin,
            Role::Support => RoleView::Support,
            // A role of a later release gets the least.
            Role::Door | Role::Unspecified => RoleView::Door,
        };
        let sale_id = operator.sale_id.map(SaleId);
        let seckill_proto::Operator { name, token_hash, generation, created_at_ms, .. } = operator;
        Self { name, role, token_hash, generation, created_at_ms, sale_id }
    }
}

impl From<OperatorChange> for Kind {
    fn from(change: OperatorChange) -> Self {
        let number = |role| match role {
            RoleView::Admin => Role::Admin.into(),
            RoleView::Support => Role::Support.into(),
            RoleView::Door => Role::Door.into(),
        };
        match change {
            OperatorChange::SetDoor(id) => Self::SetDoor(id.map_or(0, Into::into)),
            OperatorChange::Add { role, sale_id, token_hash } => {
                Self::Add(seckill_proto::Operator {
                    sale_id: sale_id.map(Into::into),
                    role: number(role),
                    token_hash,
                    ..Default::default()
                })
            }
            OperatorChange::SetRole(role) => Self::SetRole(number(role)),
            OperatorChange::SetTokenHash(hash) => Self::SetTokenHash(hash),
            OperatorChange::Remove => Self::Remove(true),
            OperatorChange::SignOut => Self::SignOut(true),
        }
    }
}

impl OrderClient {
    /// By name.
    pub async fn list_operators(&self) -> Result<Vec<Operator>> {
        let list = self.operators().list_operators(ListOperatorsRequest {}).await?.into_inner();
        Ok(list.operators.into_iter().map(Into::into).collect())
    }

    /// `operator` acts, and `name` is changed.
    pub async fn change_operator(
        &self,
        operator: String,
        name: String,
        change: OperatorChange,
    ) -> Result<Operator> {
        let request = ChangeOperatorRequest { operator, name, kind: Some(change.into()) };
        Ok(self.operators().change_operator(request).await?.into_inner().into())
    }

    /// For an action that the order service takes no part in. It logs its own in their transactions.
    pub async fn record_action(
        &self,
        operator: String,
        name: &str,
        sale_id: Option<SaleId>,
        detail: &str,
    ) -> Result<()> {
        let (name, sale_id, detail) = (name.into(), sale_id.map(Into::into), detail.into());
        let action = Action { operator, name, sale_id, detail, ..Action::default() };
        self.operators().record_action(action).await?;
        Ok(())
    }

    /// Newest first.
    pub async fn list_actions(
        &self,
        sale_id: Option<SaleId>,
        after_id: Option<i64>,
        limit: usize,
    ) -> Result<Vec<ActionView>> {
        let sale_id = sale_id.map(Into::into);
        let request = ListActionsRequest { sale_id, limit: limit as i64, after_id };
        let actions = self.operators().list_actions(request).await?.into_inner().actions;
        let view = |action: Action| ActionView {
            id: Id(action.id),
            at: Time(action.at_ms),
            operator: action.operator,
            action: action.name,
            sale_id: action.sale_id.map(Id),
            order_id: action.order_id.map(Id),
            detail: action.detail,
        };
        Ok(actions.into_iter().map(view).collect())
    }

    /// A `dry_run` only names the accounts.
    pub async fn erase_buyer(
        &self,
        operator: &str,
        buyer: BuyerToErase,
        dry_run: bool,
    ) -> Result<Erasure> {
        let who = Some(match buyer {
            BuyerToErase::Id(id) => Who::Buyer(id),
            BuyerToErase::Email(email) => Who::Email(email),
        });
        let request = EraseBuyerRequest { operator: operator.into(), who, dry_run };
        let erasure = self.for_scans().operators().erase_buyer(request).await?.into_inner();
        Ok(Erasure { orders: erasure.orders, account_ids: erasure.account_ids })
    }
}
