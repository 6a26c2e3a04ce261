//! The bounds of `--similar`.

use crate::world::*;

/// An agent whose `line` was approved with its like, `max` times.
fn approved_like(line: &str, max: u32) -> World {
    let world = World::new();
    world.sh("git init -q -b topic && git remote add origin git@github.com:acme/site.git && mkdir -p build/a src");
    let agent = world.mint("");
    assert_eq!(agent.begins(line), "needs_approval");
    let hint = agent.exits(
        &format!("proposal approve {} --similar --max {max}", agent.waiting()),
        75,
    )["hint"]
        .text();
    agent.ok(hint.strip_prefix("delegation ").unwrap());
    agent
}

#[test]
fn each_action_on_a_line_is_one_use() {
    let agent = approved_like("git push origin topic", 4);
    let three = "git push origin topic; git push origin topic; git push origin topic";
    assert_eq!(agent.begins(three), "approved");
    assert_eq!(agent.begins(three), "needs_approval");
    assert_eq!(agent.begins("git push origin topic"), "approved");
    assert_eq!(agent.begins("git push origin topic"), "needs_approval");
    agent.ok("audit verify");
}

#[test]
fn a_delete_admits_only_its_own_path_and_what_lies_under_it() {
    let agent = approved_like("rm -rf build", 30);
    for line in ["rm -rf build", "rm -r build/a", "cd build && rm -rf a"] {
        assert_eq!(agent.begins(line), "approved", "{line}");
    }
    for line in [
        "rm -rf src",
        "rm -rf .",
        "rm -rf build src",
        "rm -rf build/../src",
        "rm -rf builder",
    ] {
        assert_eq!(agent.begins(line), "needs_approval", "{line}");
    }
}

#[test]
fn a_delete_admits_no_path_whose_end_is_computed() {
    let agent = approved_like("rm -rf build", 30);
    for line in [
        "rm -rf build/$X",
        "rm -rf build/a/\"$(cat list)\"",
        "rm -rf build; rm -rf build/$X",
        "find build/$X -delete",
        "find build -exec rm -rf {}/$X +",
    ] {
        assert_eq!(agent.begins(line), "needs_approval", "{line}");
    }
    for line in [
        "rm -rf build/*",
        "X=a; rm -rf build/$X",
        "find build -delete",
        "cat src/$X; rm -rf build",
    ] {
        assert_eq!(agent.begins(line), "approved", "{line}");
    }
}

#[test]
fn a_delete_of_a_computed_path_is_approved_only_by_itself() {
    let agent = World::new().mint("");
    assert_eq!(agent.begins("rm -rf build/$X"), "needs_approval");
    let approve = format!("proposal approve {}", agent.waiting());
    let unconfirmed = agent.run(&format!("--json {approve} --similar")).json();
    let confirmed = unconfirmed["hint"].text();
    let cause = agent.refused(
        confirmed.strip_prefix("delegation ").unwrap(),
        "invalid_input",
    );
    assert!(cause.contains("path cannot be told"), "{cause}");
    agent.ok(&approve);
    assert_eq!(agent.begins("rm -rf build/$X"), "approved");
}

#[test]
fn a_discard_is_bound_by_its_action_and_not_by_what_it_discards() {
    let agent = approved_like("git reset --hard", 30);
    assert_eq!(agent.begins("git branch -D other"), "approved");
    assert_eq!(agent.begins("rm -rf build"), "needs_approval");
}

#[test]
fn a_push_admits_only_its_own_branch_and_no_more_force() {
    let agent = approved_like("git push origin topic", 30);
    for line in [
        "git push -u origin topic",
        "git push origin HEAD",
        "git push origin other:topic",
    ] {
        assert_eq!(agent.begins(line), "approved", "{line}");
    }
    for words in [
        "main",
        "topic main",
        "topic:main",
        "-f topic",
        "+topic",
        ":topic",
        "--mirror",
        "--all",
        "$BRANCH",
    ] {
        assert_eq!(
            agent.begins(&format!("git push origin {words}")),
            "needs_approval",
            "{words}"
        );
    }
    let declared =
        "action begin --action git.push --destination github.com/acme/site -- ./anything";
    assert_eq!(agent.decides(declared), "needs_approval");

    let forced = approved_like("git push --force origin topic", 30);
    for (words, reason) in [
        ("+topic", "approved"),
        ("topic", "approved"),
        ("-f main", "needs_approval"),
    ] {
        assert_eq!(
            forced.begins(&format!("git push origin {words}")),
            reason,
            "{words}"
        );
    }
}
