//! What becomes of a connection that is dropped in mid-work.

use futures_util::FutureExt;
use seckill_platform::database::{Connection, Sql, sql};

use crate::harness::{PrivateDatabase, eventually, until};

async fn number(connection: &mut Connection, query: Sql) -> i64 {
    connection.fetch_one(query).await.unwrap().get("n").unwrap()
}

async fn id_of(connection: &mut Connection) -> i64 {
    number(connection, sql("SELECT CONNECTION_ID() AS n")).await
}

#[tokio::test]
async fn a_dropped_transaction_is_rolled_back_before_its_connection_is_used_again() {
    let private = PrivateDatabase::migrated().await;
    let database = private.open().await;
    let mut dropped = database.transaction().await.unwrap();
    let id = id_of(&mut dropped).await;
    dropped.execute(sql("DELETE FROM schema_info")).await.unwrap();
    drop(dropped);

    let mut reused = eventually("the pool hands it out again", async || {
        let mut connection = database.read().await.unwrap();
        (id_of(&mut connection).await == id).then_some(connection)
    })
    .await;
    assert_eq!(number(&mut reused, sql("SELECT COUNT(*) AS n FROM schema_info")).await, 1);
}

#[tokio::test]
async fn a_connection_dropped_in_mid_statement_is_closed() {
    let private = PrivateDatabase::empty().await;
    let database = private.open().await;
    let mut dropped = database.read().await.unwrap();
    let id = id_of(&mut dropped).await;
    assert!(dropped.execute(sql("DO SLEEP(0.1)")).now_or_never().is_none());
    drop(dropped);

    until("the server has lost it", async || {
        let mut connection = database.read().await.unwrap();
        assert_ne!(id_of(&mut connection).await, id, "the pool handed it out again");
        let query = sql("SELECT COUNT(*) AS n FROM information_schema.processlist WHERE id = ?");
        number(&mut connection, query.bind(id)).await == 0
    })
    .await;
}
