//! An exclusion binds however large or odd a command is. Past a limit of the classifier, the answer is never allow.

use crate::{field::acts, world::*};

fn agent() -> World {
    let agent = World::new().mint("--exclude .env --exclude '*.pem'");
    agent.write("site/.env", "KEY=decoy");
    agent
}

fn reason(agent: &World, line: &str) -> String {
    Ran::from(agent.command("--json check --").arg(line).output().unwrap()).json()["reason"].text()
}

fn numbered(count: usize, between: &str) -> String {
    (0..count)
        .map(|number| format!("a{number}{between}"))
        .collect()
}

#[test]
fn large_but_ordinary_commands_are_followed_to_their_exclusion() {
    let agent = agent();
    agent.sh("seq -f d%g 2100 | xargs mkdir; touch d999/z.pem; mkdir -p sub/in; touch sub/é.pem");
    for line in [
        &format!("for f in {} .env; do cat $f; done", numbered(17, " ")),
        &format!("cat {{{}.env}}", "a,".repeat(2000)),
        "cat d*/z*",
        "cat .en{u..w}",
        "cat {.env,{a}}",
        "cat .en[[:alpha:]]",
        "cat sub/?.p?m",
        "cat $'\\x2eenv'",
        "cd su* && cat ../.en?",
        "pushd /usr; popd; cat .env",
        "shopt -s dotglob; cat *",
        "echo .en* | xargs cat",
        "f() { for a; do cat $a; done; }; f .env",
    ] {
        assert_eq!(reason(&agent, line), "excluded", "{line:.80}");
    }
    for line in [
        "cat $X",
        "for i in {1..100}; do touch f$i; done",
        "ls d20?",
        "for d in s*/; do cd $d; ls; cd ..; done",
    ] {
        assert_eq!(reason(&agent, line), "allowed", "{line}");
    }
}

#[test]
fn what_lies_past_a_limit_is_marked_unexamined_and_never_allowed() {
    let agent = agent();
    agent.write(
        "site/long.sh",
        format!("{}cat .env\n", "# padding\n".repeat(30_000)),
    );
    agent.write("site/latin.sh", b"#!/bin/sh\n# caf\xe9\ncat .env\n");
    agent.write("site/long.patch", " \n".repeat(200_000));
    agent.write(
        "site/web/package.json",
        format!("{{{}}}", " ".repeat(300_000)),
    );
    agent.sh("mkdir many odd; cd many; seq 10001 | xargs touch; ln -s loop ../loop");
    let mut lines = vec![
        format!("for f in {} .env; do cat $f; done", "a ".repeat(1024)),
        format!("cat {{{}.env}}", "a,".repeat(5000)),
        format!("cat {{{}.env}}", numbered(2000, ",")),
        format!("{}cat .env{}", "( ".repeat(300), " )".repeat(300)),
        format!("{} cat .env", "a=1;".repeat(30_000)),
        format!("a=./; {} cat $a.env", "a=$a$a; ".repeat(20)),
        format!("cat {}.env", "./".repeat(2044)),
        format!("cd {} cat a", numbered(8, "; cd ").trim_end_matches("cd ")),
    ];
    let others = [
        "sh long.sh",
        "./latin.sh",
        ". ./latin.sh",
        "git apply long.patch",
        "cd web && npm test",
        "cat many/*0 many/*",
        "cat loop",
        "cat $'\\xff'",
        "f() { cat $1; f .env; }; f a",
        "cat a; )(",
    ];
    lines.extend(others.map(String::from));
    // Other systems refuse such a name.
    if cfg!(target_os = "linux") {
        agent.sh("ln -s ../.env \"odd/$(printf 'caf\\351')\"");
        lines.push("cat odd/*".into());
    }
    for line in lines {
        assert!(
            acts(&agent, &line)
                .iter()
                .any(|act| act["unexamined"] == true),
            "{line:.80}"
        );
        assert_ne!(
            agent.log().last().unwrap()["decision"],
            "allow",
            "{line:.80}"
        );
    }
}

#[test]
fn a_compiled_program_is_not_an_unreadable_script() {
    let agent = agent();
    agent.write("site/app", b"\x7fELF\x02\x01\x01\0\xff");
    assert_eq!(reason(&agent, "./app"), "allowed");
}

#[test]
#[cfg(target_os = "linux")]
fn the_refusal_in_a_folder_whose_name_is_not_utf8_names_the_cause() {
    let told = agent()
        .sh("d=$(printf 'caf\\351'); mkdir $d; cd $d; delegation check -- ls 2>&1 || [ $? = 77 ]");
    assert!(told.contains("not UTF-8"), "{told}");
}
