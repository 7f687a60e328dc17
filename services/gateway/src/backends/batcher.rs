//! Serves many requests with one call. A batch is whatever arrived during the call before it, so
//! the batcher needs no timer, and batches grow with the load.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use futures_util::FutureExt;
use parking_lot::Mutex;
use seckill_platform::trace;
use tokio::{sync::oneshot, time::Instant};
use tracing::{Instrument, Span};

use crate::backends::Unavailable;

pub const MAX_BATCH: usize = 512;
const MAX_WAITING: usize = 50_000;
/// Behind calls that each run into a time-out, a long queue would wait for minutes.
const MAX_WAIT: Duration = Duration::from_secs(3);

type Answer<R> = Result<R, Unavailable>;
pub type Reply<R> = oneshot::Sender<Answer<R>>;

pub struct Batcher<T, R> {
    name: &'static str,
    queue: Arc<Mutex<Queue<T, R>>>,
}

struct Queue<T, R> {
    jobs: VecDeque<Job<T, R>>,
    /// Answers a job for which there is no room or no time.
    refuse: fn(T, Unavailable) -> Answer<R>,
    running: bool,
}

struct Job<T, R> {
    input: T,
    arrived: Instant,
    traceparent: String,
    reply: Reply<R>,
}

/// The work goes on whether or not anybody waits for its answer.
pub struct Pending<R>(oneshot::Receiver<Answer<R>>);

impl<R> Pending<R> {
    pub async fn answer(self) -> Answer<R> {
        self.0.await.unwrap_or_else(|lost| Err(Unavailable::new("the request was lost", lost)))
    }
}

impl<T: Send + 'static, R: Send + 'static> Batcher<T, R> {
    pub fn new(name: &'static str) -> Self {
        Self::with_fallback(name, |_, busy| Err(busy))
    }

    pub fn with_fallback(name: &'static str, refuse: fn(T, Unavailable) -> Answer<R>) -> Self {
        Self {
            name,
            queue: Arc::new(Mutex::new(Queue { jobs: VecDeque::new(), refuse, running: false })),
        }
    }

    /// `call` gives one answer for each input, in order. Every caller must pass the same `call`:
    /// the one that finds the batcher idle serves the others too.
    pub fn enqueue<C, F>(
        &self,
        input: T,
        context: &Arc<C>,
        call: fn(Arc<C>, Vec<T>) -> F,
    ) -> Pending<R>
    where
        C: Send + Sync + ?Sized + 'static,
        F: Future<Output = Answer<Vec<R>>> + Send + 'static,
    {
        self.enqueue_for(input, context, move |context, inputs, replies| async move {
            answer_all(replies, call(context, inputs).await)
        })
    }

    /// For a `serve` that gives the answers itself, or forwards them to another batcher.
    pub fn enqueue_for<C, F>(
        &self,
        input: T,
        context: &Arc<C>,
        serve: impl Fn(Arc<C>, Vec<T>, Vec<Reply<R>>) -> F + Send + 'static,
    ) -> Pending<R>
    where
        C: Send + Sync + ?Sized + 'static,
        F: Future<Output = ()> + Send + 'static,
    {
        let (reply, pending) = oneshot::channel();
        self.forward(input, reply, context, serve);
        Pending(pending)
    }

    pub fn forward<C, F>(
        &self,
        input: T,
        reply: Reply<R>,
        context: &Arc<C>,
        serve: impl Fn(Arc<C>, Vec<T>, Vec<Reply<R>>) -> F + Send + 'static,
    ) where
        C: Send + Sync + ?Sized + 'static,
        F: Future<Output = ()> + Send + 'static,
    {
        let job = Job { input, arrived: Instant::now(), traceparent: trace::current(), reply };
        let mut queue = self.queue.lock();
        if queue.jobs.len() >= MAX_WAITING {
            let _ = job.reply.send((queue.refuse)(job.input, Unavailable::busy(self.name)));
            return;
        }
        queue.jobs.push_back(job);
        if !std::mem::replace(&mut queue.running, true) {
            tokio::spawn(run(self.name, self.queue.clone(), context.clone(), serve));
        }
    }
}

pub fn answer_all<R>(replies: Vec<Reply<R>>, answers: Answer<Vec<R>>) {
    match answers {
        Ok(answers) => {
            replies.into_iter().zip(answers).for_each(|(reply, answer)| _ = reply.send(Ok(answer)))
        }
        Err(error) => replies.into_iter().for_each(|reply| _ = reply.send(Err(error.clone()))),
    }
}

async fn run<T, R, C: ?Sized, F: Future<Output = ()>>(
    name: &'static str,
    queue: Arc<Mutex<Queue<T, R>>>,
    context: Arc<C>,
    serve: impl Fn(Arc<C>, Vec<T>, Vec<Reply<R>>) -> F,
) {
    loop {
        // Lets in the requests that are ready to run: a call that never waits would serve each alone.
        tokio::task::yield_now().await;
        let Some(jobs) = next_batch(name, &queue) else { return };
        let span = span_of(name, &jobs);
        let (inputs, replies): (Vec<T>, Vec<_>) =
            jobs.into_iter().map(|job| (job.input, job.reply)).unzip();
        // A panic costs one batch, and does not leave the queue marked as running for good.
        let served = serve(context.clone(), inputs, replies).instrument(span);
        let _ = std::panic::AssertUnwindSafe(served).catch_unwind().await;
    }
}

fn span_of<T, R>(name: &'static str, jobs: &[Job<T, R>]) -> Span {
    if jobs.iter().all(|job| job.traceparent.is_empty()) {
        return Span::none();
    }
    let span = tracing::info_span!("batch", otel.name = name, size = jobs.len());
    trace::continue_from(span, jobs.iter().map(|job| &*job.traceparent))
}

fn next_batch<T, R>(name: &'static str, queue: &Mutex<Queue<T, R>>) -> Option<Vec<Job<T, R>>> {
    let mut queue = queue.lock();
    while let Some(stale) = queue.jobs.pop_front_if(|job| job.arrived.elapsed() > MAX_WAIT) {
        let _ = stale.reply.send((queue.refuse)(stale.input, Unavailable::busy(name)));
    }
    let size = queue.jobs.len().min(MAX_BATCH);
    queue.running = size > 0;
    if size == 0 {
        queue.jobs.shrink_to(MAX_BATCH);
        return None;
    }
    Some(queue.jobs.drain(..size).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn double(sizes: Arc<Mutex<Vec<usize>>>, inputs: Vec<usize>) -> Answer<Vec<usize>> {
        sizes.lock().push(inputs.len());
        assert!(!inputs.contains(&usize::MAX));
        Ok(inputs.into_iter().map(|input| input * 2).collect())
    }

    #[tokio::test]
    async fn requests_that_wait_together_share_a_call_and_get_their_own_answers() {
        let (batcher, sizes) = (Batcher::new("test"), Arc::default());
        let all_pending: Vec<_> = (0..600).map(|n| batcher.enqueue(n, &sizes, double)).collect();
        for (n, pending) in all_pending.into_iter().enumerate() {
            assert_eq!(pending.answer().await.unwrap(), n * 2);
        }
        assert_eq!(*sizes.lock(), [512, 88]);
    }

    #[tokio::test]
    async fn a_full_queue_refuses_at_once() {
        let (batcher, sizes) = (Batcher::new("test"), Arc::default());
        (0..MAX_WAITING).for_each(|n| drop(batcher.enqueue(n, &sizes, double)));
        let refused = batcher.enqueue(0, &sizes, double).answer().await.unwrap_err();
        assert_eq!(refused.summary, "the service is at its limit");
    }

    #[tokio::test]
    async fn a_request_that_has_waited_too_long_is_refused_without_a_call() {
        let (batcher, sizes) = (Batcher::new("test"), Arc::default());
        let (stale, fresh) =
            (batcher.enqueue(1, &sizes, double), batcher.enqueue(2, &sizes, double));
        batcher.queue.lock().jobs[0].arrived -= 2 * MAX_WAIT;
        assert!(stale.answer().await.is_err());
        assert_eq!(fresh.answer().await.unwrap(), 4);
        assert_eq!(*sizes.lock(), [1]);
    }

    #[tokio::test]
    async fn a_panic_fails_its_batch_and_not_the_next() {
        let (batcher, sizes) = (Batcher::new("test"), Arc::default());
        assert!(batcher.enqueue(usize::MAX, &sizes, double).answer().await.is_err());
        assert_eq!(batcher.enqueue(4, &sizes, double).answer().await.unwrap(), 8);
    }
}
