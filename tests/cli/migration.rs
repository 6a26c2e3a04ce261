//! Moving a ledger of format 1 to the present format.

use crate::world::*;
use rusqlite::Connection;
use std::{fs, os::unix::fs::PermissionsExt};

pub const LEDGER: &str = "home/default/ledger.db";
const COPY: &str = "home/default/ledger.format1.db";
const SECOND_COPY: &str = "home/default/ledger.format1.2.db";
const OPEN: &str = "audit checkpoint";

fn released(name: &str) -> Vec<u8> {
    fs::read(format!("{PROJECT}/tests/formats/1/{name}")).unwrap()
}

pub fn old_world() -> World {
    let world = World::empty();
    world.write(LEDGER, released("ledger.db"));
    world
}

fn open(world: &World, name: &str) -> Connection {
    assert!(world.root.join(name).exists(), "there is no {name}");
    Connection::open(world.path(name)).unwrap()
}

pub fn format_of(file: &Connection) -> u32 {
    file.pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap()
}

/// The tables of a file, and the lines of its log.
fn contents(file: &Connection) -> Vec<String> {
    let queries = [
        "PRAGMA integrity_check",
        "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name",
        "SELECT line FROM log ORDER BY seq",
    ];
    let mut texts = Vec::new();
    for query in queries {
        let mut select = file.prepare(query).unwrap();
        let rows = select.query_map([], |row| row.get::<_, String>(0)).unwrap();
        texts.extend(rows.map(Result::unwrap));
    }
    texts
}

#[track_caller]
pub fn assert_is_the_released_ledger(world: &World, name: &str) {
    let file = open(world, name);
    assert_eq!(format_of(&file), 1, "{name}");
    assert!(contents(&file) == contents(&old_world().sql()), "{name}");
}

/// The ledger has moved with its old lines unchanged, and one whole copy lies beside it.
#[track_caller]
pub fn assert_migrated(world: &World) {
    assert_eq!(format_of(&world.sql()), 2);
    let export = world.run("audit export").out;
    assert!(export.as_bytes().starts_with(&released("log.jsonl")));
    assert_is_the_released_ledger(world, COPY);
    assert_eq!(leftovers(world), ["ledger.format1.db"]);
}

/// What a migration has made beside the ledger.
fn leftovers(world: &World) -> Vec<String> {
    let entries = fs::read_dir(world.path("home/default")).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.contains("format") || name == "migrating")
        .collect();
    names.sort();
    names
}

/// A connection that has read, and is now idle, as an older server's is between requests.
fn older_server(world: &World) -> Connection {
    let connection = world.sql();
    connection
        .execute_batch("SELECT count(*) FROM log")
        .unwrap();
    connection
}

#[test]
fn the_old_file_is_kept_as_a_private_copy_that_can_be_restored() {
    let world = old_world();
    world.ok("audit verify");
    assert_migrated(&world);
    let mode = fs::metadata(world.path(COPY)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);

    world.ok(&format!("restore {}", world.path(COPY)));
    world.ok("audit verify");
    assert_migrated(&world);
}

#[test]
fn the_copy_holds_what_a_killed_server_left_in_its_wal() {
    let (crashed, world) = (old_world(), World::empty());
    let server = older_server(&crashed);
    server
        .execute_batch("INSERT INTO timers VALUES ('run_late', NULL, '2999')")
        .unwrap();
    for name in [LEDGER.to_owned(), format!("{LEDGER}-wal")] {
        world.write(&name, fs::read(crashed.path(&name)).unwrap());
    }
    world.ok("audit verify");
    for name in [LEDGER, COPY] {
        let file = open(&world, name);
        let mut select = file
            .prepare("SELECT 1 FROM timers WHERE run_id = 'run_late'")
            .unwrap();
        assert!(select.exists([]).unwrap(), "{name}");
    }
}

#[test]
fn a_different_file_with_the_copys_name_is_left_alone() {
    let world = old_world();
    world.write(COPY, "something else");
    world.ok(OPEN);
    assert_eq!(fs::read(world.path(COPY)).unwrap(), b"something else");
    assert_is_the_released_ledger(&world, SECOND_COPY);
}

#[test]
fn a_copy_that_is_put_back_is_migrated_again() {
    let world = old_world();
    world.ok(OPEN);
    fs::copy(world.path(COPY), world.ledger()).unwrap();
    world.ok("audit verify");
    assert_eq!(format_of(&world.sql()), 2);
    assert_is_the_released_ledger(&world, COPY);
}

#[test]
fn another_name_for_the_ledger_does_not_pass_for_its_copy() {
    let world = old_world();
    fs::hard_link(world.ledger(), world.path(COPY)).unwrap();
    world.ok(OPEN);
    assert_is_the_released_ledger(&world, SECOND_COPY);
}

#[test]
fn it_is_refused_while_an_older_server_has_the_file_open_and_stop_still_works() {
    let world = old_world();
    let backup = world.write("backup.db", released("ledger.db"));
    let server = older_server(&world);
    let lines = [OPEN, &format!("restore {backup}"), "stop"];
    let [opened, restored, stopped] = lines
        .map(|line| world.spawn(&format!("--json {line}")))
        .map(finish);

    for refused in [opened, restored] {
        let error = refused.json();
        let holder = format!("process {} has it open", std::process::id());
        assert_eq!(refused.exit, 74, "{refused:?}");
        assert!(error["error"].text().contains(&holder), "{error}");
        assert!(error["hint"].text().contains("delegation serve"), "{error}");
    }
    assert_eq!(stopped.exit, 0, "{stopped:?}");
    assert!(world.root.join("home/default/STOP").exists());
    assert_eq!(format_of(&server), 1);
    assert!(leftovers(&world).is_empty());

    drop(server);
    world.exits("check --action fs.read", 69);
    assert_migrated(&world);
}

#[test]
fn twenty_processes_that_race_migrate_it_once() {
    let world = old_world();
    for ran in world.race(OPEN, 20) {
        assert_eq!(ran.exit, 0, "{ran:?}");
    }
    assert_migrated(&world);
    world.ok("audit verify");
}
