//! The threads that own the ledger. Requests that arrive together share a commit, and none is answered before it.

use crate::{
    host::home::Home,
    model::*,
    ops::{Batch, Service},
};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread::{self, JoinHandle},
};
use tokio::sync::oneshot;

const MAX_BATCH: usize = 256;

/// A status and a body.
pub type Reply = (u16, String);
pub type Work = Box<dyn FnOnce(&mut Batch) -> Result<Result<Reply>> + Send>;
type Job = (Work, oneshot::Sender<Result<Reply>>);

#[derive(Clone)]
pub struct Worker(mpsc::Sender<Job>);

impl Worker {
    /// It ends when the last handle to it is dropped. The queue is as long as the connections are many.
    pub fn start(home: Home, writes: bool) -> std::io::Result<(Self, JoinHandle<()>)> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let serve = move || {
            let mut service = None;
            while let Ok(first) = jobs.recv() {
                let waiting = [first].into_iter().chain(jobs.try_iter().take(MAX_BATCH - 1));
                let (works, callers): (Vec<_>, Vec<_>) = waiting.filter(|(_, caller)| !caller.is_closed()).unzip();
                let run = || {
                    let mut open = service.take().map_or_else(|| Service::open(&home), Ok)?;
                    let replies = open
                        .batch(writes, |batch| works.into_iter().map(|work| work(batch)).collect::<Result<Vec<_>>>())?;
                    service = Some(open);
                    Ok(replies)
                };
                let replies = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(gone()));
                let replies = replies.unwrap_or_else(|error| vec![Err(error); callers.len()]);
                callers.into_iter().zip(replies).for_each(|(caller, reply)| _ = caller.send(reply));
            }
        };
        Ok((Self(sender), thread::Builder::new().spawn(serve)?))
    }

    pub async fn run(&self, work: Work) -> Result<Reply> {
        let (caller, reply) = oneshot::channel();
        self.0.send((work, caller)).map_err(|_| gone())?;
        reply.await.map_err(|_| gone())?
    }
}

fn gone() -> Error {
    Code::Unavailable.because("the server failed, and recorded nothing of this request", "try again")
}
