use std::time::Duration;

use futures_util::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, Decode, Encode, Executor, MySql, MySqlConnection, Row as _, Sqlite, Type,
    mysql::MySqlRow, pool::PoolConnection, query::Query, sqlite::SqliteRow,
};
use tokio::sync::OwnedSemaphorePermit;

use super::{
    error::DatabaseError,
    statement::{Sql, Value, sql},
};

const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);
/// For statements that go through very many rows.
const SCAN_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_ROWS_PER_INSERT: usize = 256;

/// A connection from the pool, perhaps inside a transaction.
///
/// It may be dropped at any point, as happens to a gRPC handler whose caller hangs up. sqlx alone
/// would then pool a connection with a half-begun transaction, whose later writes never commit.
/// Here an open transaction is rolled back first, and an interrupted connection is closed.
pub struct Connection {
    pooled: Option<Pooled>,
    in_transaction: bool,
    interrupted: bool,
    timeout: Duration,
    /// Its part in a share of the pool; see `Database::share`.
    _permit: Option<OwnedSemaphorePermit>,
}

pub(super) enum Pooled {
    MySql(PoolConnection<MySql>),
    Sqlite(PoolConnection<Sqlite>),
}

impl Connection {
    pub(super) fn new(pooled: Pooled, permit: Option<OwnedSemaphorePermit>) -> Self {
        Self {
            pooled: Some(pooled),
            in_transaction: false,
            interrupted: false,
            timeout: STATEMENT_TIMEOUT,
            _permit: permit,
        }
    }

    pub fn is_sqlite(&self) -> bool {
        matches!(self.pooled, Some(Pooled::Sqlite(_)))
    }

    /// Allows statements that go through very many rows.
    pub fn for_scans(mut self) -> Self {
        self.timeout = SCAN_TIMEOUT;
        self
    }

    pub(super) async fn begin(mut self, statement: &'static str) -> Result<Self, DatabaseError> {
        self.in_transaction = true;
        self.run(|pooled| pooled.execute_unprepared(statement)).await?;
        Ok(self)
    }

    /// After an error the transaction may or may not have been committed.
    pub async fn commit(mut self) -> Result<(), DatabaseError> {
        self.run(|pooled| pooled.execute_unprepared("COMMIT")).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Gives the number of rows that matched, changed or not.
    pub fn execute(&mut self, statement: Sql) -> BoxFuture<'_, Result<u64, DatabaseError>> {
        Box::pin(async move { self.run(|pooled| pooled.execute(statement)).await })
    }

    pub fn fetch_all(&mut self, statement: Sql) -> BoxFuture<'_, Result<Vec<Row>, DatabaseError>> {
        Box::pin(async move { self.run(|pooled| pooled.fetch_all(statement)).await })
    }

    pub async fn fetch_optional(&mut self, statement: Sql) -> Result<Option<Row>, DatabaseError> {
        Ok(self.fetch_all(statement).await?.into_iter().next())
    }

    pub async fn fetch_one(&mut self, statement: Sql) -> Result<Row, DatabaseError> {
        self.fetch_optional(statement).await?.ok_or(sqlx::Error::RowNotFound.into())
    }

    /// Every row, as `read` turns it into a value.
    pub async fn fetch_as<T>(
        &mut self,
        statement: Sql,
        read: impl Fn(&Row) -> Result<T, DatabaseError>,
    ) -> Result<Vec<T>, DatabaseError> {
        self.fetch_all(statement).await?.iter().map(read).collect()
    }

    /// `head` is `INSERT INTO table (columns)`. Rows go in runs whose lengths are powers of two, so
    /// that a few prepared statements serve every batch.
    pub async fn insert<const COLUMNS: usize>(
        &mut self,
        head: &'static str,
        rows: Vec<[Value; COLUMNS]>,
    ) -> Result<(), DatabaseError> {
        let mut rows = rows.into_iter();
        while let Some(power) = rows.len().checked_ilog2() {
            let mut statement = sql(head);
            for (index, row) in rows.by_ref().take(MAX_ROWS_PER_INSERT.min(1 << power)).enumerate()
            {
                statement = statement.push(if index == 0 { " VALUES " } else { "," });
                statement.push_tuple(row);
            }
            self.execute(statement).await?;
        }
        Ok(())
    }

    /// A primary that has just been demoted is behind, and would look as if it had lost commits.
    pub fn confirm_primary(&mut self) -> BoxFuture<'_, Result<(), DatabaseError>> {
        Box::pin(async move {
            if self.run(Pooled::is_writable).await? {
                return Ok(());
            }
            self.interrupted = true;
            Err(DatabaseError::ReadOnly)
        })
    }

    async fn roll_back(mut self) {
        let Some(pooled) = &mut self.pooled else { return };
        let rollback =
            tokio::time::timeout(STATEMENT_TIMEOUT, pooled.execute_unprepared("ROLLBACK"));
        if let Ok(Ok(())) = rollback.await {
            self.interrupted = false;
        }
    }

    async fn run<'a, T, F: Future<Output = sqlx::Result<T>>>(
        &'a mut self,
        statement: impl FnOnce(&'a mut Pooled) -> F,
    ) -> Result<T, DatabaseError> {
        let usable = self.pooled.as_mut().filter(|_| !self.interrupted);
        let pooled = usable.ok_or(DatabaseError::TimedOut)?;
        self.interrupted = true;
        let result = tokio::time::timeout(self.timeout, statement(pooled)).await;
        let result = result.map_err(|_| DatabaseError::TimedOut)?;
        let result = result.map_err(DatabaseError::from);
        // Its server has been demoted. The next connection may reach the new primary.
        self.interrupted = result.as_ref().is_err_and(DatabaseError::is_read_only);
        result
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(pooled) = self.pooled.take() else { return };
        if self.interrupted {
            pooled.close();
        } else if self.in_transaction {
            // Marked as interrupted, it is closed if the rollback fails or never runs.
            let mut abandoned = Self::new(pooled, None);
            abandoned.interrupted = true;
            tokio::spawn(abandoned.roll_back());
        } else {
            pooled.release();
        }
    }
}

pub(super) async fn is_writable(connection: &mut MySqlConnection) -> sqlx::Result<bool> {
    let row = connection.fetch_one("SELECT CAST(@@GLOBAL.read_only AS SIGNED)").await?;
    Ok(row.try_get::<i64, _>(0)? == 0)
}

impl Pooled {
    async fn is_writable(&mut self) -> sqlx::Result<bool> {
        match self {
            Self::MySql(connection) => is_writable(connection).await,
            Self::Sqlite(_) => Ok(true),
        }
    }

    async fn execute_unprepared(&mut self, text: &'static str) -> sqlx::Result<()> {
        match self {
            Self::MySql(connection) => connection.execute(text).await.map(drop),
            Self::Sqlite(connection) => connection.execute(text).await.map(drop),
        }
    }

    async fn execute(&mut self, statement: Sql) -> sqlx::Result<u64> {
        Ok(match self {
            Self::MySql(connection) => {
                prepare(statement).execute(&mut **connection).await?.rows_affected()
            }
            Self::Sqlite(connection) => {
                prepare(statement).execute(&mut **connection).await?.rows_affected()
            }
        })
    }

    async fn fetch_all(&mut self, statement: Sql) -> sqlx::Result<Vec<Row>> {
        Ok(match self {
            Self::MySql(connection) => {
                let lock = statement.lock;
                let rows = prepare(statement.push(lock)).fetch_all(&mut **connection).await?;
                rows.into_iter().map(Row::MySql).collect()
            }
            Self::Sqlite(connection) => {
                let rows = prepare(statement).fetch_all(&mut **connection).await?;
                rows.into_iter().map(Row::Sqlite).collect()
            }
        })
    }

    /// The pool pings a connection that comes back, and would wait for ever on one that has frozen.
    fn release(self) {
        if let Self::MySql(mut connection) = self {
            tokio::spawn(async move {
                tokio::time::timeout(STATEMENT_TIMEOUT, connection.return_to_pool()).await
            });
        }
    }

    fn close(self) {
        match self {
            Self::MySql(mut connection) => connection.close_on_drop(),
            Self::Sqlite(mut connection) => connection.close_on_drop(),
        }
    }
}

fn prepare<D: sqlx::Database>(statement: Sql) -> Query<'static, D, D::Arguments>
where
    for<'q> i64: Encode<'q, D> + Type<D>,
    for<'q> Option<i64>: Encode<'q, D> + Type<D>,
    for<'q> String: Encode<'q, D> + Type<D>,
    for<'q> Vec<u8>: Encode<'q, D> + Type<D>,
{
    let query = sqlx::query(AssertSqlSafe(statement.text));
    statement.values.into_iter().fold(query, |query, value| match value {
        Value::Null => query.bind(None::<i64>),
        Value::Integer(value) => query.bind(value),
        Value::Text(value) => query.bind(value),
        Value::Bytes(value) => query.bind(value),
    })
}

pub enum Row {
    MySql(MySqlRow),
    Sqlite(SqliteRow),
}

impl Row {
    /// Unchecked, since MySQL and MariaDB report different types for the same column.
    pub fn get<'r, T: Decode<'r, MySql> + Decode<'r, Sqlite>>(
        &'r self,
        column: &str,
    ) -> Result<T, DatabaseError> {
        Ok(match self {
            Self::MySql(row) => row.try_get_unchecked(column)?,
            Self::Sqlite(row) => row.try_get_unchecked(column)?,
        })
    }

    /// A text column that holds one of a set of names.
    pub fn parse<T>(
        &self,
        column: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, DatabaseError> {
        parse(self.get(column)?).ok_or(DatabaseError::Unreadable(column))
    }

    /// A binary column that holds an encoded message, or NULL.
    pub fn decode<'r, T, E>(
        &'r self,
        column: &'static str,
        decode: impl FnOnce(&'r [u8]) -> Result<T, E>,
    ) -> Result<Option<T>, DatabaseError> {
        let message = self.get::<Option<&[u8]>>(column)?.map(decode).transpose();
        message.map_err(|_| DatabaseError::Unreadable(column))
    }
}
