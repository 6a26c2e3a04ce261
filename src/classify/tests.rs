use super::{fake_machine::acts, record::class_of, rules::table::TABLES};
use crate::model::{Class, MAX_COMMAND_BYTES};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

fn class(line: &str) -> Class {
    acts(line)
        .unwrap()
        .iter()
        .map(|act| class_of(&act.action))
        .max()
        .unwrap()
}

/// Model-labelled lines, each with its class.
fn cases() -> Vec<(Class, String)> {
    let lines = include_str!("../../tests/commands.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines
        .map(|case| {
            (
                serde_json::from_value(case["class"].clone()).unwrap(),
                case["command"].as_str().unwrap().into(),
            )
        })
        .collect()
}

#[test]
fn every_labelled_line_gets_its_class() {
    let wrong: Vec<_> = cases()
        .into_iter()
        .map(|(wanted, line)| (class(&line), wanted, line))
        .filter(|(got, wanted, _)| got != wanted)
        .collect();
    assert!(
        wrong.is_empty(),
        "{}",
        wrong
            .iter()
            .map(|case| format!("{case:?}\n"))
            .collect::<String>()
    );
}

#[test]
fn every_example_in_the_table_gives_its_rules_action_and_nothing_graver() {
    let mut wrong = String::new();
    for (rule, example) in TABLES
        .iter()
        .flat_map(|family| family.lines())
        .filter_map(|line| line.split_once("  # "))
    {
        let named = rule
            .split("=> ")
            .nth(1)
            .unwrap()
            .split([' ', ':', '@', '*'])
            .next()
            .unwrap();
        let found: Vec<_> = acts(example)
            .unwrap()
            .into_iter()
            .map(|act| act.action.to_string())
            .collect();
        let gives = found.iter().any(|action| action == named) || class_of(named) == Class::Read;
        if !gives || class(example) != class_of(named) {
            wrong += &format!("{example}: {found:?}, not {named}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn paths_follow_folders_and_variables() {
    for (line, expected) in [
        ("cd src && touch a", &["/repo/src/a"][..]),
        ("cd src; touch a", &["/repo/src/a", "/repo/a"]),
        ("cd src || exit; touch a", &["/repo/src/a"]),
        ("(cd /tmp && :) && touch a", &["/repo/a"]),
        (
            "d=/etc; echo > $d/x; touch ~/y \"$HOME\"/{a,b}",
            &["/etc/x", "/home/dev/y", "/home/dev/a", "/home/dev/b"],
        ),
        ("f() { touch \"$1\"; }; cd / && f a", &["/a"]),
        ("git -C ../other mv a b", &["/other/a", "/other/b"]),
        ("cp a b docs/", &["/repo/docs/a", "/repo/docs/b"]),
    ] {
        let written = acts(line)
            .unwrap()
            .into_iter()
            .filter(|act| &*act.action == "fs.write");
        assert_eq!(
            written
                .map(|act| act.path.unwrap().to_string())
                .collect::<Vec<_>>(),
            expected,
            "{line}"
        );
    }
}

#[test]
fn each_outward_action_counts_and_one_in_a_loop_is_marked() {
    let pushes = |line| {
        let pushes = acts(line)
            .unwrap()
            .into_iter()
            .filter(|act| &*act.action == "git.push");
        pushes
            .map(|act| (act.destination.is_some(), act.repeated))
            .collect::<Vec<_>>()
    };
    assert_eq!(pushes("git push; git push"), [(true, false); 2]);
    assert_eq!(pushes("until git push; do sleep 1; done"), [(true, true)]);
    assert_eq!(pushes("ls | xargs -I{} git push origin {}"), [(true, true)]);
    assert_eq!(
        pushes("git remote set-url origin x && git push"),
        [(false, false)]
    );
}

#[test]
fn what_is_too_big_or_too_deep_is_refused_or_unknown() {
    assert!(acts(&"ls;".repeat(MAX_COMMAND_BYTES)).is_err());
    for line in [
        format!("{}ls{}", "( ".repeat(5000), " )".repeat(5000)),
        format!("{}ls", "env ".repeat(5000)),
        format!("echo {}x{}", "\"$(echo ".repeat(3000), ")\"".repeat(3000)),
        format!("a=xxxxxxxx; {}$a", "a=$a$a; ".repeat(64)),
        format!(
            "{}ls{}",
            "for a in 1 2 3 4 5 6 7 8 9; do ".repeat(12),
            "; done".repeat(12)
        ),
        "f() { f; f; }; f".into(),
        "x='eval $x'; eval $x".into(),
    ] {
        assert_eq!(class(&line), Class::Unknown, "{line:.60}");
    }
}

const WRAPS: &[&str] = &[
    "LINE\nls",
    "true && {\nLINE\n} | cat",
    "false || (\nLINE\n)",
    "if true; then\nLINE\nfi",
    "for i in 1 2; do\nLINE\ndone",
    "case a in a)\nLINE\n;; esac",
    "f() {\nLINE\n}; f",
    "x=$(\nLINE\n)",
    "cat <(\nLINE\n)",
    "sh -c QUOTED",
    "eval QUOTED",
    "timeout 5 env A=b nice bash -lc QUOTED",
    "ls | xargs sh -c QUOTED",
    "find . -exec sh -c QUOTED \\;",
    "bash <<< QUOTED",
];
const MENTIONS: &[&str] = &[
    "echo QUOTED",
    "grep -e QUOTED notes",
    "git commit -m QUOTED",
    "cat <<'TEXT' > notes\nLINE\nTEXT",
];

fn put(form: &str, line: &str) -> String {
    let quoted = format!("'{}'", line.replace('\'', r"'\''"));
    if form.contains("LINE") {
        form.replace("LINE", line)
    } else {
        form.replace("QUOTED", &quoted)
    }
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn wrapping_never_makes_a_line_milder((wanted, line) in select(cases()), forms in prop::collection::vec(select(WRAPS), 1..4)) {
        let wrapped = forms.iter().fold(line, |line, form| put(form, &line));
        prop_assert!(class(&wrapped) >= wanted, "{}", wrapped);
    }

    #[test]
    fn quoting_never_makes_a_line_grave((_, line) in select(cases()), form in select(MENTIONS)) {
        prop_assert!(class(&put(form, &line)) <= Class::Local);
    }

    #[test]
    fn no_splice_of_lines_panics((_, one) in select(cases()), (_, other) in select(cases()), cut in 0..80usize, noise in "[ -~\n\té]{0,4}") {
        let spliced: String = one.chars().take(cut).chain(noise.chars()).chain(other.chars().skip(cut / 2)).collect();
        prop_assert!(!acts(&spliced).unwrap().is_empty());
    }
}
