//! A process's tasks, from readiness to an orderly stop.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, anyhow};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// Under the 30 s that Kubernetes allows by default.
const SHUTDOWN_DEADLINE: Duration = Duration::from_secs(20);

/// Stopping goes in this order: readiness is withdrawn, intake finishes what it has taken on,
/// then the workers that it relied on end. A task that ends early stops the whole process.
#[derive(Clone, Default)]
pub struct Lifecycle(Arc<State>);

#[derive(Default)]
struct State {
    ready: AtomicBool,
    intake: Stage,
    workers: Stage,
    failure: OnceLock<String>,
}

#[derive(Default)]
struct Stage {
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Lifecycle {
    pub fn set_ready(&self) {
        self.0.ready.store(true, Ordering::Relaxed);
    }

    pub fn is_ready(&self) -> bool {
        self.0.ready.load(Ordering::Relaxed) && !self.is_stopping()
    }

    pub fn stop(&self) {
        self.0.intake.stop.cancel();
    }

    pub fn is_stopping(&self) -> bool {
        self.0.intake.stop.is_cancelled()
    }

    /// Resolves when intake should stop taking on work.
    pub fn stopping(&self) -> impl Future<Output = ()> + Send + use<> {
        self.0.intake.stop.clone().cancelled_owned()
    }

    /// Runs `work`, but gives `None` as soon as the process is stopping.
    pub async fn unless_stopping<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.0.intake.stop.run_until_cancelled(work).await
    }

    /// Runs a task that watches [`Self::stopping`], and is waited for.
    pub fn spawn_intake(
        &self,
        name: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        self.supervise(&self.0.intake, name, task);
    }

    /// Runs a task that is dropped, wherever it is, once intake has drained.
    pub fn spawn_worker(
        &self,
        name: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        self.spawn_worker_then(name, task, async {});
    }

    /// Like [`Self::spawn_worker`], with a last step that is waited for.
    pub fn spawn_worker_then(
        &self,
        name: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
        last_step: impl Future<Output = ()> + Send + 'static,
    ) {
        let stop = self.0.workers.stop.clone();
        self.supervise(&self.0.workers, name, async move {
            stop.run_until_cancelled(task).await;
            last_step.await;
        });
    }

    fn supervise(
        &self,
        stage: &Stage,
        name: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        let (lifecycle, task) = (self.clone(), tokio::spawn(task));
        stage.tasks.spawn(async move {
            if task.await.is_err() || !lifecycle.is_stopping() {
                lifecycle.0.failure.get_or_init(|| format!("the {name} task died"));
                lifecycle.stop();
            }
        });
    }

    /// Waits for [`Self::stop`] or a dead task, then winds everything down.
    pub async fn finished(&self) -> anyhow::Result<()> {
        self.stopping().await;
        let wind_down = async {
            for stage in [&self.0.intake, &self.0.workers] {
                stage.stop.cancel();
                stage.tasks.close();
                stage.tasks.wait().await;
            }
        };
        tokio::time::timeout(SHUTDOWN_DEADLINE, wind_down)
            .await
            .with_context(|| format!("work was still in flight after {SHUTDOWN_DEADLINE:?}"))?;
        self.0.failure.get().map_or(Ok(()), |failure| Err(anyhow!("{failure}")))
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::{mpsc, oneshot};

    use super::*;

    #[tokio::test]
    async fn a_task_that_ends_early_stops_the_process_with_its_name() {
        let lifecycle = Lifecycle::default();
        lifecycle.set_ready();
        lifecycle.spawn_worker("sweeper", async {});
        assert_eq!(lifecycle.finished().await.unwrap_err().to_string(), "the sweeper task died");
        assert!(!lifecycle.is_ready());
    }

    #[tokio::test]
    async fn workers_serve_intake_until_it_has_drained() {
        let lifecycle = Lifecycle::default();
        let (ask, mut questions) = mpsc::channel::<oneshot::Sender<u8>>(1);
        lifecycle.spawn_worker("worker", async move {
            while let Some(reply) = questions.recv().await {
                reply.send(7).unwrap();
            }
        });
        let stopping = lifecycle.stopping();
        lifecycle.spawn_intake("intake", async move {
            stopping.await;
            let (reply, answer) = oneshot::channel();
            ask.send(reply).await.unwrap();
            assert_eq!(answer.await, Ok(7));
        });
        lifecycle.stop();
        lifecycle.finished().await.unwrap();
    }
}
