//! Listing, adding, changing and removing operators.

use seckill_domain::{
    Refusal,
    limits::MAX_PAGE,
    require::{require, require_filled_line},
};
use seckill_platform::{
    clock,
    database::{Connection, Database},
};
use seckill_proto::{FIRST_ADMIN, Named, Operator, Role, change_operator_request::Kind};

use crate::{
    error::Result,
    store::global::{operator_log, operators},
};

const MAX_NAME_CHARS: usize = 200;

pub async fn list(database: &Database) -> Result<Vec<Operator>> {
    Ok(operators::all(&mut database.read().await?).await?)
}

/// `by` acts upon `name`.
pub async fn change(database: &Database, by: &str, name: String, kind: Kind) -> Result<Operator> {
    let mut transaction = database.transaction().await?;
    let mut operator = if let Kind::Add(new) = &kind {
        check_new_name(&mut transaction, &name).await?;
        // A provider's operator comes back with the same key, and their old cookies must stay void.
        let now_ms = clock::now_ms();
        Operator { name, created_at_ms: Some(now_ms), generation: now_ms, ..new.clone() }
    } else {
        require(name != FIRST_ADMIN || matches!(kind, Kind::SignOut(_)), || {
            format!("name: {FIRST_ADMIN} is always an admin, and its token is SECKILL_ADMIN_TOKEN")
        })?;
        operators::lock(&mut transaction, &name).await?.ok_or(Refusal::not_found("operator"))?
    };

    let is_removed = matches!(kind, Kind::Remove(_));
    let logged_as = match kind {
        Kind::Add(_) => "operator.add",
        Kind::Remove(_) => "operator.remove",
        Kind::SetRole(role) => {
            operator.role = role;
            "operator.role"
        }
        Kind::SetDoor(id) => {
            (operator.role, operator.sale_id) = (Role::Door.into(), Some(id).filter(|id| *id != 0));
            "operator.role"
        }
        Kind::SetTokenHash(hash) => {
            operator.token_hash = hash;
            "operator.token"
        }
        Kind::SignOut(_) => {
            operator.generation += 1;
            "operator.sign_out"
        }
    };
    require(operator.role() != Role::Unspecified, || {
        "role: must be admin, support or door".into()
    })?;
    if logged_as == "operator.role" && operator.role() != Role::Door {
        operator.sale_id = None;
    }
    require(operator.sale_id.is_none() || operator.role() == Role::Door, || {
        "sale_id: only a door can be limited to a sale".into()
    })?;

    if is_removed {
        operators::delete(&mut transaction, &operator.name).await?;
    } else {
        operators::save(&mut transaction, &operator).await?;
    }
    let detail = format!("{} ({})", operator.name, operator.role().name());
    let action = operator_log::action(by, logged_as, None, &detail);
    operator_log::add(&mut transaction, vec![action]).await?;
    transaction.commit().await?;
    Ok(operator)
}

async fn check_new_name(transaction: &mut Connection, name: &str) -> Result<()> {
    require_filled_line("name", name, MAX_NAME_CHARS)?;
    require(name.contains(char::is_alphanumeric), || "name: must have a letter or a digit".into())?;
    let names = operators::lock_names(transaction).await?;
    require(names.len() < MAX_PAGE, || format!("name: there are {MAX_PAGE} operators already"))?;
    // The log calls the services "system".
    let mut taken = names.iter().map(String::as_str).chain(["system"]);
    if taken.any(|taken| taken.to_lowercase() == name.to_lowercase()) {
        return Err(Refusal::conflict("name_taken", "name: it is taken").into());
    }
    Ok(())
}
