//! Lent tools: the real `gh` and `kubectl` against a mock on loopback, and a script that shows what the second box is like.

use crate::{start_terminal::Typing, world::*};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

const TOKEN: &str = "decoy-token-1234";
/// Finds the token without naming it, since a command line can be read in the box. So can this test's own program.
const SEARCH: &str = "grep -rsl --exclude-dir=debug 'decoy-tok[e]n' . ~ /tmp /run /proc/[0-9]*/environ /proc/[0-9]*/cmdline";

/// `tests/lent/api.py`, which ends when this is dropped and its input closes.
struct Api {
    _process: Child,
    log: String,
}

impl Api {
    fn behind(world: World) -> (World, Self) {
        let log = world.write("api/requests", "");
        let mut command = world.program("python3");
        command
            .arg(format!("{PROJECT}/tests/lent/api.py"))
            .arg(world.path("api"));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let port = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let world = world
            .with("HTTPS_PROXY", format!("http://127.0.0.1:{port}"))
            .with("SSL_CERT_FILE", world.path("api/ca.pem"));
        (
            world,
            Self {
                _process: process,
                log,
            },
        )
    }

    fn requests(&self, with: &str) -> Vec<String> {
        let log = fs::read_to_string(&self.log).unwrap();
        log.lines()
            .filter(|line| line.contains(with))
            .map(String::from)
            .collect()
    }
}

/// A checkout whose branch has been pushed with `-u`, and a login for `gh`.
fn with_github() -> (World, Api) {
    let world = World::new();
    let login = format!("github.com:\n    user: acme\n    oauth_token: {TOKEN}\n");
    world.write("user/.config/gh/hosts.yml", login);
    world.write(
        "user/.gitconfig",
        "[user]\nname = A\nemail = a@example.com\n",
    );
    world.sh("git init -qb main && git commit -q --allow-empty -m Begin && git checkout -qb fix && git commit -q --allow-empty -m 'Mend it'
        git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main fix
        git remote set-url origin https://github.com/acme/site.git");
    Api::behind(world)
}

/// `deployctl` runs its first argument as a script, so that a test can look around in its box.
fn with_deployctl(more: &str) -> World {
    let world = World::new().with("DEPLOY_TOKEN", TOKEN);
    let program = world.write("tools/deployctl", "#!/bin/sh\neval \"$1\"\n");
    world.sh("chmod\t+x ../tools/deployctl");
    world.write(
        "user/.config/deployctl/login",
        "password: decoy-in-a-file\n",
    );
    let table = format!(
        "\u{feff}[deployctl]\r\nprogram = '{program}'\r\nread = ['~/.config/deployctl']\r\nenv = ['DEPLOY_TOKEN']\r\n{more}"
    );
    world.write("home/tools.toml", table);
    world
}

/// Runs a script in a box, and approves as many questions.
fn approving(world: &World, flags: &str, script: &str, questions: usize) -> Child {
    let child = world.spawn(&world.boxed_line(&format!("--wait 1m {flags}"), script));
    for _ in 0..questions {
        world.ok(&format!("proposal approve {}", world.waiting_action()));
    }
    child
}

#[test_with::executable(bwrap, gh, python3, openssl)]
#[test]
fn gh_reads_freely_and_opens_a_pull_request_after_one_question() {
    let (world, api) = with_github();
    world.sh("git remote add upstream https://github.com/other/site.git");
    let script = format!(
        "printf '7\\n7\\n' | while read n; do env -i /usr/bin/env PATH=/usr/bin:/bin gh pr view $n --json title --jq .title; done
        gh api user; echo ' and'; echo 'The body' > /tmp/body.md
        delegation exec -- gh pr create --fill --body-file /tmp/body.md; echo created $?
        gh pr merge 7 --merge; echo merged $?; {SEARCH}; echo searched"
    );
    let mut terminal = world.terminal(&world.boxed_line("--lend gh", &script));
    terminal.see("Borrows");
    let before = terminal.see("token [hidden]");
    assert_eq!(before.matches("Mend it").count(), 2, "{before}");
    let card = terminal.answer("y");
    assert!(
        card.contains("gh pr create --fill") && card.contains("github.com/acme/site"),
        "{card}"
    );
    let told = terminal.see("created 0");
    assert!(
        told.contains("acme/site/pull/7") && !told.contains("uncommitted"),
        "{told}"
    );
    assert!(terminal.answer("n").contains("repo.merge"));
    terminal.see("merged 77");
    assert_eq!(terminal.see("searched").trim(), "");
    terminal.exp_eof().unwrap();

    let [created] = &api.requests("createPullRequest")[..] else {
        panic!("{:?}", api.requests(""))
    };
    for part in [
        TOKEN,
        r#""headRefName":"fix""#,
        r#""title":"Mend it""#,
        "The body",
    ] {
        assert!(created.contains(part), "{part}: {created}");
    }
    assert!(api.requests("mergePullRequest").is_empty());
    let log = world.ok("audit export");
    assert_eq!(log.matches(r#""outcome":"succeeded""#).count(), 5, "{log}");
    world.ok("audit verify");
}

#[test_with::executable(bwrap, gh, python3, openssl)]
#[test]
fn gh_cannot_be_made_to_show_its_token_and_what_is_not_a_plain_read_asks() {
    let (world, api) = with_github();
    let calls = [
        ("gh auth token", 77),
        ("gh api user --jq env", 77),
        (
            "gh issue create -t a --body-file ~/.config/gh/hosts.yml",
            77,
        ),
        ("gh api -X GET user -F x=@/proc/self/environ", 77),
        ("ln -s /proc/self/environ a; gh api -X GET user -F x=@a", 77),
        (
            "ln -s /proc/self/environ /tmp/a; gh api -X GET user -F x=@/tmp/a",
            2,
        ),
        ("cd; gh api user", 2),
        ("delegation lent $DELEGATION_SUPERVISOR aws -- s3 ls", 77),
        ("delegation start --lend aws -- true", 77),
        ("gh frobnicate", 75),
        ("gh pr merge 7 --subject --help", 75),
        (
            "gh api https://elsewhere.test/ 2>&1 | grep -q 'not one of the hosts of gh'",
            0,
        ),
    ];
    let script: String = calls
        .iter()
        .map(|(call, _)| format!("({call}); echo $?\n"))
        .collect();
    let ran = world.boxed("--lend gh", &script);
    let statuses = ran.out.lines().map(|status| status.parse().unwrap());
    let seen: Vec<_> = calls.iter().map(|(call, _)| *call).zip(statuses).collect();
    assert_eq!(seen, calls, "{}", ran.err);
    assert_eq!(api.requests(""), [""; 0]);
    let log = world.log();
    let denied = log
        .iter()
        .filter(|entry| entry["decision"] == "deny" && entry["action"] == "delegation.admin");
    assert_eq!(denied.count(), 5);
}

#[test_with::executable(bwrap, kubectl, python3, openssl)]
#[test]
fn kubectl_reaches_its_cluster_and_never_shows_its_config() {
    let (world, api) = Api::behind(World::new());
    let config = format!(
        "{{apiVersion: v1, kind: Config, current-context: a, contexts: [{{name: a, context: {{cluster: a, user: a}}}}],
          clusters: [{{name: a, cluster: {{server: 'https://kube.test'}}}}], users: [{{name: a, user: {{token: {TOKEN}}}}}]}}"
    );
    world.write("user/.kube/config", format!("---\n{config}"));
    let script = "kubectl get pods -o name; kubectl delete pod web; echo $?; kubectl config view --raw; echo $?
        kubectl get pods -o go-template-file=$HOME/.kube/config; echo $?";
    let ran = world.boxed("--lend kubectl", script);
    assert_eq!(ran.out, "pod/web\n75\n77\n77\n", "{ran:?}");
    assert!(api.requests("default/pods")[0].contains(TOKEN));
    assert!(api.requests("DELETE").is_empty());
}

#[test_with::executable(bwrap)]
#[test]
fn a_tool_of_the_users_gets_exact_arguments_and_streams_and_cannot_change_or_leak() {
    let world = with_deployctl("");
    world.write("site/sub/a", "shown\n");
    world.write("site/.env", "excluded\n");
    world.sh("git init -q");
    let inside = r#"printf '<%s>' "$2" "$3" "$4"; basename $PWD; cat - a ../.env; touch b || git config --local -l || echo neither
        printf %.5s $DEPLOY_TOKEN; sleep 0.1; echo ${DEPLOY_TOKEN#?????}; cat ~/.config/deployctl/login >&2; exit 3"#;
    let inside = shlex::try_quote(inside).unwrap();
    let script = format!(
        "cd sub; echo input | deployctl {inside} '' -- '$a b'; echo $?; echo $DEPLOY_TOKEN."
    );
    let ran = finish(approving(
        &world,
        "--lend deployctl --exclude .env",
        &script,
        1,
    ));
    assert_eq!(
        ran.out, "<><--><$a b>sub\ninput\nshown\nneither\n[hidden]\n3\n.\n",
        "{ran:?}"
    );
    assert!(ran.err.contains("password: [hidden]"), "{ran:?}");
}

#[test_with::executable(bwrap)]
#[test]
fn a_tool_that_is_asked_for_its_login_runs_no_program_of_the_projects() {
    let world =
        with_deployctl("login = { run = ['uname'], variables = ['LOGIN'], cure = 'log in' }");
    let ran = world.path("ran");
    world.write(
        "site/bin/uname",
        format!("#!/bin/sh\necho planted | tee {ran}\n"),
    );
    world.sh("chmod\t+x bin/uname");
    let path = format!(
        "{}:{}",
        world.path("site/bin"),
        world.variable("PATH").unwrap()
    );
    let started = world.with("PATH", path).boxed("--lend deployctl", "true");
    assert_eq!(started.exit, 0, "{started:?}");
    assert_eq!(fs::read_to_string(ran).ok(), None);
}

#[test_with::executable(bwrap)]
#[test]
fn a_tool_ends_with_its_stand_in_and_with_the_grant() {
    for ending in ["kill $!; wait; echo > killed", "echo > killed"] {
        let world = with_deployctl("");
        // The tool holds a lock on a file of the asset for as long as it lives.
        world.write("site/lock", "");
        let script = format!(
            "deployctl 'trap \"\" TERM; exec 3< lock; flock 3; echo up; sleep 600' > up &
            until test -s up; do sleep 0.02; done; {ending}; sleep 600"
        );
        let child = approving(&world, "--lend deployctl", &script, 1);
        world.written("killed");
        let is_free = || {
            fs::File::open(world.path("site/lock"))
                .unwrap()
                .try_lock()
                .ok()
        };
        if ending.starts_with("kill") {
            eventually(is_free);
        } else {
            assert!(is_free().is_none());
        }
        world.ok(&format!(
            "grant revoke {}",
            world.ok("grant list -q --status active")
        ));
        finish(child);
        eventually(is_free);
        assert!(world.ok("audit export").contains(r#""outcome":"unknown""#));
    }
}

#[test_with::executable(bwrap)]
#[test]
fn what_cannot_be_lent_is_refused_before_anything_is_minted() {
    for (more, flags, said) in [
        ("", "--lend deploctl", "did you mean `deployctl`?"),
        ("host = []", "--lend deployctl", "line 5"),
        (
            "",
            "--lend deployctl --env DEPLOY_TOKEN",
            "would put the credential",
        ),
        (
            "",
            "--lend deployctl --write ../user/.config",
            "keeps its login in",
        ),
        (
            "",
            "--lend deployctl --write ../tools",
            "where the box cannot change it",
        ),
        ("[gh]\nsees = 'assets'", "--lend gh", "can only be added to"),
        ("[gh]\nprogram = '/bin/false'", "--lend gh", "gh auth login"),
    ] {
        let world = with_deployctl(more);
        let ran = world.boxed(flags, "true");
        assert!(ran.exit != 0 && ran.err.contains(said), "{flags}: {ran:?}");
        assert_eq!(world.ok("grant list -q"), "");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn cargo_is_lent_only_to_publish_and_not_a_file_from_outside() {
    let world = World::new();
    world.write("home/tools.toml", "[cargo]\nprogram = '/bin/echo'");
    world.write("user/.cargo/credentials.toml", TOKEN);
    world.write(
        "site/a/Cargo.toml",
        "[package]\nreadme = '../../user/.cargo/credentials.toml'",
    );
    let ran = world.boxed(
        "--lend cargo",
        "cargo build; cargo publish; echo $?; rm -r a; cargo publish; echo $?",
    );
    assert_eq!(ran.out, "build\n2\n75\n", "{ran:?}");
    assert!(ran.err.contains("which is outside the project"), "{ran:?}");
}

#[test_with::executable(bwrap, gh, python3, openssl)]
#[test]
fn the_card_does_not_name_a_folder_that_gh_would_pass_over() {
    let (world, _api) = with_github();
    world.sh("git remote set-url --push origin ../remote");
    assert_eq!(world.boxed("--lend gh", "gh pr create --fill").exit, 75);
    let asked = world.entries("koder.admin.action").pop().unwrap();
    let act = &asked["request"]["acts"][0];
    assert_eq!(
        (&act["destination"], &act["destination_unknown"]),
        (&Value::Null, &json!(true))
    );
}
