//! The servers' data as text that every supported version of them can load.

use std::fs;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, Row};

use super::{fixture, read_fixture};
use crate::harness::{App, Queues};

const MYSQL: &str = "servers/mysql.sql";
const REDIS: &str = "servers/redis.txt";
const QUEUES: &str = "servers/queues.txt";

/// In the `.txt` files a line is a list of words, and a word is percent-encoded bytes.
type Words = Vec<Vec<u8>>;
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

pub async fn save(app: &App) {
    let servers = app.servers();
    fs::write(fixture(MYSQL), mysql_statements(&servers.mysql.url).await).unwrap();
    write_lines(REDIS, &redis_commands(app).await);
    write_lines(QUEUES, &take_messages(&servers.queues).await);
}

pub async fn load(app: &App) {
    let servers = app.servers();
    servers.mysql.run(read_fixture(MYSQL)).await;
    let mut redis = servers.redis.connect().await;
    for words in read_lines(REDIS) {
        redis::Cmd::new().arg(&words).exec_async(&mut redis).await.unwrap();
    }
    for words in read_lines(QUEUES) {
        servers.queues.publish(str::from_utf8(&words[0]).unwrap(), &words[1..]).await;
    }
}

fn write_lines(name: &str, lines: &[Words]) {
    let line = |words: &Words| {
        let encoded = words.iter().map(|word| percent_encode(word, ESCAPED).to_string());
        encoded.collect::<Vec<_>>().join(" ") + "\n"
    };
    fs::write(fixture(name), lines.iter().map(line).collect::<String>()).unwrap();
}

fn read_lines(name: &str) -> Vec<Words> {
    let words =
        |line: &str| line.split(' ').map(|word| percent_decode_str(word).collect()).collect();
    read_fixture(name).lines().map(words).collect()
}

async fn mysql_statements(url: &str) -> String {
    let mut connection = MySqlConnection::connect(url).await.unwrap();
    let mut column = async |query: String, index: usize| -> Vec<String> {
        let rows = sqlx::raw_sql(AssertSqlSafe(query)).fetch_all(&mut connection).await.unwrap();
        rows.iter().map(|row| row.get_unchecked(index)).collect()
    };
    let mut statements = String::from("SET foreign_key_checks = 0, time_zone = '+00:00';\n");
    column(statements.clone(), 0).await;
    for table in column("SHOW TABLES".into(), 0).await {
        // MariaDB does not know MySQL's default collation.
        let create = column(format!("SHOW CREATE TABLE {table}"), 1).await.remove(0);
        statements += &format!("\n{};\n", create.replace(" COLLATE=utf8mb4_0900_ai_ci", ""));

        let stored = format!("SHOW COLUMNS FROM {table} WHERE Extra <> 'STORED GENERATED'");
        let (names, types) = (column(stored.clone(), 0).await, column(stored, 1).await);
        let literals = names.iter().zip(&types).map(|(name, kind)| literal_of(name, kind));
        let literals = literals.collect::<Vec<_>>().join(", ");
        let query = format!("SELECT CONCAT('(', CONCAT_WS(', ', {literals}), ')') FROM {table}");
        let rows = column(query, 0).await;
        if !rows.is_empty() {
            let (names, rows) = (names.join("`, `"), rows.join(",\n"));
            statements += &format!("INSERT INTO `{table}` (`{names}`) VALUES\n{rows};\n");
        }
    }
    statements
}

/// An expression that writes the column's value as SQL.
fn literal_of(column: &str, column_type: &str) -> String {
    let literal = if column_type.contains("binary") || column_type.contains("blob") {
        format!("CONCAT('x''', HEX(`{column}`), '''')")
    } else if column_type.contains("int") {
        format!("`{column}`")
    } else {
        format!("QUOTE(CONVERT(`{column}` USING utf8mb4))")
    };
    format!("COALESCE({literal}, 'NULL')")
}

/// Commands, because an older Redis refuses a newer one's `DUMP`. A key's time to live starts
/// again when it is loaded.
async fn redis_commands(app: &App) -> Vec<Words> {
    let (redis, mut commands) = (&app.servers().redis, Vec::new());
    let mut keys: Vec<String> = redis.run(&["KEYS", "*"]).await;
    keys.sort();
    for key in &keys {
        let command =
            |name: &str, values: Words| [vec![name.into(), key.clone().into()], values].concat();
        let ttl_ms: i64 = redis.run(&["PTTL", key]).await;
        // Such as a follower's lease, which would be gone before the next gateway has started.
        if ttl_ms != -1 && ttl_ms < 10_000 {
            continue;
        }
        commands.push(match &*redis.run::<String>(&["TYPE", key]).await {
            "string" => command("SET", vec![redis.run(&["GET", key]).await]),
            "hash" => command("HSET", redis.run(&["HGETALL", key]).await),
            "zset" => {
                // Backwards, each score comes before its member.
                let mut pairs: Words = redis.run(&["ZRANGE", key, "0", "-1", "WITHSCORES"]).await;
                pairs.reverse();
                command("ZADD", pairs)
            }
            other => panic!("{key} is a {other}"),
        });
        if ttl_ms > 0 {
            commands.push(command("PEXPIRE", vec![ttl_ms.to_string().into()]));
        }
    }
    commands
}

async fn take_messages(queues: &Queues) -> Vec<Words> {
    let connection = lapin::Connection::connect(&queues.url, Default::default()).await.unwrap();
    let (channel, mut messages) = (connection.create_channel().await.unwrap(), Vec::new());
    for queue in ["kills", "events"] {
        let name = format!("{}.{queue}.v1", queues.prefix);
        let next = async || channel.basic_get(name.as_str().into(), Default::default()).await;
        while let Some(message) = next().await.unwrap() {
            messages.push(vec![queue.into(), message.delivery.data]);
        }
    }
    messages
}
