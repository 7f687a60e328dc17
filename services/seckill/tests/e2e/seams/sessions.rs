use std::time::Duration;

use seckill_gateway::identity::sessions::{RedisSessions, Sessions, SqliteSessions};
use seckill_proto::{Buyer, Session};

use super::{Kept, redis_link, sqlite_database};
use crate::harness::until;

on_both_sides!(redis, sqlite: a_session_lasts_until_it_is_removed, a_session_runs_out,
    a_floor_ends_an_accounts_older_sessions_even_those_stored_later);

const HOUR: Duration = Duration::from_secs(3600);

struct Side(Box<dyn Sessions>, #[expect(dead_code)] Kept);

impl Side {
    async fn redis() -> Self {
        let (link, kept) = redis_link().await;
        Self(Box::new(RedisSessions(link)), kept)
    }

    async fn sqlite() -> Self {
        let (database, kept) = sqlite_database().await;
        Self(Box::new(SqliteSessions(database)), kept)
    }
}

fn session(id: &str) -> Session {
    let buyer =
        Buyer { id: id.into(), email: Some("用户@example.com".into()), ..Default::default() };
    Session { buyer: Some(buyer), generation: 1 }
}

async fn a_floor_ends_an_accounts_older_sessions_even_those_stored_later(Side(sessions, _): &Side) {
    sessions.put(&[1; 32], &session("a"), HOUR).await.unwrap();
    sessions.set_floor("a", 2, HOUR).await.unwrap();
    sessions.put(&[2; 32], &session("a"), HOUR).await.unwrap();
    sessions.put(&[3; 32], &Session { generation: 2, ..session("a") }, HOUR).await.unwrap();
    sessions.put(&[4; 32], &session("b"), HOUR).await.unwrap();
    for (token, lives) in [(1, false), (2, false), (3, true), (4, true)] {
        assert_eq!(sessions.get(&[[token; 32]]).await.unwrap()[0].is_some(), lives);
    }
}

async fn a_session_lasts_until_it_is_removed(Side(sessions, _): &Side) {
    sessions.put(&[1; 32], &session("a"), HOUR).await.unwrap();
    sessions.put(&[2; 32], &session("b"), HOUR).await.unwrap();
    assert_eq!(sessions.get(&[[1; 32]]).await.unwrap()[0], Some(session("a")));
    for _ in 0..2 {
        sessions.remove(&[1; 32]).await.unwrap();
    }
    assert_eq!(sessions.get(&[[1; 32]]).await.unwrap()[0], None);
    assert_eq!(
        sessions.get(&[[1; 32], [2; 32], [3; 32]]).await.unwrap(),
        [None, Some(session("b")), None]
    );
}

async fn a_session_runs_out(Side(sessions, _): &Side) {
    sessions.put(&[2; 32], &session("b"), HOUR).await.unwrap();
    sessions.put(&[1; 32], &session("a"), Duration::from_millis(50)).await.unwrap();
    until("it has run out", async || sessions.get(&[[1; 32]]).await.unwrap()[0].is_none()).await;
    assert!(sessions.get(&[[2; 32]]).await.unwrap()[0].is_some());
}
