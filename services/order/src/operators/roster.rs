//! Named operators.

use seckill_platform::{
    clock,
    database::{Connection, Database, DatabaseError, Row, sql},
};
use seckill_proto::{
    ChangeOperatorRequest, FIRST_ADMIN, MAX_PAGE, Named, Operator, OperatorList, Role,
    change_operator_request::Kind,
};

use crate::{
    error::{Error, Result},
    require::{require, require_filled_line},
};

const MAX_NAME_CHARS: usize = 100;
const SELECT: &str = "SELECT name, role, token_hash, generation, created_at_ms FROM operators ";

fn read(row: &Row) -> std::result::Result<Operator, DatabaseError> {
    Ok(Operator {
        name: row.get("name")?,
        role: row.parse("role", Role::from_name)?.into(),
        token_hash: row.get("token_hash")?,
        generation: row.get("generation")?,
        created_at_ms: row.get("created_at_ms")?,
    })
}

pub async fn list(database: &Database) -> Result<OperatorList> {
    Ok(OperatorList {
        operators: database.read().await?.fetch_as(sql(SELECT).push("ORDER BY name"), read).await?,
    })
}

async fn check_new_name(transaction: &mut Connection, name: &str) -> Result<()> {
    require_filled_line("name", name, MAX_NAME_CHARS)?;
    require(name.contains(char::is_alphanumeric), || "name: must have a letter or a digit".into())?;
    let names: Vec<String> = transaction
        .fetch_as(sql("SELECT name FROM operators").for_update(), |row| row.get("name"))
        .await?;
    require(names.len() < MAX_PAGE, || format!("name: there are {MAX_PAGE} operators already"))?;
    // The log calls the services "system".
    if names
        .iter()
        .map(String::as_str)
        .chain(["system"])
        .any(|taken| taken.to_lowercase() == name.to_lowercase())
    {
        return Err(Error::Conflict { code: "name_taken", detail: "name: it is taken".into() });
    }
    Ok(())
}

pub async fn change(database: &Database, request: ChangeOperatorRequest) -> Result<Operator> {
    let ChangeOperatorRequest { operator: by, name, kind } = request;
    let kind = kind.ok_or_else(|| Error::Invalid("the change has no kind".into()))?;
    let mut transaction = database.transaction().await?;
    let mut operator = if let Kind::Add(new) = &kind {
        check_new_name(&mut transaction, &name).await?;
        Operator { name, created_at_ms: Some(clock::now_ms()), ..new.clone() }
    } else {
        require(name != FIRST_ADMIN || matches!(kind, Kind::SignOut(_)), || {
            format!("name: {FIRST_ADMIN} is always an admin, and its token is SECKILL_ADMIN_TOKEN")
        })?;
        let query = sql(SELECT).push("WHERE name = ?").bind(name).for_update();
        transaction.fetch_as(query, read).await?.pop().ok_or(Error::NotFound("operator"))?
    };

    let is_removed = matches!(kind, Kind::Remove(_));
    let logged_as = match kind {
        Kind::Add(_) => "operator.add",
        Kind::Remove(_) => "operator.remove",
        Kind::SetRole(role) => {
            operator.role = role;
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
    require(operator.role() != Role::Unspecified, || "role: must be admin or support".into())?;

    let Operator { name, token_hash, generation, created_at_ms, .. } = operator.clone();
    let action =
        super::action(&by, logged_as, None, &format!("{name} ({})", operator.role().name()));
    if is_removed {
        transaction.execute(sql("DELETE FROM operators WHERE name = ?").bind(name)).await?;
    } else {
        let row = [
            name.into(),
            operator.role().name().into(),
            token_hash.into(),
            generation.into(),
            created_at_ms.into(),
        ];
        transaction
            .insert(
                "REPLACE INTO operators (name, role, token_hash, generation, created_at_ms)",
                vec![row],
            )
            .await?;
    }
    super::log(&mut transaction, vec![action]).await?;
    transaction.commit().await?;
    Ok(operator)
}
