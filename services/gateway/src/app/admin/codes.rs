//! Codes that are presented at a door or a till.

use seckill_api::{CodeWithOrder, DoorEvent, DoorTicket, Guest, Presented, RoleView};
use seckill_domain::{Order, Refusal, Sale, SaleId, door, limits::MAX_PAGE};

pub use crate::backends::order_client::CodeAction;
use crate::{
    app::{App, error::Result, find_sale},
    backends::order_client::{CodeUse, Operator},
};

const OTHER_SALE: Refusal = Refusal::forbidden("other_sale", "this door is for another sale");

fn check_sale(operator: &Operator, sale_id: SaleId) -> Result<()> {
    if operator.sale_id.is_some_and(|own| own != sale_id) { Err(OTHER_SALE.into()) } else { Ok(()) }
}

pub async fn present(
    app: &App,
    operator: Operator,
    presented: Presented,
    action: CodeAction,
) -> Result<CodeWithOrder> {
    let Presented { code, sale_id, reference } = presented;
    let code_use = |action| CodeUse {
        code: code.clone(),
        sale_id: sale_id.map(Into::into),
        action,
        reference: reference.clone(),
    };
    if operator.sale_id.is_some() && action != CodeAction::Look {
        check_sale(
            &operator,
            app.order_client.use_code(String::new(), code_use(CodeAction::Look)).await?.1.sale_id,
        )?;
    }
    let (code, mut order) =
        app.order_client.use_code(operator.name.clone(), code_use(action)).await?;
    check_sale(&operator, order.sale_id)?;
    let ticket =
        DoorTicket::new(&find_sale::any(app, order.sale_id).await?.snapshot().sale, &order, &code);
    if operator.role == RoleView::Door {
        let Order {
            id,
            sale_id,
            variant_id,
            status,
            version,
            quantity,
            total,
            created_at_ms,
            item_name,
            variant_name,
            ..
        } = order;
        order = Order {
            id,
            sale_id,
            variant_id,
            status,
            version,
            quantity,
            total,
            created_at_ms,
            item_name,
            variant_name,
            ..Order::default()
        };
    }
    Ok(CodeWithOrder { code: code.into(), order: order.into(), ticket: Some(ticket) })
}

pub async fn find(
    app: &App,
    operator: &Operator,
    Guest { sale_id, name }: Guest,
) -> Result<Vec<DoorTicket>> {
    check_sale(operator, sale_id.into())?;
    let sale = find_sale::any(app, sale_id.into()).await?.snapshot().sale.clone();
    let (mut tickets, rules) = (Vec::new(), &sale.terms.rules);
    for order in app.order_client.find_tickets(sale.id, name.clone()).await? {
        let found = order.codes.iter().filter(|code| door::is_found_by(&name, rules, &order, code));
        tickets.extend(found.map(|code| DoorTicket::new(&sale, &order, code)));
    }
    Ok(tickets)
}

/// The sales with codes that this operator may see, of the latest thousand.
pub async fn events(app: &App, operator: &Operator) -> Result<Vec<DoorEvent>> {
    let mut sales = match operator.sale_id {
        Some(id) => app.order_client.sales(&[id]).await?,
        None => app.order_client.list_sales(false, None, None, MAX_PAGE).await?,
    };
    sales.retain(|sale| sale.terms.rules.has_codes());
    let view = |Sale { id, item, terms, .. }| DoorEvent {
        sale_id: id.into(),
        name: item.name,
        event: terms.rules.event.map(Into::into),
        time_zone: terms.time_zone,
    };
    Ok(sales.into_iter().map(view).collect())
}
