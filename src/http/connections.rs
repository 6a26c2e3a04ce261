//! The open connections, and which of them gives way when there is no room for another.

use crate::host::lock;
use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use tokio::task::JoinHandle;

/// With the ledger's own files, this stays under the usual limit of 1,024 descriptors.
const MAX_CONNECTIONS: usize = 896;
/// How many ordinary requests may wait for the ledger. The other connections are room for a stop or a revoke.
pub const MAX_WAITING_REQUESTS: usize = 768;
/// A client has this long to send its request before its connection can be closed to make room.
const GRACE: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_millis(5);

/// Since when a connection has had no whole request to be answered. None while it has one.
#[derive(Clone)]
pub struct Activity(Arc<Mutex<Option<Instant>>>);

/// Keeps a connection from being closed to make room, until it is dropped.
pub struct Answering(Activity);

impl Activity {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Some(Instant::now()))))
    }

    pub fn answering(&self) -> Answering {
        self.set(None);
        Answering(self.clone())
    }

    fn set(&self, idle_since: Option<Instant>) {
        *lock(&self.0) = idle_since;
    }

    fn idle_since(&self) -> Option<Instant> {
        *lock(&self.0)
    }
}

impl Drop for Answering {
    fn drop(&mut self) {
        self.0.set(Some(Instant::now()));
    }
}

#[derive(Default)]
pub struct Connections {
    open: Vec<(Activity, JoinHandle<()>)>,
    /// Each open connection holds a clone, which is how they are counted.
    seats: Seat,
}

#[derive(Clone, Default)]
pub struct Seat(Arc<()>);

impl Seat {
    /// In a crowd a connection is closed after its answer. Clients that are never idle then take turns with the rest.
    pub fn is_crowded(&self) -> bool {
        Arc::strong_count(&self.0) > MAX_WAITING_REQUESTS
    }
}

impl Connections {
    pub fn seat(&self) -> Seat {
        self.seats.clone()
    }

    pub fn add(&mut self, activity: Activity, task: JoinHandle<()>) {
        self.open.push((activity, task));
    }

    /// Returns once there is room for one more, having closed the connection that was idle longest if need be.
    pub async fn make_room(&mut self) {
        while self.open.len() >= MAX_CONNECTIONS {
            self.open.retain(|(_, task)| !task.is_finished());
            if self.open.len() < MAX_CONNECTIONS {
                return;
            }
            let Some(idlest) = self.idlest() else {
                tokio::time::sleep(RETRY).await;
                continue;
            };
            let (_, task) = self.open.swap_remove(idlest);
            task.abort();
            // Its descriptor is free only once the task has ended.
            let _ = task.await;
        }
    }

    fn idlest(&self) -> Option<usize> {
        let idle = self
            .open
            .iter()
            .enumerate()
            .filter_map(|(index, (activity, _))| Some((activity.idle_since()?, index)));
        let (since, index) = idle.min()?;
        (since.elapsed() >= GRACE).then_some(index)
    }
}
