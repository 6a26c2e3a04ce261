//! Classifying for tests and the fuzzer, with no files to look at.
#![allow(clippy::unwrap_used)]

use super::*;
use crate::model::Error;

/// A machine with a checkout at /repo and no files.
struct Bare;

impl Machine for Bare {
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

pub fn acts(line: &str) -> Result<Vec<Act>> {
    let (own, taught) = (
        ["/home/dev/.local/share/delegation".parse().unwrap()],
        BTreeMap::new(),
    );
    classify(
        line,
        &Setting {
            machine: &Bare,
            cwd: "/repo".as_ref(),
            home: Some("/home/dev".as_ref()),
            own: &own,
            taught: &taught,
        },
    )
}
