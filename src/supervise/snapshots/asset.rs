//! Taking snapshots of one asset.

use super::{
    import::{self, Import},
    index,
    layout::Layout,
    listing::{Entry, Item, Key, Listing},
    selection::Selection,
    store::Store,
    walk::{Found, Gap, Kind, Walk},
};
use crate::host::{home::Home, open_plain, terminal};
use anyhow::{Context, Result, ensure};
use std::{
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

/// A snapshot leaves this much free, so that the ledger can still be written.
const SPARE_BYTES: u64 = 32 << 20;
/// Storing less than this is too quick to need a bar.
const FILES_FOR_A_BAR: usize = 2000;
const BYTES_FOR_A_BAR: u64 = 32 << 20;

/// One snapshot that is in the store.
#[derive(Clone)]
pub struct Snapshot {
    pub tree: String,
    pub listing: Arc<Listing>,
    /// What it leaves out, and why.
    pub gaps: Vec<(Key, Gap)>,
}

/// An asset and its store.
pub struct Asset {
    pub layout: Layout,
    pub store: Store,
    home: PathBuf,
    selection: Selection,
    /// The snapshot that the next one is written as a change to.
    base: Option<(String, Arc<Listing>)>,
    index_is_stale: bool,
}

/// A snapshot's entries as they become known.
#[derive(Default)]
struct Draft {
    entries: Vec<(Key, Entry)>,
    gaps: Vec<(Key, Gap)>,
    /// The files and links whose contents have to be read.
    unread: Vec<Found>,
}

impl Asset {
    /// Opens the asset's store.
    pub fn open(home: &Home, layout: Layout, git: &Path) -> Result<Self> {
        let store = Store::open(home, &layout.asset, git)?;
        Ok(Self {
            base: index::read(&store).map(|(tree, listing)| (tree, Arc::new(listing))),
            home: home
                .root
                .canonicalize()
                .context("cannot find the ledger's home")?,
            layout,
            store,
            selection: Selection::default(),
            index_is_stale: false,
        })
    }

    /// Takes a snapshot. If nothing has changed, it is the last one again, and no git is started.
    pub fn snapshot(&mut self, shows_progress: bool) -> Result<Snapshot> {
        let began = i64::try_from(SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos())?;
        let walk = Walk {
            layout: &self.layout,
            store: &self.store,
            selection: &mut self.selection,
            home: &self.home,
            progress: &terminal::counter(
                shows_progress && self.base.is_none(),
                "snapshot: files found",
            ),
        };
        let found = walk.run()?;
        let (base_tree, base) = self.base.clone().unzip();
        let base = base.unwrap_or_default();
        let mut draft = Draft::new(found, &base);
        if let Some(tree) = &base_tree
            && draft.is_same_as(&base)
        {
            return Ok(Snapshot {
                tree: tree.clone(),
                listing: base,
                gaps: draft.gaps,
            });
        }
        self.require_room(draft.unread_bytes())?;
        let written = import::run(&self.store, |import| {
            draft.read_files(&self.layout, import, began, shows_progress)?;
            let listing: Listing = std::mem::take(&mut draft.entries).into_iter().collect();
            let tree = import.commit(base_tree.as_deref(), &base, &listing)?;
            Ok((tree, Arc::new(listing)))
        });
        if written.is_err() {
            // The fault may be in what the index names, and then it must not spoil the next run too.
            index::forget(&self.store);
        }
        self.index_is_stale = written.is_ok();
        let (tree, listing) = written?;
        self.base = Some((tree.clone(), listing.clone()));
        Ok(Snapshot {
            tree,
            listing,
            gaps: draft.gaps,
        })
    }

    /// Lets the next run begin from the latest snapshot. If this fails, that run only takes longer to start.
    pub fn save_index(&mut self) {
        if self.index_is_stale
            && let Some((tree, listing)) = &self.base
        {
            self.index_is_stale = index::write(&self.store, tree, listing).is_err();
        }
    }

    fn require_room(&self, bytes: u64) -> Result<()> {
        let disk =
            rustix::fs::statvfs(&self.store.folder).context("cannot measure the free space")?;
        let needed = bytes.saturating_add(SPARE_BYTES);
        let free = disk.f_bavail.saturating_mul(disk.f_frsize);
        ensure!(
            free >= needed,
            "the disk of the ledger's home is too full: {} MiB must be free",
            needed >> 20
        );
        Ok(())
    }
}

impl Draft {
    /// Takes from `base` each file that has not been written since. Both are in order.
    fn new(all: Vec<Found>, base: &Listing) -> Self {
        let (mut draft, mut earlier) = (Self::default(), base.iter().peekable());
        for found in all {
            while earlier.next_if(|(key, _)| **key < found.key).is_some() {}
            let known = earlier
                .next_if(|(key, _)| **key == found.key)
                .map(|(_, entry)| *entry);
            match (found.kind, known) {
                (Kind::Folder, _) => draft
                    .entries
                    .push((found.key, Item::Folder { mode: found.mode }.into())),
                (Kind::LeftOut(gap), _) => draft.leave_out(found.key, gap),
                (_, Some(entry)) if entry.is_settled && entry.stamp == found.stamp => {
                    draft.entries.push((found.key, entry))
                }
                _ => draft.unread.push(found),
            }
        }
        draft
    }

    fn is_same_as(&self, base: &Listing) -> bool {
        self.unread.is_empty()
            && self
                .entries
                .iter()
                .map(|(key, entry)| (key, entry))
                .eq(base)
    }

    fn unread_bytes(&self) -> u64 {
        self.unread.iter().map(|found| found.stamp.size).sum()
    }

    fn leave_out(&mut self, key: Key, gap: Gap) {
        self.gaps.push((key.clone(), gap));
        self.entries.push((key, Item::Unstored.into()));
    }

    fn read_files(
        &mut self,
        layout: &Layout,
        import: &mut Import,
        began: i64,
        shows_progress: bool,
    ) -> Result<()> {
        let bytes = self.unread_bytes();
        let is_large = self.unread.len() >= FILES_FOR_A_BAR || bytes >= BYTES_FOR_A_BAR;
        let bar = terminal::progress(shows_progress && is_large, "snapshot", || Some(bytes));
        let mut added = Vec::new();
        for found in std::mem::take(&mut self.unread) {
            bar.inc(found.stamp.size);
            match contents(&layout.path(&found.key), found.kind) {
                Ok((size, contents)) => added.push((import.add_blob(size, contents)?, found)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(_) => self.leave_out(found.key, Gap::Unreadable),
            }
        }
        for ((is_whole, found), blob) in added.into_iter().zip(import.blob_ids()?) {
            let Found {
                key,
                kind,
                mode,
                stamp,
            } = found;
            let item = if kind == Kind::Link {
                Item::Link { blob }
            } else {
                Item::File { mode, blob }
            };
            if is_whole {
                self.entries.push((
                    key,
                    Entry {
                        item,
                        stamp,
                        is_settled: stamp.is_settled_at(began),
                    },
                ));
            } else {
                self.leave_out(key, Gap::Unreadable);
            }
        }
        Ok(())
    }
}

/// A file's bytes or a link's target, and how long that is.
fn contents(path: &Path, kind: Kind) -> io::Result<(u64, Box<dyn io::Read>)> {
    if kind == Kind::Link {
        let target = path.read_link()?.as_os_str().as_bytes().to_vec();
        return Ok((target.len() as u64, Box::new(io::Cursor::new(target))));
    }
    let file = open_plain(path)?;
    Ok((file.metadata()?.len(), Box::new(file)))
}
