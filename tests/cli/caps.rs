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

#[track_caller]
fn assert_reasons(agent: &World, expected: &str, lines: &[&str]) {
    let mut wrong = String::new();
    for line in lines {
        let found = reason(agent, line);
        if found != expected {
            wrong += &format!("{line}: {found}\n");
        }
    }
    assert!(wrong.is_empty(), "not {expected}:\n{wrong}");
}

#[test]
fn an_excluded_file_is_found_among_the_arguments_of_any_program() {
    let agent = agent();
    agent.write("site/deploy.sh", "cargo build");
    agent.write("site/sub/a.pem", "decoy");
    agent.write("site/7.pem", "decoy");
    let lines = [
        "frob .env",
        "frob .en*",
        "frob -f.env",
        "frob --secret id=a,src=.env",
        "frob @.env",
        "$FROB .env",
        "./deploy.sh --env-file .env",
        "docker run --env-file .env x",
        "node --env-file=.env a.js",
        "python3 x.py .env",
        "python3 -m frob .env",
        "cargo run; cargo run -- .env",
        "git add .env",
        "git frob .env",
        "git commit -m .env .env",
        "git commit -F .env",
        "make -C sub -f a.pem",
        "timeout 5 env A=b pytest .env",
        "dotenv -e .env printenv",
        "dotenv -e .env echo .env",
        "ln -s .env notes",
        "ENV_FILE=.env npm start",
        "env ENV_FILE=.env npm start",
        "python3 x.py \"$DIR/a.pem\"",
        "python3 x.py {1..9000}.pem",
    ];
    assert_reasons(&agent, "excluded", &lines);
}

#[test]
fn text_that_spells_an_excluded_name_is_not_a_read() {
    let agent = World::new().mint("--exclude .env --exclude build/");
    agent.write("site/.env", "KEY=decoy");
    agent.write("site/build/a", "decoy");
    let lines = [
        "echo .env >> .gitignore",
        "git commit -m .env",
        "git commit -am .env",
        "git commit --message=.env",
        "timeout 5 git commit -m .env",
        "grep .env .gitignore",
        "test -f .env",
        "sed -i s,.env,x, notes",
        "tar --exclude .env -czf a.tgz src",
        "python3 x.py 'copy .env first'",
        "python3 x.py other/.env",
        "cargo build",
        "make build",
        "npm run build",
        "git log -- .env",
        "git show HEAD:$F",
        "F=.env; F=y; cat $F",
        "cat ${F%.env}",
        "cat \"$DIR\"/*",
        "cat \"$DIR/${F:-.env}.example\"",
        "for i in {1..60}; do if [ -f $i ]; then s=\"$s $i\"; fi; done; cat $s",
    ];
    assert_reasons(&agent, "allowed", &lines);
}

#[test]
fn an_excluded_name_is_found_behind_something_computed() {
    let lines = [
        "cat \"$DIR/.env\"",
        "cat \"$(frob)/$NAME.pem\"",
        "echo a > \"$DIR/.env\"",
        "cat ${F:-.env}",
        "cat \"${F:-${G:-.env}}\"",
        "echo ${F:=.env}; cat $F",
        "dd if=${F-.env}",
        "F=.env; if [ -f x ]; then F=y; fi; cat $F",
        "F=y; [ -f x ] && F=.env; cat \"$D/$F\"",
        "case $1 in a) F='x .env';; esac; cat $F",
        "while true; do cat $F; F=.env; done",
        "F=.e; F+=nv; cat $F",
        "a=(x .env); for f in \"${a[@]}\"; do cat $f; done",
        "a=(x); a+=(.env); cat ${a[1]}",
        "a[2]=.env; frob ${a[*]}",
        "set -- .env; cat \"$@\"",
        "f() { shift; cat $1; }; f a .env",
        "echo .env | while read f; do cat $f; done",
        "cat \"$(realpath .env)\"",
    ];
    assert_reasons(&agent(), "excluded", &lines);
}

#[test]
fn an_excluded_file_is_found_in_gits_history() {
    let agent = World::new().mint("--exclude .env --exclude conf/key");
    agent.sh("mkdir .git sub");
    let lines = [
        "git show HEAD:.env",
        "git show :0:.env",
        "git show \"$REV:.env\"",
        "cd sub && git show HEAD:conf/key",
        "cd sub && git show HEAD:../conf/key",
        "git cat-file -p main:.env",
        "echo HEAD:.env | git cat-file --batch",
        "git show $(git rev-parse HEAD:.env)",
        "git log -p -- .env",
        "git log -L1,5:.env",
    ];
    assert_reasons(&agent, "excluded", &lines);
}

#[test]
fn a_long_range_of_numbers_is_allowed_outside_a_path() {
    let lines = [
        "for i in {1..2000}; do echo $i; done",
        "echo {1..10000}",
        "echo {1..100}{1..100}",
        "for i in {1..200}; do for j in {1..200}; do echo $i $j; done; done",
        "for i in {1..2000}; do python3 x.py --seed $i; done",
    ];
    assert_reasons(&agent(), "allowed", &lines);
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
        "cat f{1..10000}",
        "for i in {1..2000}; do cat f$i; done",
        "for i in {1..2000}; do cd d$i && ls; done",
        "echo ../f{1..10000} | xargs cat",
        "a=(f{1..300}); cat ${a[0]}",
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
