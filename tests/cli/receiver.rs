//! A webhook's receiver on loopback, which keeps whatever is posted to it.

use crate::world::*;
use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

const KEY: &[u8] = b"a key for the tests' own receiver";
/// As in Slack's addresses, the path is the secret.
pub const SECRET_PATH: &str = "T0/B0/unguessable";

pub struct Receiver {
    pub url: String,
    inbox: Arc<Mutex<Inbox>>,
}

struct Inbox {
    status: u16,
    posts: Vec<Post>,
}

#[derive(Clone, Debug)]
pub struct Post {
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    /// What the receiver answered.
    pub status: u16,
}

pub fn secret() -> String {
    format!("whsec_{}", STANDARD.encode(KEY))
}

impl World {
    /// A world whose server posts to this receiver.
    pub fn posting_to(&self, receiver: &Receiver) -> Self {
        self.with("DELEGATION_WEBHOOK_URL", &receiver.url)
            .with("DELEGATION_WEBHOOK_SECRET", secret())
    }
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/{SECRET_PATH}", listener.local_addr().unwrap());
        let inbox = Arc::new(Mutex::new(Inbox {
            status: 200,
            posts: Vec::new(),
        }));
        let filled = inbox.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                take(stream, &filled);
            }
        });
        Self { url, inbox }
    }

    /// Gives this status from now on.
    pub fn answer(&self, status: u16) {
        self.inbox.lock().unwrap().status = status;
    }

    /// Every attempt so far.
    pub fn posts(&self) -> Vec<Post> {
        self.inbox.lock().unwrap().posts.clone()
    }

    /// Waits for a notice of this type in the standard form, checks its signature, and gives its `data`.
    #[track_caller]
    pub fn notice(&self, kind: &str) -> Value {
        let is_it = |post: &Post| post.status == 200 && post.json()["type"] == kind;
        let post = eventually(|| self.posts().into_iter().find(is_it));
        assert!(post.is_signed(), "{post:?}");
        post.json()["data"].clone()
    }
}

impl Post {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn is_signed(&self) -> bool {
        let (id, timestamp) = (
            &self.headers["webhook-id"],
            &self.headers["webhook-timestamp"],
        );
        let mac = Hmac::<sha2::Sha256>::new_from_slice(KEY).unwrap();
        let tag = mac
            .chain_update(format!("{id}.{timestamp}.{}", self.body))
            .finalize();
        let expected = format!("v1,{}", STANDARD.encode(tag.into_bytes()));
        self.headers["webhook-signature"]
            .split(' ')
            .any(|given| given == expected)
    }
}

/// None if the sender went away part way.
fn take(stream: TcpStream, inbox: &Mutex<Inbox>) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let mut headers = BTreeMap::new();
    for line in reader.by_ref().lines().skip(1) {
        let line = line.ok()?;
        let Some((name, value)) = line.split_once(": ") else {
            break;
        };
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let mut inbox = inbox.lock().unwrap();
    let status = inbox.status;
    inbox.posts.push(Post {
        headers,
        body: String::from_utf8(body).unwrap(),
        status,
    });
    write!(
        &stream,
        "HTTP/1.1 {status} X\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
    )
    .ok()
}
