//! What people read: cards, digests, refusals and help. After a change that is meant, run `INSTA_UPDATE=always cargo test snapshots`.

use crate::world::*;
use std::process::Stdio;

/// Commands with their output and status, as a person would see them.
pub struct Transcript(String);

impl Transcript {
    pub fn new() -> Self {
        Self(String::new())
    }

    pub fn run(&mut self, world: &World, line: &str) {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut child = world
            .command(line)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .stdin(Stdio::null())
            .spawn()
            .unwrap();
        self.0 += &format!(
            "$ delegation {line}\n{}",
            std::io::read_to_string(reader).unwrap()
        );
        let exit = child.wait().unwrap().code().unwrap();
        if exit != 0 {
            self.0 += &format!("[exit {exit}]\n");
        }
        self.0 += "\n";
    }

    /// Compares it with the snapshot of this name, without what differs from run to run.
    pub fn check(self, name: &str, world: &World) {
        let filters = vec![
            (r"uid_hash:[0-9a-f]+", "uid_hash:[ref]"),
            (r"\b(dgrnt|prop|run|ledger|dtok)_[a-z0-9]{12,}", "${1}_[id]"),
            (r"dgrnt_bearer_\S+", "[bearer]"),
            (
                r"(\d{4}-)?\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?( UTC|Z)?",
                "[time]",
            ),
            (r"\b[0-9a-f]{64}\b", "[digest]"),
            (r"\b[0-9a-f]{12}\b", "[code]"),
            (r"(in|for) \d+[hms]( ?\d+[ms])?", "$1 [span]"),
            (r"Used      \d+s", "Used      [span]"),
        ];
        let text = self.0.replace(world.root.to_str().unwrap(), "[root]");
        insta::with_settings!({ filters => filters, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, text);
        });
    }
}

#[test]
fn the_cards_of_proposals() {
    let (world, mut seen) = (World::new(), Transcript::new());
    seen.run(
        &world,
        &format!("grant mint --dry-run --ttl 10m --max-actions 2 {PUSH}"),
    );
    let filed = world
        .json("consent propose --delegate-agent-id agent_coder_01 --consent-id dcons_other_work");
    seen.run(
        &world,
        &format!("proposal approve {}", filed["proposal_id"].text()),
    );
    let agent = world.mint("--consent-id dcons_daily_work");
    seen.run(&agent, "exec -- git push https://github.com/acme/site main");
    seen.run(&world, &format!("proposal show {}", world.waiting()));
    seen.run(
        &world,
        &format!("proposal approve {} --similar", world.waiting()),
    );
    seen.check("proposals", &world);
}

#[test]
fn a_grant_reads_the_same_wherever_it_is_shown() {
    let (agent, mut seen) = (World::new().mint("--exclude .env"), Transcript::new());
    agent.ok("exec -- touch notes");
    seen.run(&agent, &format!("grant show {}", agent.grant));
    seen.run(&agent, "status");
    seen.run(&agent, &format!("grant revoke {}", agent.grant));
    seen.run(&agent, &format!("grant show {}", agent.grant));
    seen.check("grants", &agent);
}

#[test]
fn refusals_name_the_cause_and_the_next_step() {
    let mut seen = Transcript::new();
    let world = World::new();
    seen.run(&world, "--tenant other exec -- ls");
    let agent = world.mint("--exclude .env");
    seen.run(&world, "exec -- ls");
    seen.run(&agent, "exec -- cat .env");
    seen.run(&agent, "exec -- touch ../user/notes");
    seen.run(&agent, "check --explain -- rm -r build");
    seen.run(&agent, "exec -- delegation grant mint");
    seen.run(&world, "grant show dgrnt_000000000000");
    seen.run(&world, "stop --reason 'the deploy looks wrong'");
    seen.run(&agent, "exec -- ls");
    seen.check("refusals", &world);
}

#[test]
fn a_digest_and_the_log_tell_what_a_run_did() {
    let (world, mut seen) = (World::new(), Transcript::new());
    let work = "delegation exec -- touch notes; delegation exec -q -- rm -r old; delegation exec -q -- touch /etc/motd; true";
    world.ok(&format!("run start --run-id run_nightly -- sh -c '{work}'"));
    seen.run(&world, "run digest run_nightly");
    seen.run(&world, "audit list --run-ref run_nightly");
    seen.run(
        &world,
        &format!(
            "audit why {}",
            world.entries("koder.admin.action")[0]["seq"]
        ),
    );
    seen.check("digest", &world);
}

#[test]
fn the_help_of_the_main_commands() {
    let (world, mut seen) = (World::empty(), Transcript::new());
    for line in ["help", "exec --help", "help run"] {
        seen.run(&world, line);
    }
    seen.check("help", &world);
}
