//! `start` against a server: the box, the snapshots and the brokers are here, and the decisions are there.

use crate::{start::SEND, start_terminal::Typing, workloads::with_workload, world::*};

#[test_with::executable(bwrap)]
#[test]
fn a_run_pushes_borrows_a_tool_and_is_undone_with_a_key_a_minting_token_or_an_oidc_token() {
    let (world, issuer, server) = with_workload();
    world.ok("consent revoke dcons_daily_work");
    world.ok("consent propose --delegate-agent-id agent_coder_01 --consent-id dcons_with_tools --lend say --approve");
    world.apply_with_starter(&issuer.workload("dcons_with_tools"));
    world.write("laptop/tools.toml", "[say]\nprogram = '/bin/echo'");
    world.sh("git config --global user.name Dev; git config --global user.email dev@example.com
        git init -q --bare ../remote.git; git init -qb main; echo a > a; git add a; git commit -qm first
        git remote add origin ../remote.git");
    let laptop = world.remote(&server);
    let token_file = world.write("site/oidc", issuer.token(json!({})));
    for (name, who) in [
        (
            "job",
            laptop
                .keyless()
                .with("DELEGATION_OIDC_TOKEN_FILE", &token_file),
        ),
        ("key", laptop.with_token("")),
        (
            "token",
            laptop.with_token("--mint dcons_with_tools").keyless(),
        ),
    ] {
        let script = format!(
            "delegation exec -- rm a; git push -q origin main:{name}; say lent; wc -c oi* > seen"
        );
        let run = who.spawn(&who.boxed_line("--wait 1m --lend say", &script));
        for _ in 0..2 {
            world.ok(&format!("proposal approve {}", world.waiting_action()));
        }
        let ran = finish(run);
        assert_eq!(ran.out, "lent\n", "{name}: {ran:?}");
        assert!(!ran.err.contains("warning"), "{name}: {ran:?}");
        assert_eq!(world.sh("cat seen") == "0 oidc", name == "job");
        world.sh(&format!(
            "git -C ../remote.git rev-parse --verify {name}; test ! -e a"
        ));
        assert!(who.ok("run diff").contains("-a"));
        who.ok("run undo");
        assert_eq!(world.sh("cat a"), "a");
    }
    let grants = world.json("grant list");
    assert!(
        grants["grants"]
            .as_array()
            .unwrap()
            .iter()
            .all(|grant| grant["revoked_at"].is_string())
    );
    assert!(!world.root.join("laptop/default/ledger.db").exists());
    world.ok("audit verify");
}

#[test_with::executable(bwrap)]
#[test]
fn a_revoke_or_a_stop_on_the_server_ends_the_box_and_a_jobs_proposals_end_with_its_run() {
    let (world, issuer, server) = with_workload();
    assert_eq!(issuer.job(&world, &server).boxed("", SEND).exit, 75);
    assert_eq!(world.entries("proposal.rejected").len(), 1);

    for name in ["revoke", "stop"] {
        let job = issuer.job(&world, &server);
        let run =
            job.spawn(&job.boxed_line("", &format!("echo > {name}; sleep 100; echo survived")));
        world.written(name);
        let newest = world.ok("grant list -q --limit 1");
        world.ok(&if name == "stop" {
            name.into()
        } else {
            format!("grant revoke {newest}")
        });
        let ran = finish(run);
        assert!(ran.exit != 0 && ran.out.is_empty(), "{ran:?}");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_card_is_answered_here_and_without_the_server_nothing_is_allowed_and_the_box_ends_or_freezes() {
    let (world, issuer, server) = with_workload();
    let (laptop, job) = (
        world.remote(&server).with_token(""),
        issuer.job(&world, &server).within("job"),
    );
    let script = format!(
        "{SEND}; echo status $?; until [ -e go ]; do sleep 0.1; done; {SEND}; echo status $?"
    );
    let mut terminal = laptop.terminal(&laptop.boxed_line("", &script));
    terminal.answer("y");
    terminal.see("status 0");
    let script = "echo > up; until [ -e go ]; do sleep 0.1; done; delegation exec -- true; echo $?; sleep 100; echo survived";
    let unattended = job.spawn(&job.boxed_line("", script));
    job.written("up");

    let address = server.url.replace("http://", "");
    drop(server);
    world.write("job/go", "");
    let ran = finish(unattended);
    assert_eq!(ran.out, "74\n", "{ran:?}");
    assert!(ran.err.contains("cannot be reached"), "{ran:?}");

    terminal.see("frozen until it answers");
    world.write("site/go", "");
    let _server = world.serve_on(&address);
    terminal.answer("y");
    terminal.see("status 0");
}
