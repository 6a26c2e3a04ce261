//! A server that is crowded or cannot write, and what still gets through.

use crate::{serving::Server, world::*};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::{
    fs::File,
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

/// Holds up every writer until it is dropped.
fn write_lock(world: &World) -> File {
    let lock = File::open(world.root.join("home/default/write.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(server.url.trim_start_matches("http://")).unwrap()
}

/// Sends a request as the bearer, and does not wait for its answer.
fn begin(server: &Server, agent: &World, route: &str, body: &str) -> TcpStream {
    let (method, path) = route.split_once(' ').unwrap();
    let bearer = agent.variable("DELEGATION_BEARER").unwrap();
    let head =
        format!("{method} /api/v1/delegation/{path} HTTP/1.1\r\nX-Delegation-Bearer: {bearer}");
    let mut stream = connect(server);
    stream
        .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .unwrap();
    stream
}

fn status(mut stream: &TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

/// One thread reads all requests, so those sent earlier have been queued by the time that it has answered later ones.
fn let_it_read(server: &Server, world: &World) {
    for _ in 0..20 {
        server.send(world, "GET checkpoint", &Value::Null);
    }
}

fn allow_many_sockets() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(
        Resource::Nofile,
        Rlimit {
            current: Some(maximum.unwrap_or(u64::MAX).min(8192)),
            maximum,
        },
    )
    .unwrap();
}

const STEP_BODY: &str = r#"{"action":"advance_step","evidence_refs":["a:b"]}"#;

#[test]
fn a_revoke_goes_ahead_of_a_full_queue_even_if_its_sender_has_left() {
    allow_many_sockets();
    let agent = World::new().mint("--max-actions 0");
    let (server, lock) = (agent.serve(), write_lock(&agent));
    let mut steps = vec![begin(&server, &agent, "POST audit", STEP_BODY)];
    let_it_read(&server, &agent);
    steps.extend((0..800).map(|_| begin(&server, &agent, "POST audit", STEP_BODY)));
    let revoke = begin(
        &server,
        &agent,
        &format!("DELETE grants/{}", agent.grant),
        "",
    );
    let_it_read(&server, &agent);
    drop(revoke);
    let_it_read(&server, &agent);
    drop(lock);
    // Only the first had been taken up. The last ones found the queue full.
    let statuses: Vec<_> = steps.iter().map(status).collect();
    assert!(
        statuses.iter().filter(|status| *status == "201").count() <= 1,
        "{statuses:?}"
    );
    assert!(statuses.contains(&"503".into()));
    assert_eq!(agent.entries("grant.revoked").len(), 1);
}

#[test]
fn a_local_revoke_takes_the_write_lock_before_later_writers() {
    let agent = World::new().mint("--max-actions 0");
    let lock = write_lock(&agent);
    let revoke = agent.spawn(&format!("grant revoke {}", agent.grant));
    let turnstile = agent.root.join("home/default/urgent.lock");
    eventually(|| File::open(&turnstile).unwrap().try_lock().err());
    let steps: Vec<_> = (0..4).map(|_| agent.spawn(STEP)).collect();
    drop(lock);
    assert_eq!(finish(revoke).exit, 0);
    assert!(steps.into_iter().all(|step| finish(step).exit == 77));
}

#[test]
fn a_stop_ends_remote_runs_while_the_ledger_cannot_be_written() {
    for stop in [
        "delegation stop --reason locked",
        "touch ../home/default/STOP",
    ] {
        let world = World::new().with_token("");
        let server = world.serve();
        let (remote, elsewhere) = (world.remote(&server), world.path("elsewhere"));
        let script = "trap \"echo > ended; exit\" TERM; echo > on; sleep 100 & wait";
        let supervisor = remote
            .with("DELEGATION_HOME", elsewhere)
            .spawn(&format!("run start -- sh -c '{script}'"));
        world.written("on");
        let lock = write_lock(&world);
        remote.sh(stop);
        world.written("ended");
        drop(lock);
        finish(supervisor);
        assert_eq!(world.json("status")["kill_switch"]["halted"], true);
        if stop.contains("reason") {
            eventually(|| {
                (world.json("status")["kill_switch"]["reason"] == "locked").then_some(())
            });
        }
    }
}

#[test]
fn a_stop_file_ends_remote_runs_although_the_ledger_is_gone() {
    let world = World::new().with_token("");
    let server = world.serve();
    let supervisor = world
        .remote(&server)
        .spawn("run start -- sh -c 'echo > on; exec sleep 100'");
    world.written("on");
    world.sh("rm ../home/default/ledger.db; delegation stop");
    assert_eq!(finish(supervisor).exit, 143);
}

#[test]
fn idle_connections_give_way_to_a_new_one() {
    allow_many_sockets();
    for sent in [
        "",
        "GET /healthz HTTP/1.1\r\n\r\n",
        "POST /api/v1/delegation/check HTTP/1.1\r\nContent-Length: 9\r\n\r\n{",
    ] {
        let agent = World::new().mint("");
        let server = agent.serve();
        let open = |_| {
            let mut stream = connect(&server);
            stream.write_all(sent.as_bytes()).unwrap();
            stream
        };
        let _idle: Vec<_> = (0..if sent.is_empty() { 1000 } else { 600 })
            .map(open)
            .collect();
        assert_eq!(
            agent.remote(&server).decides("check --action fs.read"),
            "allowed"
        );
    }
}

#[test]
fn a_client_does_not_use_a_connection_that_has_been_idle_for_long() {
    let agent = World::new().mint("");
    let (server, relay) = (agent.serve(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = relay.local_addr().unwrap();
    let connections = AtomicUsize::new(0);
    let relayed = agent
        .remote(&server)
        .with("DELEGATION_URL", format!("http://{address}"));
    let script = "delegation exec --action fs.write -- sleep 3";
    thread::scope(|scope| {
        scope.spawn(|| {
            for client in relay.incoming().take(2) {
                connections.fetch_add(1, Ordering::SeqCst);
                let (client, upstream) = (client.unwrap(), connect(&server));
                for (mut from, mut to) in [
                    (client.try_clone().unwrap(), upstream.try_clone().unwrap()),
                    (upstream, client),
                ] {
                    thread::spawn(move || io::copy(&mut from, &mut to));
                }
            }
        });
        relayed.sh(script);
        let used = connections.load(Ordering::SeqCst);
        // This lets the relay end if it still waits for a second connection.
        let _ = TcpStream::connect_timeout(&address, Duration::from_secs(1));
        assert_eq!(used, 2);
    });
}
