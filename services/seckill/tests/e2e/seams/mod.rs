//! One contract suite for each seam, run against both of its sides.

/// Makes two tests of each function: each side's constructor gives the fixture that it takes.
macro_rules! on_both_sides {
    ($first:ident, $second:ident: $($test:ident),+ $(,)?) => {
        on_both_sides!(@side $first: $($test),+);
        on_both_sides!(@side $second: $($test),+);
    };
    (@side $side:ident: $($test:ident),+) => {
        mod $side {
            $(#[tokio::test]
            async fn $test() {
                super::$test(&super::Side::$side().await).await;
            })+
        }
    };
}

mod counts;
mod database;
mod events;
mod gate;
mod mailer;
mod room;
mod sessions;
mod simulation;
mod submit;

use seckill_gateway::redis_link::{RedisLink, RedisServer};
use seckill_platform::{database::Database, lifecycle::Lifecycle};
use tempfile::TempDir;

use crate::harness::{PrivateDatabase, PrivateRedis};

/// Whatever a fixture must keep alive.
type Kept = Box<dyn std::any::Any>;

async fn mysql_database() -> (Database, Kept) {
    let private = PrivateDatabase::migrated().await;
    (private.open().await, Box::new(private))
}

async fn sqlite_database() -> (Database, Kept) {
    let folder = TempDir::new().unwrap();
    let database = Database::sqlite(&folder.path().join("test.db")).await.unwrap();
    seckill_migrations::migrate(&database).await.unwrap();
    (database, Box::new(folder))
}

async fn redis_link() -> (RedisLink, Kept) {
    let redis = PrivateRedis::start().await;
    let link = RedisServer::new(&redis.url).unwrap().connect(&Lifecycle::default());
    link.connected().await;
    (link, Box::new(redis))
}
