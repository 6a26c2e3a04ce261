//! Delivers the log's news to the webhook, in order and at least once. The log is the queue: all that is kept beside
//! it is the place up to which everything has been delivered.

use super::{
    endpoint::{Endpoint, Failure},
    notice::Notice,
};
use crate::{
    client::{Client, POLL},
    host::{self, Durability, Latch, home::Home, lock},
    http::metrics::Metrics,
    model::{Code, Explain, Result, text},
    ops::{
        Credentials,
        news::{Place, ReadNews},
    },
    present::Names,
};
use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use url::Url;

/// With this many notices in memory, the rest stay in the log until there is room.
const MAX_QUEUED: usize = 1000;
const MAX_DELAY: Duration = Duration::from_secs(300);
/// How often a notice that is refused as malformed is sent, before it gives way to those behind it.
const MAX_REFUSALS: u32 = 5;
/// The place is saved after this many entries that are no news, so that a restart need not read them again.
const SAVE_EVERY: u64 = 10_000;

/// The newest checkpoint that is still to be posted.
pub type CheckpointSlot = Arc<Mutex<Option<Notice>>>;

/// The file that says how far delivery has come.
pub struct Cursor {
    file: PathBuf,
    place: Place,
}

impl Cursor {
    /// A first start begins with what is logged from now on.
    pub fn open(home: &Home) -> Result<Self> {
        let file = home.folder().join("webhook.cursor");
        if !host::is_present(&file) {
            let cursor = Self {
                file,
                place: Place {
                    entry: None,
                    at: host::now(),
                },
            };
            cursor.save()?;
            return Ok(cursor);
        }
        let hint = "delete it to go on from now, without the notices that were not delivered";
        let place = serde_json::from_str(&host::read_text(&file)?).explain(
            Code::Invalid,
            file.display(),
            hint,
        )?;
        Ok(Self { file, place })
    }

    fn save(&self) -> Result<()> {
        host::replace_private(&self.file, text::json(&self.place)?, Durability::Synced)
    }

    fn move_to(&mut self, place: Place) {
        self.place = place;
        if let Err(error) = self.save() {
            tracing::warn!(%error, "the webhook's place was not saved, so a restart will repeat notices");
        }
    }
}

struct Queued {
    notice: Notice,
    /// What is delivered once this is. None for a checkpoint, and where another notice of the same entry follows.
    completes: Option<Place>,
}

pub struct Courier {
    endpoint: Endpoint,
    public_url: Option<Url>,
    metrics: Arc<Metrics>,
    checkpoint: CheckpointSlot,
    cursor: Cursor,
    /// How far the log has been read into the queue.
    read: Place,
    queue: VecDeque<Queued>,
    /// How often the first in the queue has failed, and how often it was refused as malformed.
    failures: u32,
    refusals: u32,
    next_attempt: Instant,
}

impl Courier {
    pub fn new(
        endpoint: Endpoint,
        cursor: Cursor,
        public_url: Option<Url>,
        checkpoint: CheckpointSlot,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self {
            endpoint,
            public_url,
            metrics,
            checkpoint,
            read: cursor.place.clone(),
            cursor,
            queue: VecDeque::new(),
            failures: 0,
            refusals: 0,
            next_attempt: Instant::now(),
        }
    }

    pub fn run(mut self, client: &mut Client, shutdown: &Latch) {
        let mut last_trouble = None;
        loop {
            let read = self.read_news(client);
            let trouble = read.as_ref().err().cloned();
            if let Some(error) = &trouble
                && trouble != last_trouble
            {
                tracing::warn!(%error, "the log cannot be read for the webhook");
            }
            last_trouble = trouble;
            self.take_checkpoint();
            self.metrics.webhook_backlog.set(self.queue.len() as u64);

            let is_busy = self.attempt_first() || read == Ok(true);
            if shutdown.is_set_within(if is_busy { Duration::ZERO } else { POLL }) {
                return;
            }
        }
    }

    /// Says whether there is more to read at once.
    fn read_news(&mut self, client: &mut Client) -> Result<bool> {
        if self.queue.len() >= MAX_QUEUED {
            return Ok(false);
        }
        let request = ReadNews {
            after: self.read.clone(),
        };
        let news = client
            .service()?
            .call(&Credentials::of_the_file(), request)?;
        if news.log_was_replaced {
            tracing::warn!(
                "the log was restored or rewritten; the webhook goes on from the time that it had reached"
            );
        }
        let names = Names::for_document(client, &news.items);
        let mut items = news.items.iter().peekable();
        while let Some(item) = items.next() {
            let is_last_of_entry = items.peek().is_none_or(|next| next.entry != item.entry);
            self.queue.push_back(Queued {
                notice: Notice::of(item, &news.ledger_id, &names, self.public_url.as_ref()),
                completes: is_last_of_entry.then(|| Place {
                    entry: Some(item.entry.clone()),
                    at: item.at,
                }),
            });
        }
        self.read = news.reached;

        let seq = |place: &Place| place.entry.as_ref().map_or(0, |entry| entry.seq);
        if self.queue.is_empty() && seq(&self.read).abs_diff(seq(&self.cursor.place)) >= SAVE_EVERY
        {
            self.cursor.move_to(self.read.clone());
        }
        Ok(news.more)
    }

    /// A checkpoint vouches for those before it, so no more than one is ever queued.
    fn take_checkpoint(&mut self) {
        let mut slot = lock(&self.checkpoint);
        let has_its_turn = |new: &mut Notice| {
            self.queue
                .iter()
                .all(|queued| queued.notice.kind != new.kind)
        };
        if let Some(notice) = slot.take_if(has_its_turn) {
            self.queue.push_back(Queued {
                notice,
                completes: None,
            });
        }
    }

    /// Says whether the first notice has left the queue.
    fn attempt_first(&mut self) -> bool {
        let Some(Queued { notice, .. }) = self.queue.front() else {
            return false;
        };
        if Instant::now() < self.next_attempt {
            return false;
        }
        let (id, kind) = (&notice.id, notice.kind);
        match self.endpoint.post(notice) {
            Ok(()) => {
                self.metrics.webhook_deliveries.add_one();
                tracing::info!(id, kind, "webhook delivered");
            }
            Err(failure) => {
                self.metrics.webhook_failures.add_one();
                self.failures = self.failures.saturating_add(1);
                self.refusals += u32::from(failure.is_about_the_notice);
                tracing::warn!(
                    id,
                    kind,
                    attempt = self.failures,
                    cause = failure.cause,
                    "webhook failed"
                );
                if self.refusals < MAX_REFUSALS {
                    self.next_attempt = Instant::now() + delay(self.failures, &failure);
                    return false;
                }
                self.metrics.webhook_dropped.add_one();
                tracing::error!(id, kind, "webhook dropped, since its receiver refuses it");
            }
        }
        (self.failures, self.refusals) = (0, 0);
        if let Some(place) = self.queue.pop_front().and_then(|first| first.completes) {
            self.cursor.move_to(place);
        }
        true
    }
}

/// 1 s, 2 s, 4 s and so on, or longer if the receiver asks for that.
fn delay(failures: u32, failure: &Failure) -> Duration {
    let backoff = Duration::from_secs(2u64.saturating_pow(failures.saturating_sub(1)));
    backoff
        .max(failure.retry_after.unwrap_or_default())
        .min(MAX_DELAY)
}
