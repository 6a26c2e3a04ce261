//! The network gate, tried against loopback servers and a mock upstream proxy. No name here is ever looked up.

use crate::{start_terminal::Typing, world::*};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

/// `raw` sends its input to the gate, or to a host and port, ends its half, and prints the answer. `get` fetches through the gate.
const TOOLS: &str = r#"raw() { python3 -c '
import os, socket, sys
s = socket.create_connection(sys.argv[1:] or os.environ["HTTPS_PROXY"][7:].split(":"))
s.sendall(sys.stdin.buffer.read()); s.shutdown(socket.SHUT_WR)
while piece := s.recv(65536): sys.stdout.buffer.write(piece)' "$@"; }
get() { curl -s "$@"; }
await() { until test -e $1; do sleep 0.05; done; }
"#;

fn serve(answer: impl Fn(TcpStream) + Send + Sync + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming() {
            let answer = answer.clone();
            thread::spawn(move || answer(stream.unwrap()));
        }
    });
    port
}

/// Answers only once the other side has ended its half.
fn shout(mut input: impl Read, mut output: &TcpStream) {
    let mut text = String::new();
    let _ = input.read_to_string(&mut text);
    let _ = output.write_all(text.to_uppercase().as_bytes());
}

/// A world behind a mock proxy, and the heads that the mock has received.
fn behind_a_proxy() -> (World, Arc<Mutex<Vec<String>>>) {
    let heads = Arc::<Mutex<Vec<String>>>::default();
    let seen = heads.clone();
    let port = serve(move |stream| {
        let mut input = BufReader::new(&stream);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") && input.read_line(&mut head).unwrap() > 0 {}
        seen.lock().unwrap().push(head.clone());
        if head.starts_with("CONNECT") {
            (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            shout(input, &stream);
        } else {
            (&stream)
                .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nserved\n")
                .unwrap();
        }
    });
    let proxy = format!("http://me:decoy@127.0.0.1:{port}");
    (
        World::new()
            .with("http_proxy", &proxy)
            .with("HTTPS_PROXY", &proxy),
        heads,
    )
}

impl World {
    fn gated_line(&self, flags: &str, script: &str) -> String {
        self.boxed_line(flags, &format!("{TOOLS}{script}"))
    }

    fn gated(&self, flags: &str, script: &str) -> Ran {
        self.run(&self.gated_line(flags, script))
    }

    /// Each decision in the log, as its answer, action and destination.
    fn judged(&self) -> Vec<String> {
        let decided = self
            .log()
            .into_iter()
            .filter(|entry| entry["decision"].is_string());
        let in_words = |entry: Value| {
            format!(
                "{} {} {}",
                entry["decision"], entry["action"], entry["request"]["acts"][0]["destination"]
            )
        };
        decided
            .map(|entry| in_words(entry).replace('"', ""))
            .collect()
    }
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_listed_host_is_judged_once_and_goes_upstream_unresolved_with_the_login() {
    let (world, heads) = behind_a_proxy();
    let script = r"for n in $(seq 12); do get -H 'Host: other.test' http://a.wild.test/x?y & done; wait
        printf 'CONNECT A.wild.test.:8443 HTTP/1.1\r\n\r\nhalf closed' | raw; echo; echo $NODE_USE_ENV_PROXY; env | grep -c decoy";
    let ran = world.gated("--allow-host *.wild.test", script);
    assert_eq!(
        ran.out,
        "served\n".repeat(12) + "HTTP/1.1 200 OK\r\n\r\nHALF CLOSED\n1\n0\n",
        "{ran:?}"
    );
    let heads = heads.lock().unwrap();
    assert!(
        heads[0].starts_with("GET http://a.wild.test/x?y HTTP/1.1")
            && !heads[0].contains("other.test"),
        "{heads:?}"
    );
    assert!(heads[12].starts_with("CONNECT a.wild.test:8443 "));
    assert!(heads.iter().all(|head| head.contains("Basic bWU6ZGVjb3k=")));
    assert_eq!(
        world.judged(),
        [
            "allow net.fetch a.wild.test:80",
            "allow net.fetch a.wild.test:8443"
        ]
    );
    world.ok("audit verify");
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_later_request_on_one_connection_is_judged_by_itself() {
    let (world, heads) = behind_a_proxy();
    let script =
        r"printf 'GET http://a.test/ HTTP/1.1\r\n\r\nGET http://b.test/ HTTP/1.1\r\n\r\n' | raw";
    let ran = world.gated("--allow-host a.test", script);
    for part in [
        "served\nHTTP/1.1 403",
        "proposal approve prop_",
        "--allow-host b.test:80",
    ] {
        assert!(ran.out.contains(part), "{part}: {ran:?}");
    }
    assert_eq!(heads.lock().unwrap().len(), 1);
    assert!(
        ran.err.contains("The gate refused 1 host") && ran.err.contains("--allow-host b.test:80"),
        "{ran:?}"
    );
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_refused_host_is_admitted_once_its_proposal_is_approved() {
    let (world, _) = behind_a_proxy();
    let script = "get b.test; get b.test; echo > asked; await approved; get b.test; get b.test; get b.test:81";
    let child = world.spawn(&world.gated_line("", script));
    world.written("asked");
    world.ok(&format!("proposal approve {}", world.waiting_action()));
    world.write("site/approved", "");
    let ran = finish(child);
    assert_eq!(ran.out.matches("served").count(), 2, "{ran:?}");
    assert_eq!(
        world.judged(),
        [
            "propose net.send b.test:80",
            "allow net.send b.test:80",
            "propose net.send b.test:81"
        ]
    );
    assert!(!ran.err.contains("--allow-host b.test:80"), "{ran:?}");
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_connection_waits_for_its_card() {
    let (world, _) = behind_a_proxy();
    world.write(
        "site/fetch",
        "curl -s b.test; curl -s c.test; curl -s c.test",
    );
    let mut terminal = world.terminal(&world.boxed_line("", ". ./fetch"));
    assert!(terminal.answer("y").contains("b.test:80"));
    terminal.see("served");
    assert!(terminal.answer("n").contains("c.test:80"));
    terminal.see("[rejected]");
    terminal.see("[rejected]");
    terminal.see("The gate refused 1 host");
    terminal.exp_eof().unwrap();
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn only_a_listed_port_of_this_machine_appears_in_the_box() {
    let (world, heads) = behind_a_proxy();
    let [listed, other] = [(); 2].map(|()| serve(|stream| shout(&stream, &stream)));
    let script = format!(
        r"echo one | raw 127.0.0.1 {listed}; echo two | raw localhost {listed}; echo three | raw 127.0.0.1 {other}
        printf 'CONNECT 127.0.0.1:{other} HTTP/1.1\r\n\r\n' | raw"
    );
    let ran = world.gated(&format!("--allow-host localhost:{listed}"), &script);
    assert!(
        ran.out.starts_with("ONE\nTWO\nHTTP/1.1 403") && ran.out.contains("loopback"),
        "{ran:?}"
    );
    assert!(heads.lock().unwrap().is_empty());
    assert_eq!(
        world.judged(),
        [
            format!("allow net.fetch localhost:{listed}"),
            format!("propose net.send localhost:{other}")
        ]
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_port_that_a_box_cannot_listen_on_is_refused_before_anything_is_minted() {
    let world = World::new();
    for flag in ["--publish 1023", "--allow-host localhost:1023"] {
        let ran = world.run(&format!("start {flag} -- true"));
        assert!(ran.exit == 2 && ran.err.contains("port 1023"), "{ran:?}");
    }
    assert_eq!(world.ok("grant list -q"), "");
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_published_port_leads_into_the_box_and_a_taken_one_starts_nothing() {
    let world = World::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let flag = format!("--publish {port}");
    let ran = world.boxed(&flag, "touch ran");
    assert!(
        ran.exit == 74 && ran.err.contains(&flag) && !world.cwd.join("ran").exists(),
        "{ran:?}"
    );
    drop(taken);

    let server = format!(
        r#"python3 -c 'import socket
server = socket.create_server(("127.0.0.1", {port})); print(file=open("listening", "w"), flush=True)
client = server.accept()[0]; client.sendall(client.makefile("rb").read().upper())'; await finished"#
    );
    let child = world.spawn(&world.gated_line(&flag, &server));
    world.written("listening");
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.write_all(b"hello").unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    assert_eq!(std::io::read_to_string(stream).unwrap(), "HELLO");
    world.write("site/finished", "");
    assert_eq!(finish(child).exit, 0);
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn a_suspension_cuts_open_connections_until_it_is_lifted() {
    let (world, _) = behind_a_proxy();
    let (connected, has_connected) = std::sync::mpsc::channel();
    let port = serve(move |stream| connected.send(stream).unwrap());
    let script = format!(
        "get a.test; raw localhost {port} </dev/null; get a.test; echo > cut; until get -f a.test; do :; done"
    );
    let child = world.spawn(&world.gated_line(
        &format!("--allow-host a.test --allow-host localhost:{port}"),
        &script,
    ));
    let _held_open = has_connected.recv().unwrap();
    let agent = world.only_grant()["terms"]["actor_agent_id"].text();
    world.ok(&format!("agent identity suspend {agent}"));
    world.written("cut");
    world.ok(&format!(
        "agent identity update {agent} --status active --approve"
    ));
    let out = finish(child).out;
    assert!(
        out.starts_with("served\ndelegation: the gate is shut") && out.ends_with("served\n"),
        "{out}"
    );
}

#[test_with::executable(bwrap, curl, python3)]
#[test]
fn bad_input_and_a_flood_of_hosts_leave_the_gate_working_and_the_log_small() {
    let (world, heads) = behind_a_proxy();
    let script = r#"printf '\0\1\2\r\n\r\n' | raw; printf 'GET / HTTP/1.1\r\n\r\n' | raw
        get -o /dev/null -w '%{http_code}\n' -H "Big: $(printf %099999d 0)" a.test
        get 'http://h[1-270].test/' | grep -c 'its 256 decisions'; get a.test"#;
    let ran = world.gated("--allow-host a.test", script);
    assert_eq!(ran.out.matches("HTTP/1.1 400").count(), 2, "{ran:?}");
    assert!(ran.out.ends_with("431\n14\nserved\n"), "{ran:?}");
    assert_eq!(
        (world.judged().len(), heads.lock().unwrap().len()),
        (257, 1)
    );
}

#[test_with::executable(bwrap, curl)]
#[test]
fn at_expiry_the_box_is_frozen_before_its_connections_are_cut() {
    use crate::start_terminal::Typing;
    let world = World::new();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let host = format!("localhost:{}", silent.local_addr().unwrap().port());
    let line = world.boxed_line(
        &format!("--ttl 4s --allow-host {host}"),
        &format!("curl -s {host}; touch went-on"),
    );
    let mut terminal = world.terminal(&line);
    assert!(terminal.see("\x1b[1my ").contains("frozen"));
    assert!(!world.cwd.join("went-on").exists());
    terminal.press("y");
    terminal.exp_eof().unwrap();
    assert!(world.cwd.join("went-on").exists());
}
