//! Hears of changes in folders, through inotify.

use std::path::PathBuf;

/// What has happened since the last wait.
#[derive(Default)]
pub struct Heard {
    /// The paths that were made, written, renamed or deleted.
    pub paths: Vec<PathBuf>,
    /// Those of them that are new folders.
    pub new_folders: Vec<PathBuf>,
    /// Whether something may have happened unheard.
    pub has_gaps: bool,
}

#[cfg(target_os = "linux")]
pub use linux::Watcher;

#[cfg(target_os = "linux")]
mod linux {
    use super::Heard;
    use rustix::{
        fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags},
        io::Errno,
    };
    use std::{
        collections::HashMap,
        ffi::OsStr,
        mem::MaybeUninit,
        os::{fd::OwnedFd, unix::ffi::OsStrExt},
        path::{Path, PathBuf},
    };

    /// A flood of events is taken in parts, with a check after each.
    const MAX_EVENTS: usize = 4096;

    /// The folders that are watched.
    pub struct Watcher {
        /// None if the user has used up their instances.
        inotify: Option<OwnedFd>,
        folders: HashMap<i32, PathBuf>,
        /// Whether the system has refused a watch.
        pub is_partial: bool,
    }

    impl Watcher {
        /// One that watches nothing yet.
        pub fn start() -> Self {
            let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
            Self {
                is_partial: inotify.is_none(),
                inotify,
                folders: HashMap::new(),
            }
        }

        /// What to wait on.
        pub fn descriptor(&self) -> Option<&OwnedFd> {
            self.inotify.as_ref()
        }

        /// Watches one folder, without those in it.
        pub fn watch(&mut self, folder: &Path) {
            let Some(inotify) = &self.inotify else {
                return;
            };
            let events = WatchFlags::CREATE
                | WatchFlags::MOVE
                | WatchFlags::CLOSE_WRITE
                | WatchFlags::DELETE;
            match inotify::add_watch(
                inotify,
                folder,
                events | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW,
            ) {
                Ok(watch) => {
                    self.folders.insert(watch, folder.into());
                }
                Err(Errno::NOENT | Errno::NOTDIR) => {}
                Err(_) => self.is_partial = true,
            }
        }

        /// Takes the events that wait.
        pub fn take(&mut self) -> Heard {
            let mut heard = Heard::default();
            let Some(inotify) = &self.inotify else {
                return heard;
            };
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut reader = inotify::Reader::new(inotify, &mut buffer);
            while heard.paths.len() < MAX_EVENTS || !reader.is_buffer_empty() {
                let Ok(event) = reader.next() else {
                    break;
                };
                let kind = event.events();
                heard.has_gaps |= kind.contains(ReadFlags::QUEUE_OVERFLOW);
                if kind.contains(ReadFlags::IGNORED) {
                    self.folders.remove(&event.wd());
                }
                if let (Some(folder), Some(name)) =
                    (self.folders.get(&event.wd()), event.file_name())
                {
                    let path = folder.join(OsStr::from_bytes(name.to_bytes()));
                    if kind.contains(ReadFlags::ISDIR)
                        && kind.intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO)
                    {
                        heard.new_folders.push(path.clone());
                    }
                    heard.paths.push(path);
                }
            }
            heard
        }
    }
}

/// Other systems have no inotify, so every folder there is one whose watch was refused.
#[cfg(not(target_os = "linux"))]
pub struct Watcher {
    pub is_partial: bool,
}

#[cfg(not(target_os = "linux"))]
impl Watcher {
    pub fn start() -> Self {
        Self { is_partial: true }
    }

    pub fn descriptor(&self) -> Option<&std::os::fd::OwnedFd> {
        None
    }

    pub fn watch(&mut self, _: &std::path::Path) {}

    pub fn take(&mut self) -> Heard {
        Heard::default()
    }
}
