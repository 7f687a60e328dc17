//! The rooms in Redis. `visit.lua` describes their keys.

use async_trait::async_trait;
use redis::{Script, cmd};

use super::{
    FIRST_LATE_SCORE, GRACE_MS, Headcount, KEEP_FOR_MS, LONGEST_RETRY_BEFORE_START_SECS,
    LONGEST_RETRY_SECS, MAX_GUESTS, MAX_STEPS, Place, Room, RoomAction, RoomConfig, SETTLE_MS,
    Visit,
};
use crate::backends::{
    Unavailable,
    redis_link::{RedisLink, sale_key},
};

const GUESTS: &str = "room:guests";
const LINE: &str = "room:line";

pub struct RedisRoom {
    link: RedisLink,
    visit: Script,
}

impl RedisRoom {
    pub fn new(link: RedisLink) -> Self {
        Self { link, visit: Script::new(include_str!("visit.lua")) }
    }
}

#[async_trait]
impl Room for RedisRoom {
    async fn visit(
        &self,
        config: &RoomConfig,
        visits: &[Visit],
    ) -> Result<Vec<Place>, Unavailable> {
        let mut call = self.visit.prepare_invoke();
        for name in [GUESTS, LINE, "room:clock"] {
            call.key(sale_key(config.sale_id, name));
        }
        for wants in 0..=config.turns.len() {
            call.key(sale_key(config.sale_id, &format!("room:turns:{wants}")));
        }
        call.arg(&[config.now_ms, config.starts_at_ms, config.passes_per_sec, config.turn_ms])
            .arg(&[FIRST_LATE_SCORE, MAX_GUESTS as i64, GRACE_MS, SETTLE_MS])
            .arg(&[
                LONGEST_RETRY_BEFORE_START_SECS,
                LONGEST_RETRY_SECS,
                MAX_STEPS as i64,
                KEEP_FOR_MS,
            ]);
        call.arg(&config.turns);
        for Visit { holder, wants, errand } in visits {
            call.arg(&holder[..]).arg(wants.map_or(0, |variant| variant + 1)).arg(match errand {
                RoomAction::Join { lot } => ("join", *lot),
                RoomAction::Ask => ("ask", 0),
                RoomAction::StandAside => ("stand aside", 0),
                RoomAction::EndTurn => ("end turn", 0),
            });
        }
        let places: Vec<[i64; 2]> = self.link.invoke(&call).await?;
        let read = |[position, retry_after_secs]: [i64; 2]| match position {
            0 => Place::Unknown,
            -1 => Place::Aside,
            -2 => Place::Admitted,
            _ => Place::InLine { position, retry_after_secs },
        };
        Ok(places.into_iter().map(read).collect())
    }

    async fn count(&self, sale_id: i64) -> Result<Headcount, Unavailable> {
        Ok(Headcount {
            arrived: self.link.query(cmd("HLEN").arg(sale_key(sale_id, GUESTS))).await?,
            in_line: self.link.query(cmd("ZCARD").arg(sale_key(sale_id, LINE))).await?,
        })
    }
}
