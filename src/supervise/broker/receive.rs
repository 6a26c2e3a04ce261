//! Takes a push from the box. Its objects wait in quarantine, and what it would change is worked out from them alone.

use super::{
    outside::Git,
    packets,
    staging::{self, Staging},
};
use crate::{
    host::HeldFolder,
    model::{ObjectId, PushedRef, RefName},
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Write,
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::{Command, Stdio},
};

const MAX_PACK_BYTES: u64 = 2 << 30;
const OFFERS: &str = "report-status delete-refs side-band-64k quiet atomic ofs-delta push-options";

/// A push that has arrived.
pub struct Push<'a> {
    /// The staging repository, with the quarantine.
    pub(super) git: Git<'a>,
    pub(super) quarantine: HeldFolder,
    pub(super) updates: Vec<Update>,
    pub(super) is_atomic: bool,
    /// The values of `--push-option`.
    pub options: Vec<String>,
    /// What the remote had when the push began.
    tips: BTreeMap<RefName, ObjectId>,
}

/// What git asks to be done to one ref. An id is missing where the ref does not exist, before or after.
pub(super) struct Update {
    pub name: RefName,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

/// What became of one ref.
pub struct Answer {
    pub(super) name: RefName,
    /// Why it was not updated.
    pub(super) refusal: Option<String>,
}

impl<'a> Push<'a> {
    /// Shows git the remote's refs, and reads what it wants to change. None if that is nothing, as for a dry run.
    pub fn begin(staging: &Staging<'a>, mut stream: &UnixStream) -> Result<Option<Self>> {
        let tips = staging.list()?.tips();
        let named: Vec<_> = tips.iter().map(|(name, id)| (&**name, id)).collect();
        staging.fill(&named)?;
        stream.write_all(&advertisement(&tips, &staging.git.route.object_format)?)?;

        let commands = packets::read_section(stream)?.lines;
        let (mut updates, mut asked) = (Vec::new(), Vec::new());
        // A shallow clone says where its history is cut. The walk in `take_objects` finds whether that matters.
        for line in commands.iter().filter(|line| !line.starts_with("shallow ")) {
            let (command, capabilities) = line.split_once('\0').unwrap_or((line, ""));
            asked.extend(capabilities.split_whitespace());
            updates.push(Update::parse(command)?);
        }
        if updates.is_empty() {
            return Ok(None);
        }
        let options = if asked.contains(&"push-options") {
            packets::read_section(stream)?.lines
        } else {
            Vec::new()
        };

        let objects = staging.git.repository.join("objects");
        let quarantine = HeldFolder::new(&objects, "tmp_objdir-incoming-")?;
        fs::create_dir(quarantine.path().join("pack"))?;
        Ok(Some(Self {
            git: Git {
                quarantine: Some(quarantine.path().into()),
                ..staging.git.clone()
            },
            quarantine,
            updates,
            is_atomic: asked.contains(&"atomic"),
            options,
            tips,
        }))
    }

    /// Reads the pack, checks it, and says what the push would really do.
    pub fn take_objects(&self, stream: &UnixStream) -> Result<Vec<PushedRef>> {
        if self.new_ids().next().is_some() {
            let mut index = self.git.local();
            index
                .args(["index-pack", "--stdin", "--fix-thin"])
                .arg(format!("--max-input-size={MAX_PACK_BYTES}"))
                .stdin(OwnedFd::from(stream.try_clone()?));
            let indexed = self.git.run(&mut index)?.checked();
            indexed.context("the pack could not be read; a push takes at most 2 GiB")?;
        }
        self.check_updates()?;
        ensure!(
            staging::is_connected(&self.git, self.new_ids()),
            "the push lacks history that the remote lacks too; in a shallow clone, run `git fetch --unshallow` first"
        );
        if self.git.route.uses_lfs {
            self.check_needs_no_lfs()?;
        }
        self.updates
            .iter()
            .map(|update| self.effect_of(update))
            .collect()
    }

    /// A git that can read the push's objects.
    pub fn git(&self) -> Command {
        self.git.local()
    }

    /// The objects that the remote's refs named when the push began.
    pub fn remote_tips(&self) -> Vec<ObjectId> {
        let ids: BTreeSet<_> = self.tips.values().cloned().collect();
        ids.into_iter().collect()
    }

    /// The same answer for every ref.
    pub fn refuse_all(&self, why: &str) -> Vec<Answer> {
        let refuse = |update: &Update| Answer {
            name: update.name.clone(),
            refusal: Some(why.into()),
        };
        self.updates.iter().map(refuse).collect()
    }

    fn new_ids(&self) -> impl Iterator<Item = &ObjectId> {
        self.updates.iter().filter_map(|update| update.new.as_ref())
    }

    fn check_updates(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for Update { name, old, new } in &self.updates {
            ensure!(seen.insert(name), "{name} is named twice");
            ensure!(
                old.as_ref() == self.tips.get(name),
                "{name} is elsewhere on the remote; fetch first"
            );
            ensure!(
                old.is_some() || new.is_some(),
                "the remote has no {name} to delete"
            );
        }
        Ok(())
    }

    /// A pointer whose file was never uploaded would break every other clone.
    fn check_needs_no_lfs(&self) -> Result<()> {
        let new = self.new_ids().map(|id| format!("{id}\n"));
        let known = self.tips.values().map(|id| format!("^{id}\n"));
        let range: String = new.chain(known).collect();
        let mut log = self.git.local();
        log.args([
            "log",
            "--stdin",
            "--format=",
            "--name-only",
            "--diff-filter=AM",
            "--root",
        ]);
        log.args([
            "--no-renames",
            "--no-textconv",
            "-G^oid sha256:[0-9a-f]{64}$",
        ]);
        let files = self.git.output(&mut log, range.as_bytes())?;
        if let Some(file) = files.lines().find(|line| !line.is_empty()) {
            bail!(
                "{file} is kept in Git LFS, and the box cannot upload to that; ask the person to push this from outside the box"
            );
        }
        Ok(())
    }

    fn effect_of(&self, Update { name, old, new }: &Update) -> Result<PushedRef> {
        let force = match (old, new) {
            (Some(_), Some(_)) if name.starts_with("refs/tags/") => true,
            (Some(old), Some(new)) => {
                let mut ask = self.git.local();
                ask.args(["merge-base", "--is-ancestor", old, new])
                    .stdin(Stdio::null());
                !self.git.run(&mut ask)?.status.success()
            }
            (None, _) | (_, None) => false,
        };
        Ok(PushedRef {
            name: Some(name.clone()),
            old: old.clone(),
            new: new.clone(),
            force,
            delete: new.is_none(),
        })
    }
}

impl Update {
    pub(super) fn parse(command: &str) -> Result<Self> {
        let [old, new, name] = command.split(' ').collect::<Vec<_>>()[..] else {
            bail!("a push's command is two ids and a ref");
        };
        // In a refspec these would name other refs than the card does.
        ensure!(
            !name.contains(['*', '?', '[', ':', '^', '~', '\\']),
            "a ref's name is not valid"
        );
        let id = |text: &str| {
            let is_absent = text.bytes().all(|digit| digit == b'0');
            (!is_absent).then(|| text.parse()).transpose()
        };
        let invalid = |expected| anyhow!("a push's command: {expected}");
        Ok(Self {
            name: name.parse().map_err(invalid)?,
            old: id(old).map_err(invalid)?,
            new: id(new).map_err(invalid)?,
        })
    }
}

fn advertisement(tips: &BTreeMap<RefName, ObjectId>, format: &str) -> Result<Vec<u8>> {
    let mut lines: Vec<_> = tips
        .iter()
        .map(|(name, id)| format!("{id} {name}"))
        .collect();
    if lines.is_empty() {
        let digits = if format == "sha256" { 64 } else { 40 };
        lines.push(format!("{} capabilities^{{}}", "0".repeat(digits)));
    }
    if let Some(first) = lines.first_mut() {
        *first += &format!("\0{OFFERS} object-format={format}");
    }
    Ok(packets::section(lines)?)
}

/// Tells git what became of each ref. It shows `words` as the remote's.
pub fn report(stream: &UnixStream, words: &str, answers: &[Answer]) -> Result<()> {
    let lines = answers
        .iter()
        .map(|Answer { name, refusal }| match refusal {
            Some(why) => format!("ng {name} {why}"),
            None => format!("ok {name}"),
        });
    let report = packets::section(["unpack ok".into()].into_iter().chain(lines))?;
    Ok(packets::send_in_bands(stream, words, &report)?)
}
