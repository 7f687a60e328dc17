//! Tables of one run's own, beside whatever the database holds.

use anyhow::Context;
use redis::aio::MultiplexedConnection;
use sqlx::{
    AssertSqlSafe, Connection, Executor, MySql, MySqlConnection, Row, mysql::MySqlArguments,
    query::Query,
};

pub type Statement = Query<'static, MySql, MySqlArguments>;

/// Its text holds nothing from outside but a table's name, which is ours too.
pub fn statement(text: String) -> Statement {
    sqlx::query(AssertSqlSafe(text))
}

#[derive(Clone)]
pub struct Scratch {
    /// What the names of its tables and its procedure start with.
    pub name: String,
    pub url: String,
}

impl Scratch {
    pub async fn create(url: &str) -> anyhow::Result<Self> {
        let is_one_host = seckill_platform::hosts::one_url_each(url).len() == 1;
        anyhow::ensure!(is_one_host, "give --database-url with the primary's host alone");
        let scratch =
            Self { name: format!("loadtest_{:08x}", rand::random::<u32>()), url: url.to_owned() };
        scratch.run(include_str!("scratch.sql")).await?;
        Ok(scratch)
    }

    pub async fn remove(&self) -> anyhow::Result<()> {
        self.run("DROP TABLE scratch_stock, scratch_orders, scratch_ids; DROP PROCEDURE IF EXISTS scratch_buy").await
    }

    /// `scratch_` in the text stands for this run's names.
    pub async fn run(&self, statements: &str) -> anyhow::Result<()> {
        let statements = statements.replace("scratch_", &format!("{}_", self.name));
        self.connect().await?.execute(AssertSqlSafe(statements)).await?;
        Ok(())
    }

    /// At the product's isolation level.
    pub async fn connect(&self) -> anyhow::Result<MySqlConnection> {
        let mut connection =
            MySqlConnection::connect(&self.url).await.context("connecting to MySQL")?;
        connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED").await?;
        Ok(connection)
    }

    /// No orders, and a stock row for each of these figures.
    pub async fn restock(&self, rows: &[i64]) -> anyhow::Result<()> {
        let rows: Vec<String> =
            rows.iter().enumerate().map(|(row, units)| format!("({row}, {units}, 0)")).collect();
        self.run(&format!("TRUNCATE scratch_orders; DELETE FROM scratch_stock; INSERT INTO scratch_stock VALUES {}", rows.join(","))).await
    }

    /// Orders, and units left.
    pub async fn count(&self) -> anyhow::Result<(i64, i64)> {
        let name = &self.name;
        let query = format!(
            "SELECT (SELECT COUNT(*) FROM {name}_orders), CAST(SUM(units) AS SIGNED) FROM {name}_stock"
        );
        let row = self.connect().await?.fetch_one(statement(query)).await?;
        Ok((row.try_get(0)?, row.try_get(1)?))
    }

    pub fn insert_orders(&self, buyers: &[i64]) -> Statement {
        let insert = format!(
            "INSERT INTO {}_orders (buyer) VALUES {}",
            self.name,
            vec!["(?)"; buyers.len()].join(",")
        );
        buyers.iter().fold(statement(insert), |insert, buyer| insert.bind(*buyer))
    }

    pub fn take_unit(&self, row: i64) -> Statement {
        statement(format!(
            "UPDATE {}_stock SET units = units - 1 WHERE id = ? AND units > 0",
            self.name
        ))
        .bind(row)
    }
}

/// Without time-outs, since a baseline keeps the machine busy.
pub async fn connect_redis(url: &str) -> anyhow::Result<MultiplexedConnection> {
    let client = redis::Client::open(url).ok().context("it is not a valid Redis URL")?;
    let config =
        redis::AsyncConnectionConfig::new().set_response_timeout(None).set_connection_timeout(None);
    client
        .get_multiplexed_async_connection_with_config(&config)
        .await
        .context("connecting to Redis")
}
