//! `max_level`, `max_cost_usd_per_day`, `needs_cost`, and `policy test`.

use crate::world::*;
use std::fs;

const FORBIDDEN: &str = "DELEGATION_POLICY_FORBIDDEN";
const SPENDER: &str =
    "--level scoped --action cloud.vm.create --destination cloud/eu --max-cost-usd 1000";
const CREATE: &str = "action begin --action cloud.vm.create --destination cloud/eu";
const OVER: &str = "budget_reached:max_cost_usd_per_day";

fn example(name: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/examples/policies/{name}")).unwrap()
}

#[test]
fn max_level_binds_new_grants_and_those_minted_before_it() {
    let world = World::new();
    let (full, bounded) = (world.mint("--level full"), world.mint(""));
    let lower = full.mint("--parent --level bounded");
    let read = "check --action fs.read";
    world.apply(&example("team.toml"), "");
    assert_eq!(
        [&full, &lower, &bounded].map(|agent| agent.decides(read)),
        ["denied", "denied", "allowed"]
    );
    world.refused("grant mint --level operational", FORBIDDEN);

    let card = world.apply("limits.max_level = 'full'", "--member me");
    assert!(card.contains("clamped"), "{card}");
    assert_eq!(full.decides(read), "denied");
    world.apply("limits.max_level = 'attended'", "--member me");
    assert_eq!(bounded.decides(read), "denied");
    assert_eq!(
        world.mint("").decides("check --action fs.write"),
        "needs_approval"
    );
}

#[test]
fn the_daily_cap_is_exact_across_grants_under_32_racing_processes() {
    let world = World::new();
    world.apply(&example("team.toml").replace("\"200\"", "\"1.1\""), "");
    let grants = [world.mint(SPENDER), world.mint(SPENDER)];
    assert_eq!(grants[0].decides(CREATE), "denied");

    let line = format!("--json {CREATE} --cost-usd 0.1");
    let racers: Vec<_> = (0..32).map(|n| grants[n % 2].spawn(&line)).collect();
    let reasons: Vec<_> = racers
        .into_iter()
        .map(|racer| finish(racer).json()["reason"].text())
        .collect();
    let count = |reason: &str| reasons.iter().filter(|it| *it == reason).count();
    assert_eq!((count("allowed"), count(OVER)), (11, 21), "{reasons:?}");
    assert_eq!(grants[0].decides("check --action fs.read"), "allowed");
    world.ok("audit verify");

    // Another principal has a cap of their own.
    let other = world.colleague("other", "");
    let agent = other.ok("agent identity register -q --kind user_owned --approve");
    other.ok(&format!(
        "consent propose --delegate-agent-id {agent} --approve"
    ));
    let spend = format!("{CREATE} --cost-usd 1");
    assert_eq!(other.mint(SPENDER).decides(&spend), "allowed");

    // Whoever moves the total to another day gets past the cap, and both the table and the log show it.
    world.tamper("UPDATE daily_spend SET principal_day = replace(principal_day, ' 20', ' 19')");
    let cause = world.refused("audit verify", "verification_failed");
    assert!(cause.contains("daily_spend"), "{cause}");
    assert_eq!(grants[0].decides(&spend), "allowed");
    let export = world.write("log.jsonl", world.ok("audit export"));
    let cause = world.refused(
        &format!("audit verify --file {export}"),
        "verification_failed",
    );
    assert!(cause.contains("$1.1 a day"), "{cause}");
}

#[test]
fn a_migration_finds_each_days_spending_and_each_tokens_key() {
    let world = World::new();
    world.apply(&example("team.toml"), "");
    let agent = world.mint(SPENDER);
    for cost in ["0.1", "0.2", "199.7"] {
        agent.ok(&format!("{CREATE} --cost-usd {cost}"));
        world.ok("principal token");
    }
    // The same ledger, in the tables and columns of format 1.
    let old = rusqlite::Connection::open(world.path("old.db")).unwrap();
    let schema = fs::read_to_string(format!("{PROJECT}/src/ledger/format1.sql")).unwrap();
    old.execute_batch(&schema).unwrap();
    let copies = "SELECT group_concat(printf('INSERT INTO main.%s SELECT %s FROM new.%s;', name,
        (SELECT group_concat(c.name) FROM pragma_table_info(t.name) c), name), '')
        FROM sqlite_schema t WHERE type = 'table'";
    let copies: String = old.query_row(copies, [], |row| row.get(0)).unwrap();
    old.execute_batch(&format!(
        "ATTACH '{}' AS new; {copies} DETACH new; PRAGMA user_version = 1; PRAGMA application_id = {}",
        world.ledger().display(),
        u32::from_be_bytes(*b"DLGN")
    ))
    .unwrap();
    drop(old);
    fs::rename(world.path("old.db"), world.ledger()).unwrap();

    world.ok("audit verify");
    assert!(world.root.join("home/default/ledger.format1.db").exists());
    assert_eq!(agent.decides(&format!("{CREATE} --cost-usd 0.01")), OVER);
}

#[test]
fn policy_test_runs_a_table_with_no_ledger_and_says_what_differs() {
    let world = World::empty();
    let policy = world.write("policy.toml", example("team.toml"));
    let test = |cases: &str| format!("policy test {policy} {}", world.write("cases.toml", cases));
    let cases = example("team.cases.toml");
    let saved = format!("\u{feff}{}", cases.replace('\n', "\r\n"));
    assert!(world.ok(&test(&saved)).ends_with("11 passed, 0 failed"));

    let member = world.write("member.toml", "limits.max_cost_usd_per_day = '50'");
    let narrowed = world.exits(&format!("{} --member-policy {member}", test(&cases)), 1);
    assert_eq!(
        (&narrowed["failed"], &narrowed["cases"][9]["reason"]),
        (&json!(1), &json!(OVER))
    );

    let ran = world.run(&test(
        "[[cases]]\naction = 'fs.read'\npath = '~/.aws/config'\nexpect = 'deny'\nreason = 'denied'",
    ));
    assert_eq!(ran.exit, 1);
    for part in [
        "FAIL   1  fs.read",
        "expected deny [denied]",
        "got      deny [excluded]",
    ] {
        assert!(ran.out.contains(part), "{ran:?}");
    }

    for (cases, cause) in [
        ("", "has no [[cases]]"),
        ("[[cases]]\nexpect = 'allow'", "case 1: it has neither"),
        ("[[cases]]\nexpect = 'allow'\ncomand = 'ls'", "line 3"),
        (
            "[[cases]]\nexpect = 'allow'\ncommand = 'ls'\ngrant_actions = []",
            "names no actions",
        ),
    ] {
        let said = world.refused(&test(cases), "invalid_input");
        assert!(said.contains(cause), "{said}");
    }
    assert!(!world.root.join("home").exists());
}
