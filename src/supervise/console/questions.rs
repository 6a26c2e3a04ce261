//! The questions that wait for the person, in the order in which they are shown.

use crate::{host::lock, model::text};
use std::{
    collections::VecDeque,
    io::{self, Write},
    os::unix::net::UnixStream,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::Duration,
};

/// A card, and the one line under it that says how to answer.
#[derive(Clone)]
pub struct Question {
    pub card: String,
    pub prompt: String,
    pub expects: Expects,
}

/// What answers a question.
#[derive(Clone, Copy, PartialEq)]
pub enum Expects {
    /// One of these keys.
    Key(&'static [u8]),
    /// A typed line. Such a question only ever follows one that a key has answered.
    Line,
}

/// What came of a question.
#[derive(Debug, PartialEq)]
pub enum Answer {
    Key(u8),
    Line(String),
    /// There is no terminal to ask on, or no longer.
    NobodyThere,
}

/// The queue. Any thread may ask, and the relay shows the first.
pub struct Questions {
    queue: Mutex<Queue>,
    /// A byte written here wakes the relay.
    bell: UnixStream,
    /// The end of that pair which the relay waits on.
    pub(super) rung: UnixStream,
}

#[derive(Default)]
struct Queue {
    is_attended: bool,
    asked_so_far: u64,
    waiting: VecDeque<(Queued, Sender<Answer>)>,
}

/// A question in the queue, as the relay sees it.
#[derive(Clone)]
pub(super) struct Queued {
    pub id: u64,
    pub question: Question,
    /// What became of it, if its asker withdrew it and said why.
    pub last_word: Arc<OnceLock<String>>,
}

/// A question that waits. Dropping this withdraws it.
pub struct Asked<'a> {
    questions: &'a Questions,
    id: u64,
    last_word: Arc<OnceLock<String>>,
    answer: Receiver<Answer>,
}

impl Questions {
    /// A queue that nobody attends to yet.
    pub fn new() -> io::Result<Self> {
        let (bell, rung) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        rung.set_nonblocking(true)?;
        Ok(Self {
            queue: Mutex::default(),
            bell,
            rung,
        })
    }

    /// Whether a person can be asked.
    pub fn is_attended(&self) -> bool {
        self.queue().is_attended
    }

    /// Puts a question last in the queue, or first if it goes on from one that was just answered.
    pub fn ask(&self, question: Question) -> Asked<'_> {
        let (reply, answer) = mpsc::channel();
        let mut queue = self.queue();
        queue.asked_so_far += 1;
        let id = queue.asked_so_far;
        let last_word = Arc::<OnceLock<_>>::default();
        let queued = Queued {
            id,
            question,
            last_word: last_word.clone(),
        };
        match queued.question.expects {
            // The reply's sender is dropped, which tells the asker that nobody is there.
            _ if !queue.is_attended => {}
            Expects::Key(_) => queue.waiting.push_back((queued, reply)),
            Expects::Line => queue.waiting.push_front((queued, reply)),
        }
        self.wake_relay();
        Asked {
            questions: self,
            id,
            last_word,
            answer,
        }
    }

    /// Makes the relay look at the queue, and at whatever else it waits for.
    pub fn wake_relay(&self) {
        // If the pair is full, the relay is about to wake anyway.
        let _ = (&self.bell).write(&[0]);
    }

    /// Says whether a person is there. When they are not, each waiting question is told so.
    pub fn set_attended(&self, is_attended: bool) {
        let mut queue = self.queue();
        queue.is_attended = is_attended;
        if !is_attended {
            queue.waiting.clear();
        }
    }

    pub(super) fn first_id(&self) -> Option<u64> {
        self.queue().waiting.front().map(|(first, _)| first.id)
    }

    pub(super) fn first(&self) -> Option<Queued> {
        self.queue().waiting.front().map(|(first, _)| first.clone())
    }

    /// An answer is only ever for the question that was shown. If that has been withdrawn, it is dropped.
    pub(super) fn answer(&self, id: u64, answer: Answer) {
        if let Some(reply) = self.remove(id) {
            let _ = reply.send(answer);
        }
    }

    fn remove(&self, id: u64) -> Option<Sender<Answer>> {
        let mut queue = self.queue();
        let place = queue
            .waiting
            .iter()
            .position(|(waiting, _)| waiting.id == id)?;
        queue.waiting.remove(place).map(|(_, reply)| reply)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }
}

impl Asked<'_> {
    /// The answer, if it comes within this time.
    pub fn answer_within(&self, time: Duration) -> Option<Answer> {
        match self.answer.recv_timeout(time) {
            Ok(answer) => Some(answer),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Answer::NobodyThere),
        }
    }

    /// Withdraws it. If its card is up, this line takes the place of the prompt.
    pub fn withdraw_saying(self, last_word: &str) {
        self.last_word.get_or_init(|| text::visible(last_word));
    }
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        self.questions.remove(self.id);
        self.questions.wake_relay();
    }
}
