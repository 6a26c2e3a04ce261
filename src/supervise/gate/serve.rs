//! Accepts at every door until the run is over, and shuts them all while the run has no authority.

use super::{
    admissions::{Admissions, Authority},
    dial::Dialled,
    endpoint::Endpoint,
    limits::{HEAD_TIME, MAX_CONNECTIONS, MAX_LOOKUPS},
    passage::{Inquiry, Passage, relay},
    proxy,
    published::Published,
};
use crate::{
    client::POLL,
    model::Confinement,
    supervise::monitor::{Doors, Hatch},
};
use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, Scope},
    time::Duration,
};
use tokio::{
    net::{TcpListener, TcpStream},
    runtime::{self, Runtime},
    sync::{Mutex, Semaphore, watch},
    time::{sleep, timeout},
};

/// How long a new connection waits for a shut gate to open. A command is thawed a moment before the gate learns of it.
const REOPENING: Duration = Duration::from_secs(1);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The gate of one box. Its connections all live on one thread, and end when it is dropped.
pub struct Gate {
    runtime: Runtime,
    terms: Confinement,
    admissions: Arc<Admissions>,
    inquiries: mpsc::Receiver<Inquiry>,
    is_open: watch::Sender<bool>,
}

#[derive(Clone, Copy)]
enum Door {
    Proxy,
    /// From this port in the box to the same one of this machine.
    Forwarded(u16),
    /// From this port of this machine to the same one in the box.
    Published(u16),
}

struct Shared {
    passage: Passage,
    hatch: Arc<Mutex<Hatch>>,
    places: Arc<Semaphore>,
    is_open: watch::Receiver<bool>,
}

impl Gate {
    /// Starts to accept. Until `attend` is called, no host is judged, and so nothing gets out.
    pub fn open(
        terms: &Confinement,
        admissions: Arc<Admissions>,
        doors: Doors,
        published: Published,
    ) -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_io()
            .enable_time()
            .max_blocking_threads(MAX_LOOKUPS)
            .build()?;
        let (inquire, inquiries) = mpsc::channel();
        let is_open = watch::Sender::new(true);
        let shared = Arc::new(Shared {
            passage: Passage::new(terms.clone(), admissions.clone(), inquire),
            hatch: Mutex::new(doors.hatch).into(),
            places: Semaphore::new(MAX_CONNECTIONS).into(),
            is_open: is_open.subscribe(),
        });
        let forwarded = doors
            .forwarded
            .into_iter()
            .map(|(port, listener)| (Door::Forwarded(port), listener));
        let published = published
            .0
            .into_iter()
            .map(|(port, listener)| (Door::Published(port), listener));
        for (door, listener) in forwarded
            .chain(published)
            .chain([(Door::Proxy, doors.proxy)])
        {
            let _in_runtime = runtime.enter();
            listener.set_nonblocking(true)?;
            runtime.spawn(accept(
                TcpListener::from_std(listener)?,
                door,
                shared.clone(),
            ));
        }
        Ok(Self {
            runtime,
            terms: terms.clone(),
            admissions,
            inquiries,
            is_open,
        })
    }

    /// Serves until the run is over. By then every connection is closed. If a thread cannot be started, they are closed at once.
    pub fn attend(self, authority: &dyn Authority) -> io::Result<()> {
        let Self {
            runtime,
            terms,
            admissions,
            inquiries,
            is_open,
        } = self;
        let is_usable = AtomicBool::new(true);
        let (terms, admissions, is_usable, is_open) = (&terms, &*admissions, &is_usable, &is_open);
        thread::scope(|scope| {
            let (running, mut over) = watch::channel(());
            // The ledger has a thread of its own, so that a wait for it cannot keep the gate open at expiry.
            let watch_ledger = move || {
                while !authority.is_over_within(POLL) {
                    is_usable.store(authority.is_grant_usable(), Ordering::SeqCst);
                }
            };
            let set_doors = move || {
                while !authority.is_over_within(POLL / 2) {
                    is_open.send_replace(is_usable.load(Ordering::SeqCst) && !authority.is_held());
                }
                drop(running);
            };
            let answer = move || answer_inquiries(scope, inquiries, terms, admissions, authority);
            let duties: [Box<dyn FnOnce() + Send>; 3] = [
                Box::new(watch_ledger),
                Box::new(set_doors),
                Box::new(answer),
            ];
            let started = duties
                .into_iter()
                .try_for_each(|duty| thread::Builder::new().spawn_scoped(scope, duty).map(drop));
            if started.is_ok() {
                let _ = runtime.block_on(over.changed());
            }
            // This drops every task with its sockets, and does not wait for a lookup that hangs.
            runtime.shutdown_background();
            started
        })
    }
}

/// Ends once the runtime has dropped its tasks, which hold the only sender.
fn answer_inquiries<'scope>(
    scope: &'scope Scope<'scope, '_>,
    inquiries: mpsc::Receiver<Inquiry>,
    terms: &'scope Confinement,
    admissions: &'scope Admissions,
    authority: &'scope dyn Authority,
) {
    for Inquiry {
        endpoint,
        answer,
        turn,
    } in inquiries
    {
        // Without a thread the inquiry is dropped, which refuses its connection.
        let _ = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || {
                let _ = answer.send(admissions.admit(&endpoint, terms, authority));
                drop(turn);
            });
    }
}

async fn accept(listener: TcpListener, door: Door, shared: Arc<Shared>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // We are out of descriptors, until a connection ends.
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        let Ok(place) = shared.places.clone().acquire_owned().await else {
            return;
        };
        let shared = shared.clone();
        tokio::spawn(async move {
            serve_while_open(stream, door, &shared).await;
            drop(place);
        });
    }
}

async fn serve_while_open(stream: TcpStream, door: Door, shared: &Shared) {
    // Without it a connection is only slower.
    let _ = stream.set_nodelay(true);
    let mut is_open = shared.is_open.clone();
    let has_opened = matches!(
        timeout(REOPENING, is_open.wait_for(|is_open| *is_open)).await,
        Ok(Ok(_))
    );
    if !has_opened {
        if let Door::Proxy = door {
            let _ = timeout(HEAD_TIME, proxy::serve(stream, None)).await;
        }
        return;
    }
    tokio::select! {
        biased;
        _ = is_open.wait_for(|is_open| !*is_open) => {}
        () = serve(stream, door, shared) => {}
    }
}

/// Only the proxy can tell its client why it failed. At the other doors, the connection is closed.
async fn serve(stream: TcpStream, door: Door, shared: &Shared) {
    match door {
        Door::Proxy => proxy::serve(stream, Some(&shared.passage)).await,
        Door::Forwarded(port) => {
            if let Ok(Dialled::Host(outside)) =
                shared.passage.open(&Endpoint::loopback(port), "http").await
            {
                relay(stream, outside).await;
            }
        }
        Door::Published(port) => {
            if let Ok(inside) = connect_inside(shared, port).await {
                relay(stream, inside).await;
            }
        }
    }
}

async fn connect_inside(shared: &Shared, port: u16) -> io::Result<TcpStream> {
    let mut hatch = shared.hatch.clone().lock_owned().await;
    let inside = tokio::task::spawn_blocking(move || hatch.connect(port)).await??;
    inside.set_nonblocking(true)?;
    inside.set_nodelay(true)?;
    TcpStream::from_std(inside)
}
