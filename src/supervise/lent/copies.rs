//! Copies the agent's files for a lent tool. A copy has no link in it, and does not change once it has been checked.

use crate::supervise::sandbox::Confined;
use anyhow::{Context, bail, ensure};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 50_000;
const MAX_DEPTH: usize = 64;
/// Even an empty folder counts as this much, so that links to folders cannot multiply without end.
const BYTES_FOR_A_NAME: u64 = 16 << 10;
/// These steer a tool, or choose the program that a version manager runs in its place.
const SETTINGS: &str = ".git .npmrc .cargo rust-toolchain rust-toolchain.toml .python-version .node-version .nvmrc \
    .tool-versions mise.toml .mise.toml mise.local.toml .mise.local.toml .mise .config";

/// The copies for one call. Each lies under `root`, at the path that it has in the box.
pub struct Copies<'a> {
    confined: &'a Confined<'a>,
    root: PathBuf,
    bytes: u64,
    /// The path in the box of each file that has been copied.
    pub files: Vec<PathBuf>,
    /// What is passed over when a folder is copied.
    pub left_out: BTreeSet<PathBuf>,
}

impl<'a> Copies<'a> {
    /// None so far.
    pub fn new(confined: &'a Confined<'a>, root: PathBuf) -> Self {
        Self {
            confined,
            root,
            bytes: 0,
            files: Vec::new(),
            left_out: BTreeSet::new(),
        }
    }

    /// Where the copy of a path is on this machine.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// The folder that the box was given which holds a path: an asset, a `--read` or `--write` path, or its `/tmp`.
    /// The home is none, since a file there could be taken for the user's own settings.
    pub fn granted_folder(&self, path: &Path) -> Option<&'a Path> {
        let Confined {
            assets,
            confinement,
            survey,
            ..
        } = self.confined;
        let granted = assets
            .iter()
            .chain(&confinement.read)
            .chain(&confinement.write);
        let mut folders = granted
            .map(|folder| folder.as_path())
            .chain([Path::new("/tmp")]);
        let is_of_home = path.starts_with(&survey.home) || survey.home.starts_with(path);
        folders.find(|folder| {
            path.starts_with(folder) && !(is_of_home && survey.home.starts_with(folder))
        })
    }

    /// Copies what the box has at a path, and says whether that was anything. A folder is copied only `with_folders`.
    pub fn add(&mut self, path: &Path, with_folders: bool) -> anyhow::Result<bool> {
        let Some(granted) = self.granted_folder(path) else {
            return Ok(false);
        };
        if path.strip_prefix(granted)?.iter().any(is_a_setting) {
            return Ok(false);
        }
        self.copy(path, with_folders, 0)
    }

    fn copy(&mut self, path: &Path, with_folders: bool, depth: usize) -> anyhow::Result<bool> {
        let Some(source) = self.open(path)? else {
            return Ok(false);
        };
        let kind = source.metadata()?;
        if kind.is_file() {
            self.copy_file(source, path)
                .with_context(|| path.display().to_string())?;
            return Ok(true);
        }
        // A folder with this mark, such as Cargo's `target`, holds only build products.
        let is_cache = depth > 0 && self.open(&path.join("CACHEDIR.TAG"))?.is_some();
        if !kind.is_dir() || !with_folders || is_cache {
            return Ok(false);
        }
        ensure!(
            depth < MAX_DEPTH,
            "{} lies too deep, or in a loop of links",
            path.display()
        );
        self.charge(0)?;
        fs::create_dir_all(self.place_of(path))?;
        for name in names_in(&source)? {
            if !is_a_setting(&name) && !self.left_out.contains(&path.join(&name)) {
                self.copy(&path.join(name), true, depth + 1)?;
            }
        }
        Ok(true)
    }

    /// Counts a file of this size, or a folder, toward the limits.
    fn charge(&mut self, size: u64) -> anyhow::Result<()> {
        self.bytes = self
            .bytes
            .saturating_add(size)
            .saturating_add(BYTES_FOR_A_NAME);
        ensure!(
            self.bytes <= MAX_BYTES && self.files.len() < MAX_FILES,
            "they are over 1 GiB, or over {MAX_FILES} files"
        );
        Ok(())
    }

    fn copy_file(&mut self, source: File, path: &Path) -> anyhow::Result<()> {
        let place = self.place_of(path);
        if place.exists() {
            return Ok(());
        }
        let original = source.metadata()?;
        self.charge(original.len())?;
        fs::create_dir_all(place.parent().unwrap_or(&self.root))?;
        let mode = original.permissions().mode() & 0o755 | 0o600;
        let mut copy = File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(place)?;
        io::copy(&mut source.take(original.len()), &mut copy)?;
        copy.set_modified(original.modified()?)?;
        self.files.push(path.into());
        Ok(())
    }

    /// Opens what the box has at a path. Links are followed as the box would, and then the kernel is told to follow none.
    pub fn open(&self, path: &Path) -> anyhow::Result<Option<File>> {
        let Ok(real) = self.confined.view().resolve(path) else {
            return Ok(None);
        };
        let real = real.as_path();
        if self.granted_folder(real).is_none() {
            bail!("{} leads out of the project", path.display());
        }
        let Some((top, below)) = self.confined.plan.mounts.source_of(real) else {
            return Ok(None);
        };
        match open_without_links(&top.iter().chain(below).collect::<PathBuf>()) {
            Ok(file) => Ok(Some(file)),
            Err(
                rustix::io::Errno::NOENT
                | rustix::io::Errno::NOTDIR
                | rustix::io::Errno::NAMETOOLONG,
            ) => Ok(None),
            Err(error) => bail!("{} cannot be read, or is a link: {error}", path.display()),
        }
    }
}

fn is_a_setting(name: &std::ffi::OsStr) -> bool {
    SETTINGS.split_whitespace().any(|setting| name == setting)
}

fn names_in(folder: &File) -> io::Result<Vec<std::ffi::OsString>> {
    use std::os::unix::ffi::OsStringExt;
    let mut names = Vec::new();
    for entry in rustix::fs::Dir::read_from(folder)? {
        let name = entry?.file_name().to_bytes().to_vec();
        if name != b"." && name != b".." {
            names.push(OsStringExt::from_vec(name));
        }
    }
    Ok(names)
}

/// It does not wait for a pipe.
#[cfg(target_os = "linux")]
fn open_without_links(path: &Path) -> rustix::io::Result<File> {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
    Ok(openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)?.into())
}

/// Only Linux has a box.
#[cfg(not(target_os = "linux"))]
fn open_without_links(_: &Path) -> rustix::io::Result<File> {
    Err(rustix::io::Errno::NOSYS)
}
