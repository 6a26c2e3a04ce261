//! Keeps the box's login the same as the user's, which is its one store.
//!
//! A mount will not do: Claude Code and Gemini CLI replace the file by rename, which would leave a box with the old one.
//! So the two files are compared many times a second, and whichever has changed is carried to the other.

use super::files::{self, Table};
use crate::{
    host::{
        self,
        harness::{LoginFile, lists},
        terminal,
    },
    model::sha256,
};
use anyhow::{Context, anyhow};
use rustix::fs::{FlockOperation, flock};
use serde_json::Value;
use std::{
    fs::{self, File},
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

const MAX_LOGIN_BYTES: u64 = 256 << 10;
const INTERVAL: Duration = Duration::from_millis(50);
/// At the start and the end, a file that is half written or a lock that is held gets this many intervals.
const TRIES: usize = 20;

/// The two files of one login.
pub struct Login {
    pub shape: &'static LoginFile,
    /// The user's file, by a path with no link in it.
    pub outside: PathBuf,
    pub inside: PathBuf,
    /// A folder that no box can reach. Runs that share `inside` share it too.
    pub workshop: PathBuf,
}

/// Carries changes until it is dropped, and once more then.
pub struct Carrier {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Login {
    /// Brings the two files together now, and keeps them so.
    pub fn share(self) -> anyhow::Result<Carrier> {
        self.carry_patiently()?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // What fails now is tried again, and is reported if it still fails at the end.
                let _ = self.carry();
            }
            if let Err(error) = self.carry_patiently() {
                let warning = format!("the login may be out of date: {error:#}");
                terminal::tell("take care", &warning);
            }
        })?;
        Ok(Carrier {
            stop,
            thread: Some(thread),
        })
    }

    fn carry_patiently(&self) -> anyhow::Result<()> {
        for _ in 1..TRIES {
            if self.carry().is_ok() {
                return Ok(());
            }
            thread::sleep(INTERVAL);
        }
        self.carry()
    }

    /// If both have changed, the user's wins. The digest of what they last agreed on outlasts a crash.
    fn carry(&self) -> anyhow::Result<()> {
        let lock = File::create(self.workshop.join("login.lock"))?;
        flock(&lock, FlockOperation::NonBlockingLockExclusive).context("another run has it")?;
        let agreed = files::read(&self.agreed_file(), MAX_LOGIN_BYTES)?;
        let users = files::read_table(&self.outside, MAX_LOGIN_BYTES)?.unwrap_or_default();
        let given = only(self.shape.given, &users);

        if given.is_empty() {
            // The user has logged out. A login that was made in the box has no digest, and stays there.
            if agreed.is_some() {
                files::remove(&self.inside, &self.workshop)?;
                fs::remove_file(self.agreed_file())?;
            }
            return Ok(());
        }
        if agreed != Some(digest(&given)?) {
            return self.carry_in(&given);
        }
        match files::read_table(&self.inside, MAX_LOGIN_BYTES) {
            Ok(Some(boxed)) => self.carry_out(users, &boxed),
            Ok(None) => self.carry_in(&given),
            // It may be half written, so it is left alone until the next start.
            Err(_) => Ok(()),
        }
    }

    /// Takes away a file in the box that is no login. Only a run that is alone may, since no harness is then writing it.
    pub fn clear_if_damaged(&self) -> std::io::Result<()> {
        if files::read_table(&self.inside, MAX_LOGIN_BYTES).is_err() {
            files::remove(&self.inside, &self.workshop)?;
        }
        Ok(())
    }

    fn carry_in(&self, given: &Table) -> anyhow::Result<()> {
        let earlier = files::read_table(&self.inside, MAX_LOGIN_BYTES);
        let mut boxed = earlier.ok().flatten().unwrap_or_default();
        boxed.retain(|key, _| !lists(self.shape.given, key));
        boxed.extend(given.clone());
        files::write(&self.inside, &serde_json::to_vec(&boxed)?, &self.workshop)?;
        self.agree_on(given)
    }

    fn carry_out(&self, users: Table, boxed: &Table) -> anyhow::Result<()> {
        let mut refreshed = only(self.shape.refreshed, boxed);
        refreshed.retain(|_, value| !value.is_null());
        let mut updated = users.clone();
        updated.extend(refreshed);
        if updated == users {
            return Ok(());
        }
        let given = only(self.shape.given, &updated);
        let text = Value::Object(updated).to_string();
        // A larger file could not be read again, and so would stop every later start.
        if text.len() as u64 > MAX_LOGIN_BYTES {
            return Err(anyhow!("the box's login is too large"));
        }
        host::replace_text(&self.outside, &text).map_err(|error| anyhow!("{error}"))?;
        self.agree_on(&given)
    }

    fn agree_on(&self, given: &Table) -> anyhow::Result<()> {
        files::write(&self.agreed_file(), &digest(given)?, &self.workshop)?;
        Ok(())
    }

    fn agreed_file(&self) -> PathBuf {
        self.workshop.join("login.sha256")
    }
}

impl Drop for Carrier {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn only(keys: &str, login: &Table) -> Table {
    let mut chosen = login.clone();
    chosen.retain(|key, _| lists(keys, key));
    chosen
}

fn digest(login: &Table) -> anyhow::Result<Vec<u8>> {
    Ok(sha256(serde_json::to_vec(login)?).to_vec())
}
