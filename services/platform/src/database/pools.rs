//! The pools of connections, and the ways to get a connection from them.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use sqlx::{
    Executor, MySqlPool, SqlitePool,
    migrate::{MigrateError, Migrator},
};
use tokio::sync::Semaphore;

use super::{
    connection::{Connection, Pooled},
    error::DatabaseError,
    statement::Sql,
};

pub(super) const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);

/// A commit is on disk when it returns, and reads see every commit before them.
#[derive(Clone)]
pub struct Database {
    pub(super) pools: Pools,
    pub(super) share: Option<Arc<Semaphore>>,
}

#[derive(Clone)]
pub(super) enum Pools {
    MySql(MySqlPool),
    Sqlite { writer: SqlitePool, readers: SqlitePool },
}

impl Database {
    /// The same database, for a user who may have only so many of its connections at once.
    pub fn share(&self, connections: usize) -> Self {
        Self { pools: self.pools.clone(), share: Some(Arc::new(Semaphore::new(connections))) }
    }

    /// For reading, one statement at a time.
    pub fn read(&self) -> BoxFuture<'_, Result<Connection, DatabaseError>> {
        Box::pin(async move {
            let permit = match self.share.clone() {
                Some(share) => {
                    let permit = tokio::time::timeout(ACQUIRE_TIMEOUT, share.acquire_owned()).await;
                    permit.map_err(|_| DatabaseError::TimedOut)?.ok()
                }
                None => None,
            };
            let pooled = match &self.pools {
                Pools::MySql(pool) => Pooled::MySql(pool.acquire().await?),
                Pools::Sqlite { readers, .. } => Pooled::Sqlite(readers.acquire().await?),
            };
            Ok(Connection::new(pooled, permit))
        })
    }

    /// For reading, with every statement seeing the same instant.
    pub async fn snapshot(&self) -> Result<Connection, DatabaseError> {
        let begin = match &self.pools {
            Pools::MySql(_) => {
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION READ ONLY"
            }
            Pools::Sqlite { .. } => "BEGIN",
        };
        self.read().await?.begin(begin).await
    }

    /// For writing. Nothing is kept unless [`Connection::commit`] is called.
    pub fn transaction(&self) -> BoxFuture<'_, Result<Connection, DatabaseError>> {
        Box::pin(async move {
            match &self.pools {
                Pools::MySql(_) => self.read().await?.begin("BEGIN").await,
                Pools::Sqlite { writer, .. } => {
                    Connection::new(Pooled::Sqlite(writer.acquire().await?), None)
                        .begin("BEGIN IMMEDIATE")
                        .await
                }
            }
        })
    }

    /// A transaction of one statement. Gives the number of rows that matched.
    pub async fn write(&self, statement: Sql) -> Result<u64, DatabaseError> {
        let mut transaction = self.transaction().await?;
        let rows = transaction.execute(statement).await?;
        transaction.commit().await.map(|()| rows)
    }

    /// Applies the migrations that are missing, one process at a time.
    pub async fn migrate(&self, mut migrator: Migrator) -> Result<(), MigrateError> {
        match &self.pools {
            Pools::MySql(pool) => {
                // sqlx's own lock waits -1 s, which MariaDB takes as not waiting at all.
                // Ours ends with this connection.
                let mut connection = pool.acquire().await?.detach();
                let lock = "SELECT GET_LOCK(CONCAT('seckill.', MD5(DATABASE())), 86400)";
                connection.execute(lock).await?;
                migrator.set_locking(false).run(&mut connection).await
            }
            Pools::Sqlite { writer, .. } => migrator.run(writer).await,
        }
    }

    /// Empties SQLite's write-ahead log, which still holds what has been overwritten. A reader that
    /// is under way can prevent it. MySQL's logs are its operator's to expire.
    pub async fn drop_old_copies(&self) -> Result<(), DatabaseError> {
        if let Pools::Sqlite { writer, .. } = &self.pools {
            writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(())
    }

    pub fn is_sqlite(&self) -> bool {
        matches!(self.pools, Pools::Sqlite { .. })
    }

    /// Waits for the connections in use.
    pub fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            match &self.pools {
                Pools::MySql(pool) => pool.close().await,
                Pools::Sqlite { writer, readers } => {
                    // Only a writer that closes last folds the write-ahead log into the file.
                    readers.close().await;
                    writer.close().await;
                }
            }
        })
    }
}
