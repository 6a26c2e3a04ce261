//! Several keys for one principal, the auditor's role, and handing an agent over.

use crate::world::*;

const MISMATCH: &str = "DELEGATION_PRINCIPAL_MISMATCH";

/// The same world with a new key that is not enrolled, and the flag that names its public half.
fn new_key(world: &World, name: &str) -> (World, String) {
    world
        .with("DELEGATION_HOME", world.path(name))
        .with("DELEGATION_KEY", world.path(&format!("{name}/key")))
        .ok("init --no-passphrase");
    let key = world.path(&format!("{name}/key"));
    (
        world.with("DELEGATION_KEY", &key),
        format!("--public-key {key}.pub"),
    )
}

#[test]
fn a_second_key_signs_as_the_same_principal_until_it_is_removed() {
    let first = World::new();
    let (me, (second, public)) = (first.ok("principal whoami -q"), new_key(&first, "second"));
    let trusting = format!("audit verify --trust {}", first.path("second/key.pub"));
    first.ok(&format!("principal key add {public} --approve"));
    // Anybody's public key can be added, so one vouches for a log only once it has signed in it.
    first.refused(&trusting, "verification_failed");
    let report = trusting.replace("audit verify", "audit report -o untrusted.html");
    assert_eq!(first.exits(&report, 65)["seq"], 3);
    assert!(!first.sh("cat untrusted.html").contains("dcons_daily_work"));

    assert_eq!(second.ok("principal whoami -q"), me);
    second.mint(PUSH);
    assert_eq!(first.entries("proposal.approved").pop().unwrap()["by"], me);
    first.ok(&trusting);
    first.refused(&format!("principal add {public}"), "conflict");

    let server = first.serve();
    let kept = first.remote(&server).with_token("");
    let laptop = second.remote(&server).with_token("--mint dcons_daily_work");
    assert_eq!(laptop.ok("principal whoami -q"), me);
    let agent = laptop.keyless().mint("");
    assert_eq!(agent.decides("check --action fs.read"), "allowed");

    kept.ok(&format!("principal key remove {public}"));
    assert_eq!(agent.decides("check --action fs.read"), "revoked");
    laptop.refused("principal whoami", "unauthenticated");
    second.remote(&server).refused("principal token", MISMATCH);
    assert!(
        second
            .refused("principal whoami", MISMATCH)
            .contains("removed")
    );
    kept.refused(&format!("principal key add {public}"), "conflict");

    let keys = kept.json("principal key list")["keys"].clone();
    assert_eq!(
        [&keys[0]["status"], &keys[1]["status"]],
        ["active", "revoked"]
    );
    let last = format!("principal key remove {}", keys[0]["fingerprint"].text());
    assert!(
        kept.refused(&last, "DELEGATION_POLICY_FORBIDDEN")
            .contains("last key")
    );
    first.ok(&trusting);
}

#[test]
fn an_admin_replaces_a_lost_key_and_nobody_else_can() {
    let admin = World::new();
    let lost = admin.colleague("lost", "--label reviewer");
    let (other, (found, public)) = (admin.colleague("other", ""), new_key(&admin, "found"));
    let (who, token) = (lost.ok("principal whoami -q"), lost.with_token(""));
    let replace = format!("principal key add {public} --principal reviewer --replace --approve");
    other.refused(&replace, MISMATCH);
    found.refused(&replace, MISMATCH);
    admin.ok(&replace);

    assert_eq!(found.ok("principal whoami -q"), who);
    token.refused("principal whoami", "unauthenticated");
    // The lost key is the one that the ref was made from, and still stands for nobody.
    let waiting = found.json("agent identity register --kind user_owned")["proposal_id"].text();
    lost.refused(&format!("proposal approve {waiting}"), MISMATCH);
    found.ok(&format!("proposal approve {waiting}"));
    admin.ok("audit verify");

    admin.tamper("UPDATE principal_keys SET revoked_at = NULL, revoked_by = NULL");
    let cause = admin.refused("audit verify", "verification_failed");
    assert!(cause.contains("principal_keys"), "{cause}");
}

#[test]
fn an_auditor_proves_everything_and_keeps_only_their_own_keys_and_tokens() {
    let admin = World::new();
    let (agent, auditor) = (admin.mint(""), admin.colleague("auditor", "--role auditor"));
    let waiting = admin.json("agent identity register --kind delegate")["proposal_id"].text();
    let server = admin.serve();
    let remote = auditor.remote(&server).with_token("");

    let before = admin.log();
    for caller in [&auditor, &remote] {
        for line in [
            "stop",
            "resume",
            "audit erase 3",
            "agent identity register --kind user_owned",
            "consent propose --delegate-agent-id agent_coder_01",
            &format!("grant revoke {}", agent.grant),
            &format!("proposal reject {waiting}"),
            &format!("proposal approve {waiting}"),
        ] {
            caller.refused(line, MISMATCH);
        }
    }
    assert_eq!(admin.json("status")["halted"], false);
    assert_eq!(remote.log(), before);
    for line in [
        "audit verify",
        "audit export --texts",
        "audit report -o report.html",
    ] {
        remote.ok(line);
    }

    // Their signature is refused even where nothing else says that the caller is an auditor.
    let for_them = auditor.ok("principal whoami -q");
    let rename = format!("principal rename them --principal-ref {for_them}");
    let bearer = auditor.remote(&server).holding(&admin.json("grant mint"));
    assert!(bearer.refused("resume", MISMATCH).contains("an auditor"));
    auditor.refused(&rename, MISMATCH);
    admin.refused(
        &format!("consent propose --delegate-agent-id agent_coder_01 --approver {for_them}"),
        "invalid_input",
    );

    let (_, public) = new_key(&admin, "spare");
    remote.ok(&format!("principal key add {public} --approve"));
    remote.ok(&format!("principal key remove {public}"));
    let own = remote.ok("principal tokens -q");
    remote.ok(&format!("principal token-revoke {own}"));
    remote.refused("status", "unauthenticated");
}

#[test]
fn an_agent_is_handed_over_without_its_old_owners_consents() {
    let admin = World::new();
    let leaver = admin.colleague("leaver", "--label leaver");
    let heir = admin.colleague("heir", "--label heir");
    let consent = "consent propose -q --delegate-agent-id agent_nightly_job --approve";
    let hand_to =
        |whom| format!("agent identity update agent_nightly_job --owner {whom} --approve");
    leaver.ok("agent identity register --kind user_owned --agent-id agent_nightly_job --approve");
    let old_consent = leaver.ok(consent);
    let old = leaver.mint("").leased("run_old", "", "5m");

    heir.refused(&hand_to("heir"), MISMATCH);
    assert_eq!(old.decides("check --action fs.read"), "allowed");
    admin.ok(&hand_to("heir"));
    assert_eq!(old.decides("check --action fs.read"), "revoked");
    assert!(admin.state("run_old").contains("authority_revoked"));
    leaver.refused(consent, MISMATCH);
    heir.ok(consent);
    let new = heir.mint("");
    assert_eq!(new.decides("check --action fs.read"), "allowed");

    // Its owner can hand it on too, and handing it back revives nothing.
    heir.ok(&hand_to("leaver"));
    assert_eq!(new.decides("check --action fs.read"), "revoked");
    assert!(admin.json(&format!("consent show {old_consent}"))["revoked_at"].is_string());
    leaver.ok(consent);
    assert_eq!(leaver.mint("").decides("check --action fs.read"), "allowed");
    admin.ok("audit verify");
}
