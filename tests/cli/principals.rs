//! Keys, roles, tokens and approvers.

use crate::world::*;
use std::os::unix::fs::PermissionsExt;

#[test]
fn init_keeps_the_home_private_and_never_runs_twice() {
    let world = World::empty();
    world.refused("init", "invalid_input");
    world.ok("init --no-passphrase");
    for name in ["home", "home/key", "home/default/ledger.db"] {
        assert_eq!(
            world
                .root
                .join(name)
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o077,
            0,
            "{name}"
        );
    }
    assert!(
        world.json("status")["warnings"]
            .to_string()
            .contains("no passphrase")
    );
    world.refused("init --no-passphrase", "conflict");
}

#[test_with::executable("ssh-keygen")]
#[test]
fn existing_keys_of_each_type_sign() {
    for kind in ["ed25519", "ecdsa", "rsa -b 2048"] {
        let world = World::empty();
        world.sh(&format!("ssh-keygen -q -N '' -t {kind} -f id"));
        world.ok("init --key id");
        world.ok("audit verify --trust id.pub");
    }
}

#[test_with::executable("ssh-agent")]
#[test]
fn a_key_in_an_agent_signs() {
    let world = World::empty();
    world.sh("ssh-keygen -q -N '' -t ed25519 -f id");
    world.refused("init --key id.pub", "key_unavailable");
    world.sh("ssh-agent sh -ec 'ssh-add -q id; rm id; delegation init --key id.pub'");
    world.ok("audit verify --trust id.pub");
}

#[test]
fn only_the_right_principal_approves() {
    let admin = World::new();
    let member = admin.colleague("member", "");
    let consent =
        admin.json("consent propose --delegate-agent-id agent_coder_01")["proposal_id"].text();
    for line in [
        &format!("proposal approve {consent}"),
        "consent propose --delegate-agent-id agent_coder_01",
        "grant mint --consent-id dcons_daily_work",
        "agent identity register --kind org_owned --workspace-id ws_a --approve",
        &format!("principal remove {}", admin.ok("principal whoami -q")),
    ] {
        assert!(
            member.exits(line, 77)["code"]
                .text()
                .starts_with("DELEGATION_P"),
            "{line}"
        );
    }
    admin.ok(&format!("proposal approve {consent}"));
}

#[test]
fn a_named_approver_takes_the_principals_place_for_elevations() {
    let owner = World::registered();
    let reviewer = owner.colleague("reviewer", "");
    let named = reviewer.ok("principal whoami -q");
    owner.ok(&format!(
        "consent propose --delegate-agent-id agent_coder_01 --approver {named} --approve"
    ));
    let phrase = owner.ok(&format!("grant mint -q --dry-run {PUSH}"));
    let waiting = owner.exits(&format!("grant mint {PUSH} --confirm '{phrase}'"), 75);
    let approve = format!(
        "proposal approve {} --confirm '{phrase}'",
        waiting["proposal_id"].text()
    );
    owner.refused(&approve, "DELEGATION_PRINCIPAL_MISMATCH");
    reviewer.ok(&approve);
    let agent = owner.holding(&waiting);
    agent.ok(STEP);
    assert_eq!(
        owner.json(&format!("audit why {}", owner.log().len()))["approvals"][0]["by"],
        named
    );
}

#[test]
fn removing_a_principal_ends_their_grants_but_the_last_admin_stays() {
    let admin = World::new();
    let remove = format!("principal remove {}", admin.ok("principal whoami -q"));
    let agent = admin.mint("");
    admin.refused(&remove, "DELEGATION_POLICY_FORBIDDEN");
    admin.colleague("spare", "--role admin").ok(&remove);
    agent.refused(STEP, "DELEGATION_CONSENT_REVOKED");
    admin.ok("audit verify");
}

#[test]
fn a_token_mints_only_what_it_was_made_for_and_its_grants_end_with_it() {
    let world = World::new();
    let holder = |token: &Value| {
        world
            .keyless()
            .with("DELEGATION_TOKEN", token["token"].text())
    };
    holder(&world.json("principal token")).exits("grant mint", 75);
    let token = world.json("principal token --ttl 10m --mint dcons_daily_work");
    let (job, phrase) = (
        holder(&token),
        world.ok(&format!("grant mint -q --dry-run {PUSH}")),
    );
    job.exits(&format!("grant mint {PUSH} --confirm '{phrase}'"), 75);
    let agent = job.mint("");
    assert_eq!(agent.shown()["grant"]["expires_at"], token["expires_at"]);
    world.ok(&format!(
        "principal token-revoke {}",
        token["token_id"].text()
    ));
    agent.refused(STEP, "DELEGATION_GRANT_REVOKED");
    job.refused("grant list", "unauthenticated");
    world.ok("audit verify");
}

#[test]
fn a_members_token_is_answered_as_if_others_records_were_missing() {
    let admin = World::new();
    let grant = admin.mint("").grant;
    let member = admin.with(
        "DELEGATION_TOKEN",
        admin.colleague("member", "").ok("principal token -q"),
    );
    let missing = member.exits("grant revoke dgrnt_not_there", 66);
    assert_eq!(member.exits(&format!("grant revoke {grant}"), 66), missing);
    assert_eq!(member.json("consent list")["consents"], json!([]));
    member.refused("principal token", "DELEGATION_PRINCIPAL_MISMATCH");
    assert!(!member.ok("audit list --json").contains(&grant));
}

#[test]
fn only_an_admin_lifts_an_admins_suspension() {
    let admin = World::new();
    let owner = admin.colleague("owner", "");
    owner.ok("agent identity register --kind user_owned --agent-id agent_of_owner --approve");
    let (suspend, lift) = (
        "agent identity suspend agent_of_owner",
        "agent identity update agent_of_owner --status active",
    );
    owner.ok(suspend);
    owner.ok(&format!("{lift} --approve"));

    // The owner's own suspension, and a proposal that was filed under it, are no way round.
    owner.ok(suspend);
    let filed_before = owner.json(lift)["proposal_id"].text();
    admin.ok(suspend);
    owner.ok(suspend);
    owner.refused(
        &format!("proposal approve {filed_before}"),
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    owner.refused(
        &format!("{lift} --approve"),
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    assert_eq!(
        owner.json("agent identity show agent_of_owner")["status"],
        "suspended"
    );

    admin.ok(&format!("proposal approve {filed_before}"));
    assert_eq!(
        owner.json("agent identity show agent_of_owner")["status"],
        "active"
    );
    admin.ok("audit verify");
}

#[test_with::executable("ssh-keygen")]
#[test]
fn a_short_rsa_key_is_not_enrolled() {
    let world = World::new();
    world.sh(
        "ssh-keygen -q -t rsa -b 1024 -N '' -f short && ssh-keygen -q -t rsa -b 2048 -N '' -f long",
    );
    assert!(
        world
            .refused(
                "principal add --public-key short.pub --approve",
                "invalid_input"
            )
            .contains("has 1024")
    );
    world.refused("init --tenant other --key short", "invalid_input");
    world.ok("principal add --public-key long.pub --approve");
}
