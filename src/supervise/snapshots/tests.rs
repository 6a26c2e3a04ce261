//! What a live run's snapshots cover.

#![allow(clippy::unwrap_used)]

use super::Snapshots;
use crate::{
    host::{home::Home, paths},
    model::Act,
};
use std::process::Command;

const REPOSITORY: &str =
    "git init -q; echo '*.big' > .gitignore; mkdir src data; echo one > src/a; git add .
    git -c user.name=Ada -c user.email=ada@example.com commit -qm first";

struct Site(tempfile::TempDir);

impl Site {
    fn new(script: &str) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(site.0.path().join("site")).unwrap();
        site.sh(script);
        site
    }

    fn sh(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", script])
            .current_dir(self.0.path().join("site"));
        shell
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        assert!(shell.status().unwrap().success(), "{script}");
    }

    fn begin(&self, asset: &str) -> Snapshots {
        let mut home = Home::find("default".parse().unwrap()).unwrap();
        home.root = self.0.path().join("home");
        let assets = [self.act("fs.delete", asset).path.unwrap()];
        Snapshots::begin(&home, &"run_1".parse().unwrap(), &assets, false)
    }

    fn act(&self, action: &str, path: &str) -> Act {
        let path = paths::resolve(&self.0.path().join("site").join(path)).ok();
        Act {
            path,
            ..Act::new(action.parse().unwrap())
        }
    }
}

#[test]
fn a_delete_is_covered_unless_it_could_reach_what_no_snapshot_holds() {
    let site = Site::new(&format!(
        "{REPOSITORY}; mkdir node_modules; truncate -s 33M data/x.big node_modules/x"
    ));
    let mut snapshots = site.begin(".");
    for path in ["src", ".git", "node_modules", "node_modules/x"] {
        assert_eq!(snapshots.covers(&site.act("fs.delete", path)), Ok(()));
    }
    for path in [".", "data", "data/x.big", "../other"] {
        assert!(
            snapshots.covers(&site.act("fs.delete", path)).is_err(),
            "{path}"
        );
    }
    let delete = site.act("fs.delete", "src");
    assert!(
        snapshots
            .covers(&Act {
                path_computed: true,
                ..delete.clone()
            })
            .is_err()
    );
    assert!(
        snapshots
            .covers(&Act {
                unexamined: true,
                ..delete.clone()
            })
            .is_err()
    );
    assert_eq!(snapshots.uncovered_paths().len(), 1);
    site.sh("mv data/x.big src");
    snapshots.take();
    assert_eq!(
        snapshots.covers(&delete).unwrap_err(),
        "no snapshot holds src/x.big (ignored and over 32 MiB)"
    );
    site.sh("mv src/x.big node_modules");
    snapshots.take();
    assert_eq!(snapshots.covers(&delete), Ok(()));
    assert!(
        snapshots
            .covers(&site.act("fs.delete", "node_modules"))
            .is_err()
    );
}

#[test]
fn a_discard_is_not_covered_if_it_could_reach_ignored_data_another_worktree_or_a_repository_outside()
 {
    let site = Site::new(&format!(
        "{REPOSITORY}; truncate -s 33M data/x.big; git worktree add -q ../far; git worktree add -q near"
    ));
    let snapshots = site.begin(".");
    let discard = |path| site.act("git.discard", path);
    assert_eq!(snapshots.covers(&discard(".")), Ok(()));
    assert!(
        snapshots
            .covers(&Act {
                recursive: true,
                ..discard("src")
            })
            .is_err()
    );
    for path in ["../far", "far", "near", "near/src/a"] {
        assert!(snapshots.covers(&discard(path)).is_err(), "{path}");
    }
    assert_eq!(site.begin("../far").covers(&discard("../far")), Ok(()));
    assert!(site.begin("src").covers(&discard("src")).is_err());
}

#[test]
fn nothing_is_covered_while_the_latest_snapshot_has_failed() {
    let site = Site::new("echo one > a");
    let mut snapshots = site.begin(".");
    site.sh("truncate -s 2G 1 2 3 4 5");
    snapshots.take();
    let delete = site.act("fs.delete", "a");
    assert_eq!(
        snapshots.covers(&delete).unwrap_err(),
        "no snapshot could be made: it has over 8 GiB to store"
    );
    site.sh("rm 1 2 3 4 5");
    std::thread::scope(|scope| scope.spawn(|| snapshots.take()).join().unwrap());
    assert_eq!(snapshots.covers(&delete), Ok(()));
}
