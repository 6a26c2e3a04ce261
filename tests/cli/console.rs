//! The console's cards, its sign-in and its guards, in Chromium with a virtual authenticator.

use crate::{
    browser::{Browser, DESKTOP, ENTER, PHONE, TAB},
    git_broker::project,
    receiver::Receiver,
    serving::Server,
    world::*,
};
use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
};

const SEND: &str = "action begin --action message.send --destination";

impl Browser {
    /// Signs in by a link, adds a passkey, and signs for that with the SSH key.
    fn enrolled(person: &World, link: &str, size: (u32, u32)) -> Self {
        let browser = Self::start(person, size);
        browser.add_authenticator();
        browser.open(link);
        browser.see("Nothing waits for you");
        browser.tap("You");
        browser.fill("label", "My phone");
        browser.tap("Add a passkey");
        browser.see("This takes your SSH key");
        browser.check("enrolment");
        person.ok(&format!("proposal approve {}", person.waiting()));
        browser.see("You approved it");
        browser
    }
}

#[test_with::executable(bwrap, chromedriver)]
#[test]
fn a_notifications_link_leads_to_an_approved_push_in_two_taps_and_the_export_proves_it() {
    let (world, receiver) = (project(), Receiver::start());
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let serve = format!("serve -q --listen 127.0.0.1:{port} --public-url http://localhost:{port}");
    let server = Server::start(&mut world.posting_to(&receiver).command(&serve));
    let phone = Browser::enrolled(&world, &world.remote(&server).ok("console -q"), PHONE);
    phone.open("about:blank");

    let script = "printf 'a\\n<b>bold</b> \\342\\200\\256\\n' > a; git commit -qam 'Mend the total'; git push";
    let (pushing, id) = world.pushing(script);
    let notice = eventually(|| {
        receiver
            .posts()
            .into_iter()
            .find(|post| post.json()["data"]["proposal_id"] == id)
    });
    phone.open(&notice.json()["data"]["url"].text());
    phone.see("Mend the total");
    phone.check("push");
    phone.tap("Show the diff");
    phone.see("+<b>bold</b> \\u{202e}");
    phone.check("push-diff");
    phone.resize(DESKTOP);
    phone.check("push-desktop");
    phone.resize(PHONE);
    phone.tap("Approve with your passkey");
    phone.see("You approved it");
    assert_eq!(finish(pushing).exit, 0);
    assert_eq!(world.on_remote("main"), world.sh("git rev-parse HEAD"));

    let approvals = world.entries("proposal.approved");
    let approval = approvals
        .iter()
        .find(|entry| entry["proposal_id"] == id)
        .unwrap();
    assert_eq!(approval["by"], world.ok("principal whoami -q"));
    assert!(
        world
            .ok(&format!("audit why {}", approval["seq"]))
            .contains("passkey")
    );
    let export = world.write("log.jsonl", world.ok("audit export") + "\n");
    drop(server);
    World::empty().ok(&format!(
        "audit verify --file {export} --trust {}",
        world.path("home/key.pub")
    ));
    phone.see("The connection is lost");
}

#[test_with::executable(chromedriver)]
#[test]
fn cards_come_and_go_by_themselves_and_take_every_kind_of_answer() {
    let world = World::new();
    let (agent, console) = (world.mint(""), world.console());
    let browser = Browser::enrolled(&world, &console.url, DESKTOP);
    let asks = |to: &str| agent.asks(&format!("{SEND} {to}"));
    browser.go("/console");
    let first = asks("first -- echo '<img src=x onerror=alert(1)>'");
    browser.see("<img src=x onerror=alert(1)>");
    let second = asks("second");
    browser.see(&second);
    let place = || {
        browser.run(&format!(
            "return document.getElementById('{second}').offsetTop"
        ))
    };
    let before = place();
    world
        .colleague("other", "--label other")
        .ok(&format!("proposal reject {first}"));
    browser.see("Somebody else answered first: it was rejected by other");
    assert!(
        before.is_number() && place() == before,
        "the next card moved from {before}"
    );

    browser.tap("Reject");
    browser.fill("reason", &format!("not on a Friday{ENTER}"));
    browser.see("who said: \"not on a Friday\"");
    let told = agent.exits(&format!("{SEND} second"), 77);
    assert!(told["message"].text().contains("not on a Friday"), "{told}");

    let rule = asks("third");
    browser.tap("Make a standing rule");
    let hint = world.exits(&format!("proposal approve {rule} --always"), 75)["hint"].text();
    browser.check("waiting");
    browser.fill(
        "confirm",
        &format!("{}{ENTER}", hint.split('\'').nth(1).unwrap()),
    );
    browser.see("You approved it");
    assert_eq!(agent.decides(&format!("{SEND} third")), "standing_rule");

    let elevation = world.exits(&format!("grant mint {PUSH}"), 75);
    browser.go(&format!(
        "/console/proposals/{}",
        elevation["proposal_id"].text()
    ));
    browser.fill("confirm", &format!("grant{ENTER}"));
    browser.see("That is not the phrase");
    browser.check("elevation");
    browser.press(&format!(
        "{}{ENTER}",
        &elevation["confirmation"].text()["grant".len()..]
    ));
    browser.see("You approved it");

    browser.go("/console/you");
    browser.tap("Sign out");
    browser.see("Sign in to delegation");
    browser.check("sign-in");
    browser.run("localStorage.clear()");
    browser.press(&format!("{TAB}{ENTER}"));
    browser.see("Nothing waits for you");
    // The skip link, the name and five tabs come before Stop.
    browser.press(&format!("{}{ENTER}{TAB}", TAB.repeat(8)));
    browser.check("stop");
    browser.press(ENTER);
    browser.see("All work is halted");
    assert_eq!(agent.run(&format!("{SEND} third")).exit, 69);
    browser.tap("Resume with your passkey");
    eventually(|| (world.json("status")["halted"] == false).then_some(()));
    world.ok("audit verify");
}

/// One request with just these headers, and the whole answer.
fn send(port: &str, request: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let length = body.len();
    write!(
        stream,
        "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    )
    .unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn port_and_code(link: &str) -> (&str, &str) {
    link.trim_start_matches("http://localhost:")
        .split_once("/console#code=")
        .unwrap()
}

/// The cookie that an answer sets.
fn cookie_in(answer: &str) -> &str {
    let (_, header) = answer.split_once("set-cookie: ").unwrap();
    header.split(';').next().unwrap()
}

/// Signs in by a link, and gives a function that fetches the page at an address.
fn pages_behind(link: &str) -> impl Fn(&str) -> String {
    let (port, code) = port_and_code(link);
    let here = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n");
    let body = json!({ "code": code }).to_string();
    let answer = send(port, "POST /console/sign-in/link", &here, &body);
    let headers = format!("{here}Cookie: {}\r\n", cookie_in(&answer));
    move |address| send(port, &format!("GET /console{address}"), &headers, "")
}

#[test]
fn a_card_keeps_the_signs_of_a_policys_changes_and_once_answered_drops_what_is_not_kept() {
    let world = World::new();
    let console = world.console();
    let page = pages_behind(&console.url);
    let id = world.mint("").asks(&format!("{SEND} ops -- echo hello"));
    let cards = || {
        [
            page(&format!("/proposals/{id}")),
            world.ok(&format!("proposal show {id}")),
        ]
    };
    for card in cards() {
        assert!(
            card.contains("Command") && card.contains("echo hello"),
            "{card}"
        );
    }
    world.ok(&format!("proposal reject {id}"));
    for card in cards() {
        assert!(
            card.contains("rejected") && !card.contains("Command"),
            "{card}"
        );
    }

    let id = world.json("policy delete")["proposal_id"].text();
    let deletion = page(&format!("/proposals/{id}"));
    assert!(deletion.contains("<p>- systems.git: "), "{deletion}");
}

#[test]
fn history_finds_an_id_a_trial_names_no_grant_and_a_wrong_address_gets_a_page() {
    let world = World::new();
    let worker = world.mint("").leased("run_a", "", "10m");
    let id = worker.asks(&format!("{SEND} ops"));
    worker.asks(&format!("{SEND} others"));
    world.ok(&format!("proposal reject {id}"));
    let console = world.console();
    let page = pages_behind(&console.url);

    let found = |text: &str| {
        page(&format!("/history?grep={text}"))
            .matches(r#"class="seq""#)
            .count()
    };
    // Its filing, the decision that asked, and its rejection.
    assert_eq!(found(&format!("{id}+")), 3);
    assert_eq!(
        found("run_a"),
        world.ok("audit list -q --run-ref run_a").lines().count()
    );
    assert_eq!(found("run_id"), 0);

    let tried = page("/policy?command=touch+/etc/motd");
    assert!(
        tried.contains("outside the assets of the grant.") && !tried.contains("dgrnt_"),
        "{tried}"
    );

    for address in [
        "/nope",
        "/now/more",
        "/runs/run_a/more",
        "/runs/%ff",
        "/%ff/%ff",
    ] {
        let answer = page(address);
        assert!(
            answer.starts_with("HTTP/1.1 404") && answer.contains("<h1>That cannot be shown</h1>"),
            "{address}: {answer}"
        );
    }
}

#[test]
fn a_link_works_once_and_a_cookie_only_shows_and_narrows_what_is_its_own() {
    let world = World::new();
    let theirs = world.mint("").asks(&format!("{SEND} ops"));
    let _console = world.console();
    let link = world.colleague("member", "").ok("console -q");
    let (port, code) = port_and_code(&link);
    let here = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n");
    let sign_in = |headers: &str| {
        send(
            port,
            "POST /console/sign-in/link",
            headers,
            &json!({ "code": code }).to_string(),
        )
    };
    for elsewhere in [
        format!("Host: localhost:{port}\r\n"),
        format!("Host: localhost:{port}\r\nOrigin: http://localhost:1\r\n"),
        format!("Host: rebound.test:{port}\r\nOrigin: http://rebound.test:{port}\r\n"),
    ] {
        assert!(
            sign_in(&elsewhere).starts_with("HTTP/1.1 403"),
            "{elsewhere}"
        );
    }
    let answer = sign_in(&here);
    assert!(answer.contains("HttpOnly; SameSite=Lax"), "{answer}");
    assert!(sign_in(&here).starts_with("HTTP/1.1 401"));
    assert!(send(port, "GET /console", &here, "").starts_with("HTTP/1.1 401"));

    let cookie = cookie_in(&answer);
    let signed_in = format!("{here}Cookie: other=1; {cookie}\r\n");
    let page = send(port, "GET /console", &signed_in, "");
    assert!(
        page.contains("content-security-policy: default-src 'none'; script-src 'self';"),
        "{page}"
    );
    assert!(
        page.contains("Stop my agents") && !page.contains(&theirs),
        "{page}"
    );
    let head = world.ok("audit checkpoint -q");
    let unsigned = json!({ "head": head, "signature": "" }).to_string();
    for (request, body, status) in [
        (format!("GET /console/proposals/{theirs}"), "", "404"),
        (
            format!("POST /console/rest/api/v1/delegation/proposals/{theirs}/reject"),
            "",
            "404",
        ),
        (
            format!("POST /console/rest/api/v1/delegation/proposals/{theirs}/approve"),
            &unsigned,
            "403",
        ),
        (
            "POST /console/rest/api/v1/delegation/stop".into(),
            "",
            "403",
        ),
        ("GET /api/v1/delegation/status".into(), "", "401"),
        ("POST /console/links".into(), "", "401"),
    ] {
        let answer = send(port, &request, &signed_in, body);
        assert!(
            answer.starts_with(&format!("HTTP/1.1 {status}")),
            "{request}: {answer}"
        );
    }
    let minting = world.ok("principal token -q --mint dcons_daily_work");
    let answer = send(
        port,
        "POST /console/links",
        &format!("{here}Authorization: Bearer {minting}\r\n"),
        "",
    );
    assert!(answer.contains("a token that mints nothing"), "{answer}");
}

#[test_with::executable(bwrap, curl)]
#[test]
fn a_box_cannot_reach_the_console_even_if_its_port_is_listed() {
    let world = World::new();
    let console = world.console();
    let (port, _) = port_and_code(&console.url);
    let fetch = format!("curl -fsS http://localhost:{port}/console/style.css");
    world.sh(&fetch);
    let tries = [
        &*fetch,
        &format!("{fetch} --noproxy ''"),
        "delegation console --port 0",
    ];
    assert_eq!(
        world.succeeding(&format!("--allow-host localhost:{port}"), &tries),
        [""; 0]
    );
    let log = world.ok("audit export");
    let to_console = log
        .lines()
        .filter(|line| line.contains(&format!(r#""destination":"localhost:{port}""#)));
    let decisions =
        Vec::from_iter(to_console.map(|line| {
            serde_json::from_str::<serde_json::Value>(line).unwrap()["decision"].clone()
        }));
    assert!(
        !decisions.is_empty() && !decisions.contains(&json!("allow")),
        "{log}"
    );
}
