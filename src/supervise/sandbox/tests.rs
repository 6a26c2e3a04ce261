//! The whole plan of one box, mount by mount and variable by variable.

use super::{
    mounts::{Mount, Mounts},
    package_settings::{FoundBy, SettingsFile},
    plan::{Places, Plan, Terms},
    survey::{Found, Survey},
};
use crate::model::Confinement;
use std::path::Path;

fn survey() -> Survey {
    let tool = |named: &str, real: &str| (named.into(), real.into());
    let secret = |path: &str, is_folder| Found {
        path: path.into(),
        is_folder,
    };
    let settings = |name, found_by| SettingsFile {
        name,
        found_by,
        text: String::new(),
        certificates: Vec::new(),
    };
    let variables = [
        ("TERM", "xterm"),
        ("AWS_SECRET_ACCESS_KEY", "a"),
        ("WANTED", "b"),
        ("GOPROXY", "https://me:word@mirror.example.com/"),
    ];
    Survey {
        home: "/home/me".into(),
        system: vec![
            ("/bin".into(), Some("usr/bin".into())),
            ("/usr".into(), None),
        ],
        tools: vec![
            tool("/bin", "/usr/bin"),
            tool("/usr/local/bin", "/usr/local/bin"),
            tool("/tools", "/real/tools"),
            tool("/keys", "/ledger/keys"),
        ],
        secrets: vec![
            secret("/ledger", true),
            secret("/usr/shadow", false),
            secret("/site/a/b/ledger", true),
        ],
        own_program: "/opt/delegation".into(),
        settings: vec![
            settings("npmrc", FoundBy::Variable("NPMRC")),
            settings("cargo", FoundBy::Path("/.cargo")),
        ],
        variables: variables
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
    }
}

fn listed(mounts: &Mounts) -> Vec<String> {
    let line =
        |(at, mount): (&Path, &Mount)| format!("{} {mount:?}", at.display()).replace('"', "");
    mounts.in_order().into_iter().map(line).collect()
}

fn variables(plan: &Plan) -> Vec<String> {
    let each = plan.variables.iter();
    each.map(|(name, value)| format!("{name}={}", value.display()))
        .collect()
}

#[test]
fn a_box_has_these_mounts_and_variables_and_no_others() {
    let confinement = Confinement {
        env: ["WANTED".parse().unwrap()].into(),
        ..Confinement::default()
    };
    let terms = Terms {
        confinement: &confinement,
        assets: &["/site".parse().unwrap()],
        may_write: true,
        unsaved: &[],
    };
    let places = Places {
        run: "/run/a".into(),
        scratch: "/run/a/tmp".into(),
        settings: "/run/a/settings".into(),
        bearer: "/ledger/a/bearer".into(),
        private_home: "/ledger/home".into(),
    };
    let plan = Plan::new(&terms, &survey(), &places);
    assert_eq!(
        listed(&plan.mounts),
        [
            "/.cargo ReadOnly(/run/a/settings/cargo)",
            "/bin Link(usr/bin)",
            "/home/me Writable(/ledger/home)",
            "/opt/delegation ReadOnly(/opt/delegation)",
            "/run/a ReadOnly(/run/a)",
            "/run/delegation ReadOnly(/ledger/a)",
            "/site Writable(/site)",
            "/site/a Writable(/site/a)",
            "/site/a/b Writable(/site/a/b)",
            "/site/a/b/ledger Empty",
            "/tmp Writable(/run/a/tmp)",
            "/tools ReadOnly(/real/tools)",
            "/usr ReadOnly(/usr)",
            "/usr/shadow ReadOnly(/run/a/settings/empty)",
        ]
    );
    assert_eq!(
        variables(&plan),
        [
            "DELEGATION_BEARER_FILE=/run/delegation/bearer",
            "GOPROXY=https://mirror.example.com/",
            "HOME=/home/me",
            "NPMRC=/run/a/settings/npmrc",
            "TERM=xterm",
            "TMPDIR=/tmp",
            "WANTED=b",
        ]
    );
    let source = |path: &'static str| plan.mounts.source_of(path.as_ref());
    assert_eq!(
        source("/tmp/a"),
        Some(("/run/a/tmp".as_ref(), "a".as_ref()))
    );
    assert_eq!(source("/site/a/b/ledger/key"), None);
}

#[test]
fn a_lent_tools_box_has_none_of_the_users_files() {
    let plan = Plan::bare(&survey(), "/empty".into());
    assert_eq!(
        listed(&plan.mounts),
        [
            "/bin Link(usr/bin)",
            "/opt/delegation ReadOnly(/opt/delegation)",
            "/tools ReadOnly(/real/tools)",
            "/usr ReadOnly(/usr)",
            "/usr/shadow ReadOnly(/empty)"
        ]
    );
    assert_eq!(
        variables(&plan),
        ["GOPROXY=https://mirror.example.com/", "TERM=xterm"]
    );
}

#[test]
fn nothing_shows_through_a_cover_but_what_is_needed() {
    let mut mounts = Mounts::default();
    for path in ["/a", "/a/needed", "/a/other", "/b", "/b"] {
        mounts.writable(path);
    }
    mounts.remove_below("/a".as_ref(), &["/a/needed".into()]);
    assert_eq!(
        listed(&mounts),
        [
            "/a Writable(/a)",
            "/a/needed Writable(/a/needed)",
            "/b Writable(/b)"
        ]
    );
}
