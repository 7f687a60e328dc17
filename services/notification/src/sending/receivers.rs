//! Who gets a channel's deliveries: the real receiver, or a rehearsal's stand-in.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use seckill_domain::Sale;
use seckill_proto::Channel;

use super::throttle::Throttle;
use crate::transport::Transport;

const MAX_STAND_INS: usize = 8;

pub struct Receiver {
    pub transport: Box<dyn Transport>,
    pub throttle: Throttle,
}

/// Makes the way to a stand-in, from its `host:port`.
type Connect = Box<dyn Fn(&str) -> anyhow::Result<Box<dyn Transport>> + Send + Sync>;

pub struct Receivers {
    pub channel: Channel,
    /// `None` if the channel is switched off.
    pub real: Option<Arc<Receiver>>,
    concurrency: usize,
    connect: Connect,
    stand_ins: Mutex<HashMap<String, Arc<Receiver>>>,
}

impl Receivers {
    pub fn new(
        channel: Channel,
        real: Option<Box<dyn Transport>>,
        concurrency: usize,
        connect: Connect,
    ) -> Self {
        let name = if channel == Channel::Mail { "mail delivery" } else { "webhook delivery" };
        let real = real.map(|transport| Receiver::new(transport, name, concurrency));
        Self { channel, real, concurrency, connect, stand_ins: Mutex::default() }
    }

    /// `sale` is `None` for an account's mail.
    pub fn of(&self, sale: Option<&Sale>) -> anyhow::Result<Option<Arc<Receiver>>> {
        let rehearsal = sale.and_then(|sale| sale.terms.rehearsal.as_ref());
        let address = rehearsal.and_then(|rehearsal| match self.channel {
            Channel::Mail => rehearsal.mail_receiver.as_ref(),
            _ => rehearsal.webhook_receiver.as_ref(),
        });
        let Some(address) = address else { return Ok(self.real.clone()) };
        let mut stand_ins = self.stand_ins.lock();
        if !stand_ins.contains_key(address) {
            if stand_ins.len() >= MAX_STAND_INS {
                stand_ins.clear();
            }
            let receiver = Receiver::new(
                (self.connect)(address)?,
                "a rehearsal's receiver, until `seckill loadtest clean`",
                self.concurrency,
            );
            stand_ins.insert(address.clone(), receiver);
        }
        Ok(stand_ins.get(address).cloned())
    }
}

impl Receiver {
    fn new(transport: Box<dyn Transport>, name: &'static str, concurrency: usize) -> Arc<Self> {
        let most = concurrency.min(transport.most_at_once());
        Arc::new(Self { transport, throttle: Throttle::new(name, most) })
    }
}
