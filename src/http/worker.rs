//! The threads that own the ledger. Requests that arrive together share a commit, and none is answered before it.

use crate::{
    host::{home::Home, lock},
    model::{Code, Error, Result},
    ops::{Access, Batch, Service},
};
use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};
use tokio::sync::oneshot;

const MAX_BATCH: usize = 256;
/// A batch begins no further request after this long, so that it soon gives up the write lock.
const MAX_BATCH_TIME: Duration = Duration::from_millis(50);

/// A status and a body.
pub type Reply = (u16, String);
pub type Work = Box<dyn FnOnce(&mut Batch) -> Result<Result<Reply>> + Send>;
type Caller = oneshot::Sender<Result<Reply>>;

/// What a worker does with the ledger.
#[derive(Clone, Copy)]
pub enum Duty {
    Write,
    Read,
    /// Reads without settling what is due, and so never waits for a writer.
    ReadUnsettled,
}

/// Where a request waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Stop,
    /// Revokes, and whatever else only takes authority away.
    Narrowing,
    Ordinary,
}

struct Job {
    work: Work,
    caller: Caller,
}

#[derive(Default)]
struct Lanes {
    stop: VecDeque<Job>,
    narrowing: VecDeque<Job>,
    ordinary: VecDeque<Job>,
    closed: bool,
}

#[derive(Default)]
struct Queue {
    lanes: Mutex<Lanes>,
    filled: Condvar,
}

pub struct Worker(Arc<Queue>);

impl Worker {
    /// The thread ends once the worker has been dropped and its lanes are empty.
    pub fn start(home: Home, duty: Duty) -> std::io::Result<(Self, JoinHandle<()>)> {
        let queue = Arc::new(Queue::default());
        let mut keeper = Keeper {
            home,
            duty,
            queue: queue.clone(),
            service: None,
        };
        let thread = thread::Builder::new().spawn(move || keeper.serve())?;
        Ok((Self(queue), thread))
    }

    pub async fn run(&self, lane: Lane, work: Work) -> Result<Reply> {
        let (caller, reply) = oneshot::channel();
        self.0.lock().get(lane).push_back(Job { work, caller });
        self.0.filled.notify_one();
        reply.await.map_err(|_| gone())?
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.filled.notify_one();
    }
}

impl Lanes {
    fn get(&mut self, lane: Lane) -> &mut VecDeque<Job> {
        match lane {
            Lane::Stop => &mut self.stop,
            Lane::Narrowing => &mut self.narrowing,
            Lane::Ordinary => &mut self.ordinary,
        }
    }

    /// Narrowing goes first, but not twice in a row, so that a flood of revokes cannot shut out all other work.
    fn next(&mut self, last: Lane) -> Option<Lane> {
        let order = match last {
            Lane::Ordinary => [Lane::Stop, Lane::Narrowing, Lane::Ordinary],
            Lane::Stop => [Lane::Narrowing, Lane::Ordinary, Lane::Stop],
            Lane::Narrowing => [Lane::Stop, Lane::Ordinary, Lane::Narrowing],
        };
        order.into_iter().find(|lane| !self.get(*lane).is_empty())
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Lanes> {
        lock(&self.lanes)
    }

    /// Waits for jobs. They are taken before their transaction begins, so none is judged by a clock or a stop file
    /// that was read before it arrived.
    fn take(&self, last: Lane) -> Option<(Lane, VecDeque<Job>)> {
        let mut lanes = self.lock();
        loop {
            if let Some(lane) = lanes.next(last) {
                let waiting = lanes.get(lane);
                return Some((
                    lane,
                    waiting.drain(..waiting.len().min(MAX_BATCH)).collect(),
                ));
            }
            if lanes.closed {
                return None;
            }
            lanes = self
                .filled
                .wait(lanes)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn put_back(&self, lane: Lane, jobs: VecDeque<Job>) {
        let mut lanes = self.lock();
        for job in jobs.into_iter().rev() {
            lanes.get(lane).push_front(job);
        }
    }
}

/// The thread's side of a worker.
struct Keeper {
    home: Home,
    duty: Duty,
    queue: Arc<Queue>,
    service: Option<Service>,
}

impl Keeper {
    fn serve(&mut self) {
        let mut last = Lane::Ordinary;
        while let Some((lane, mut jobs)) = self.queue.take(last) {
            last = lane;
            // A stop or a revoke is carried out even if whoever sent it has stopped waiting.
            if lane == Lane::Ordinary {
                jobs.retain(|job| !job.caller.is_closed());
            }
            if !jobs.is_empty() {
                self.answer(lane, jobs);
            }
        }
    }

    fn answer(&mut self, lane: Lane, mut jobs: VecDeque<Job>) {
        let mut callers = Vec::new();
        let replies = catch_unwind(AssertUnwindSafe(|| {
            self.run_batch(lane, &mut jobs, &mut callers)
        }));
        match replies.unwrap_or_else(|_| Err(gone())) {
            Ok(replies) => {
                self.queue.put_back(lane, jobs);
                for (caller, reply) in callers.into_iter().zip(replies) {
                    let _ = caller.send(reply);
                }
            }
            Err(error) => {
                // If none was begun, the ledger itself is the trouble, and the others would only meet it again.
                if callers.is_empty() {
                    callers.extend(jobs.drain(..).map(|job| job.caller));
                }
                self.queue.put_back(lane, jobs);
                for caller in callers {
                    let _ = caller.send(Err(error.clone()));
                }
            }
        }
    }

    /// Runs as many of `jobs` as there is time for, in one transaction. `callers` gets the caller of each that is begun.
    fn run_batch(
        &mut self,
        lane: Lane,
        jobs: &mut VecDeque<Job>,
        callers: &mut Vec<Caller>,
    ) -> Result<Vec<Result<Reply>>> {
        let work = |batch: &mut Batch| {
            let started = Instant::now();
            let mut replies = Vec::new();
            while let Some(Job { work, caller }) = jobs.pop_front() {
                callers.push(caller);
                replies.push(work(batch)?);
                if started.elapsed() >= MAX_BATCH_TIME {
                    break;
                }
            }
            Ok(replies)
        };
        let mut service = self
            .service
            .take()
            .map_or_else(|| Service::open(&self.home), Ok)?;
        let replies = match (self.duty, lane) {
            (Duty::Write, Lane::Stop) => service.batch(Access::Stop, work),
            (Duty::Write, Lane::Narrowing) => service.batch(Access::Narrow, work),
            (Duty::Write, Lane::Ordinary) => service.batch(Access::Act, work),
            (Duty::Read, _) => service.batch(Access::Read, work),
            (Duty::ReadUnsettled, _) => service.read_unsettled(work),
        };
        // After a failure the ledger is opened afresh. A read-only one only refused, and may be costly to open.
        if replies.is_ok() || service.writable().is_err() {
            self.service = Some(service);
        }
        replies
    }
}

pub fn gone() -> Error {
    Code::Unavailable.because(
        "the server failed, and recorded nothing of this request",
        "try again",
    )
}
