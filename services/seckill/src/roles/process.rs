//! The life of a process that serves.

use seckill_platform::{lifecycle::Lifecycle, metrics::Metrics, net, ops, telemetry::Telemetry};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use crate::settings::LogArgs;

pub struct Process {
    pub lifecycle: Lifecycle,
    pub metrics: Metrics,
    telemetry: Telemetry,
}

impl Process {
    pub fn new(
        role: &'static str,
        logs: &LogArgs,
        default_level: tracing::Level,
    ) -> anyhow::Result<Self> {
        let telemetry = logs.start(role, default_level)?;
        // The usual soft limit of 1,024 files is no crowd. If this fails, that limit stays.
        let _ = rlimit::increase_nofile_limit(u64::MAX);

        let process =
            Self { lifecycle: Lifecycle::default(), metrics: Metrics::default(), telemetry };
        process.stop_on(SignalKind::terminate())?;
        process.stop_on(SignalKind::interrupt())?;
        Ok(process)
    }

    pub fn stop_on(&self, kind: SignalKind) -> anyhow::Result<()> {
        let (mut signals, lifecycle) = (signal(kind)?, self.lifecycle.clone());
        tokio::spawn(async move {
            signals.recv().await;
            tracing::info!("stopping");
            lifecycle.stop();
            // Asked twice, it stops as if it had been killed, which loses nothing.
            signals.recv().await;
            std::process::exit(1);
        });
        Ok(())
    }

    pub async fn serve_ops(&self, address: &str) -> anyhow::Result<()> {
        ops::serve(listen(address, "SECKILL_OPS_ADDR").await?, &self.lifecycle, &self.metrics);
        Ok(())
    }

    /// Runs `start`, which may wait for servers; then reports ready, and runs until it is stopped.
    pub async fn run(&self, start: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
        let started = self.lifecycle.unless_stopping(start).await;
        if let Some(Ok(())) = started {
            self.lifecycle.set_ready();
            tracing::info!("ready");
        } else {
            self.lifecycle.stop();
        }
        let finished = self.lifecycle.finished().await;
        self.telemetry.flush().await;
        started.unwrap_or(Ok(())).and(finished)
    }
}

pub async fn listen(address: &str, setting: &'static str) -> anyhow::Result<TcpListener> {
    let listener = net::listen(address, setting).await?;
    tracing::info!(setting, address = %listener.local_addr()?, "listening");
    Ok(listener)
}
