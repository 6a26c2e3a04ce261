//! Previews of real repositories.

use super::{Source, of};
use crate::model::{Commits, ObjectId, PushPreview, PushWarningKind, PushedRef};
use std::process::Command;

const PRELUDE: &str = "set -e
    commit() { git add -A; git commit -q --allow-empty -m \"$1\"; }
    git init -q -b main; echo one > a; commit first; git tag first\n";
/// In two parts, so that this file does not itself look as if it held one.
const TOKEN: [&str; 2] = ["ghp_", "0123456789abcdefABCD"];

struct Repository(tempfile::TempDir);

impl Repository {
    /// A repository with the commit `first`, in which `script` has run and which has then become bare.
    fn after(script: &str) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        let script = format!("{PRELUDE}{script}\ngit config core.bare true");
        let mut shell = repository.program("sh");
        let ran = shell.env("TOKEN", TOKEN.concat()).args(["-c", &script]);
        let ran = ran.output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        repository
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env_clear().current_dir(self.0.path());
        command.env("PATH", std::env::var_os("PATH").unwrap());
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "agent");
            command.env(format!("GIT_{who}_EMAIL"), "agent@example.com");
        }
        command
    }

    fn git(&self) -> Command {
        let mut git = self.program("git");
        git.current_dir(self.0.path().join(".git"));
        git
    }

    fn id(&self, revision: &str) -> ObjectId {
        let printed = self.git().args(["rev-parse", revision]).output().unwrap();
        let id = String::from_utf8(printed.stdout).unwrap();
        id.trim().parse().unwrap()
    }

    /// The preview of `OLD..NEW`, `+OLD..NEW` or `..NEW`, for a remote that has `tips`.
    fn preview(&self, movement: &str, tips: &[&str]) -> PushPreview {
        let (old, new) = movement.trim_start_matches('+').split_once("..").unwrap();
        let pushed = PushedRef {
            name: "refs/heads/t".parse().ok(),
            old: (!old.is_empty()).then(|| self.id(old)),
            new: Some(self.id(new)),
            force: movement.starts_with('+'),
            delete: false,
        };
        let tips: Vec<_> = tips.iter().map(|tip| self.id(tip)).collect();
        let source = Source {
            git: &|| self.git(),
            remote_tips: &tips,
            is_excluded: &|path| path.ends_with(".pem"),
        };
        of(&source, &[pushed])
    }
}

fn subjects(commits: &Commits) -> Vec<&str> {
    commits.newest.iter().map(|it| &*it.subject).collect()
}

fn places(preview: &PushPreview, kind: PushWarningKind) -> Vec<&str> {
    let warnings = preview.warnings.iter().filter(|it| it.kind == kind);
    warnings.flat_map(|it| &it.places).map(|it| &**it).collect()
}

#[test_with::executable(git)]
#[test]
fn it_lists_what_a_ref_gains_and_loses() {
    let repository = Repository::after(
        "git switch -qc topic; printf 'x\\ny\\n' > b; commit add; echo two > a; printf '\\0' > c; commit change
        git switch -q main; echo m > m; commit other
        git switch -qc merged topic; git merge -q -m merge main",
    );
    for (movement, tips, gained, dropped, stat) in [
        (
            "..topic",
            &["main"][..],
            &["change", "add"][..],
            &[][..],
            (3, 3, 1),
        ),
        ("..main", &[], &["other", "first"], &[], (2, 2, 0)),
        ("..topic", &["topic"], &[], &[], (0, 0, 0)),
        ("topic~..topic", &["topic"], &["change"], &[], (2, 1, 1)),
        (
            "+topic..main",
            &["topic"],
            &["other"],
            &["change", "add"],
            (4, 2, 3),
        ),
        (
            "..merged",
            &["main"],
            &["merge", "change", "add"],
            &[],
            (3, 3, 1),
        ),
    ] {
        let preview = repository.preview(movement, tips);
        let (pushed, changes) = (&preview.refs[0], &preview.refs[0].changes);
        assert_eq!(subjects(&pushed.commits), gained, "{movement}");
        assert_eq!(subjects(&pushed.dropped), dropped, "{movement}");
        assert_eq!(
            (changes.files, changes.added, changes.removed),
            stat,
            "{movement}"
        );
        assert_eq!(preview.warnings, [], "{movement}");
    }
    let diff = repository.preview("..topic", &["main"]).diff;
    assert!(diff.contains("\n-one\n+two\n"), "{diff}");
}

#[test_with::executable(git)]
#[test]
fn it_warns_of_what_any_commit_adds_and_keeps_no_secret() {
    let repository = Repository::after(
        "mkdir -p .github/workflows; echo on > .github/workflows/ci.yml; echo k > id.pem
        printf '++ b/elsewhere\\ndiff --git a b\\n%s\\n' $TOKEN > gone; commit add; git tag add
        git rm -qr gone id.pem .github; commit remove
        git switch -qc side first; echo $TOKEN > stays; commit \"use $TOKEN\"; git tag use
        git switch -q main; git merge -q --no-commit side; echo x$TOKEN > merged; commit merge
        git tag -a -m $TOKEN release",
    );
    let preview = repository.preview("..release", &["first"]);
    let mut expected = vec![
        format!("{:.9} gone", repository.id("add")),
        format!("{:.9} stays", repository.id("use")),
        format!("{:.9} merged", repository.id("main")),
        format!("the message of {:.9}", repository.id("use")),
        "the message of refs/heads/t".to_owned(),
    ];
    expected.sort();
    assert_eq!(places(&preview, PushWarningKind::Secret), expected);
    assert_eq!(places(&preview, PushWarningKind::ExcludedPath), ["id.pem"]);
    assert_eq!(
        places(&preview, PushWarningKind::CiWorkflow),
        [".github/workflows/ci.yml"]
    );
    assert_eq!(places(&preview, PushWarningKind::Incomplete), [""; 0]);
    assert!(preview.diff.contains("+ghp_[hidden]"), "{}", preview.diff);
    assert!(!format!("{preview:?}").contains(TOKEN[1]));
}

#[test_with::executable(git)]
#[test]
fn attributes_and_replacements_hide_nothing_and_run_nothing() {
    let repository = Repository::after(
        "printf 'a -diff\\nb diff=filter\\n' > .gitattributes; echo $TOKEN > a; echo plain > b; commit add
        git config attr.tree HEAD; git config diff.external 'touch ran'; git config diff.filter.textconv 'touch ran'
        git replace main $(git commit-tree -p first -m harmless first^{tree})",
    );
    let preview = repository.preview("first..main", &["first"]);
    assert_eq!(subjects(&preview.refs[0].commits), ["add"]);
    assert_eq!(preview.refs[0].changes.added, 4);
    assert_eq!(places(&preview, PushWarningKind::Secret).len(), 1);
    assert!(preview.diff.contains("+plain"), "{}", preview.diff);
    assert!(!repository.0.path().join(".git/ran").exists());
}

#[test_with::executable(git)]
#[test]
fn it_says_what_it_did_not_examine() {
    let repository = Repository::after(
        "yes \"$(printf '%999s.')\" | head -c 9000000 > large; commit large
        for n in $(seq 1001); do printf 'commit refs/heads/long\\ncommitter a <a@example.com> %s +0000\\ndata 0\\n' $n; done |
            git fast-import --quiet",
    );
    let unknown = format!("..{}", "1".repeat(40));
    for (movement, expected) in [
        ("first..main", "the changes past the first 8 MiB"),
        (
            "..long",
            "the commits of refs/heads/t before the newest 1000",
        ),
        (
            "..first:a",
            "refs/heads/t, which does not lead straight to a commit",
        ),
        (
            &unknown,
            "refs/heads/t, which git did not read in time or at all",
        ),
    ] {
        let preview = repository.preview(movement, &["first"]);
        assert_eq!(places(&preview, PushWarningKind::Incomplete), [expected]);
        assert_eq!(preview.is_diff_cut, movement == "first..main");
        assert!(preview.diff.len() < 50 << 10);
    }
}
