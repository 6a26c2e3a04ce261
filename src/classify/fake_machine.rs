//! Classifying for tests and the fuzzer, with no real files to look at.

use super::{GitConfig, Machine, Setting, classify};
use crate::model::{AbsolutePath, Act, Error, Result};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// The actions of a line that runs in /repo, for a user whose home is /home/dev.
pub fn acts(line: &str) -> Result<Vec<Act>> {
    let own = "/home/dev/.local/share/delegation".parse();
    let setting = Setting {
        temporary: None,
        machine: &FakeMachine,
        cwd: Path::new("/repo"),
        home: Some(Path::new("/home/dev")),
        own: &[own.map_err(Error::damaged)?],
        taught: &BTreeMap::new(),
    };
    classify(line, &setting)
}

/// A machine with a checkout at /repo and no files.
struct FakeMachine;

impl Machine for FakeMachine {
    fn locate(&self, act: Act, path: &Path) -> Result<Act> {
        Ok(Act {
            path: Some(path.to_string_lossy().parse().map_err(Error::damaged)?),
            ..act
        })
    }
    fn read(&self, _: &Path) -> Option<String> {
        None
    }
    fn unreadable_start(&self, _: &Path) -> Option<String> {
        None
    }
    fn list(&self, _: &Path) -> Option<Vec<OsString>> {
        None
    }
    fn exists(&self, _: &Path) -> bool {
        false
    }
    fn is_folder(&self, _: &Path) -> bool {
        false
    }
    fn checkout(&self, _: &Path) -> Option<PathBuf> {
        Some("/repo".into())
    }
    fn account_home(&self, _: Option<&str>) -> Option<PathBuf> {
        None
    }
    fn harness_folders(&self) -> Vec<AbsolutePath> {
        Vec::new()
    }
    fn git_steering_paths(&self, _: &Path) -> Vec<AbsolutePath> {
        Vec::new()
    }
    fn git_config(&self, _: &Path) -> GitConfig {
        GitConfig::default()
    }
    fn branch(&self, _: &Path) -> Option<String> {
        Some("main".into())
    }
    fn full_ref(&self, _: &Path, _: &str) -> Option<String> {
        None
    }
    fn push_urls(&self, _: &Path, _: &str) -> Vec<String> {
        vec!["git@github.com:acme/site.git".into()]
    }
}
