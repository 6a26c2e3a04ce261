//! The steps of `docs/teams.md`, with its own commands and its own policy.

use crate::{issuer::Issuer, receiver::Receiver, world::*};

const PAGE: &str = include_str!("../../docs/teams.md");

/// The page's blocks in one language, in order.
fn blocks(language: &str) -> Vec<&'static str> {
    let fence = format!("```{language}\n");
    let after_fences = PAGE.split(&*fence).skip(1);
    after_fences
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

#[test]
fn a_job_with_no_secret_deploys_once_two_others_have_signed_and_an_auditor_proves_it() {
    let [enrol, consent, apply, ask, approve, prove] = blocks("sh")[..] else {
        panic!("the page has other steps")
    };
    let (host, issuer, receiver) = (World::empty(), Issuer::start(), Receiver::start());
    host.ok("init --no-passphrase --policy coding --label admin");
    host.sh(
        "cp ../home/key.pub admin.pub; echo 'echo deployed >> deploys' > deploy; chmod 755 deploy",
    );
    for name in ["second", "third", "auditor"] {
        host.with("DELEGATION_HOME", host.path(name))
            .ok("init --no-passphrase");
        host.sh(&format!("cp ../{name}/key.pub {name}.pub"));
    }
    let server = host.posting_to(&receiver).serve();
    let person = |name: &str| {
        let with_key = host.with("DELEGATION_KEY", host.path(&format!("{name}/key")));
        with_key.remote(&server).with_token("")
    };
    let admin = person("home");

    let refs = admin.sh(enrol);
    let refs: Vec<_> = refs.lines().collect();
    admin.sh(consent);
    let rules = blocks("toml")[0]
        .replace("YOUR_REF", &admin.ok("principal whoami -q"))
        .replace("SECOND_REF", refs[0])
        .replace("THIRD_REF", refs[1])
        .replace("https://token.actions.githubusercontent.com", &issuer.url);
    admin.write(
        "site/policy.toml",
        format!("{}\n{rules}", admin.ok("policy show")),
    );
    admin.sh(apply);

    let job = issuer.job(&host, &server);
    let deploying = std::thread::spawn(move || job.sh(ask));
    let id = receiver.notice("proposal.waiting")["proposal_id"].text();
    let approve = approve
        .trim()
        .replace("PROPOSAL", &id)
        .replace("delegation ", "");
    let refusal = admin.refused(&approve, "DELEGATION_PRINCIPAL_MISMATCH");
    assert!(
        refusal.contains("the requester does not count"),
        "{refusal}"
    );
    assert_eq!(
        person("second").json(&approve)["status"],
        "waiting_approval"
    );
    assert_eq!(receiver.notice("proposal.signed")["proposal_id"], id);
    assert!(!host.cwd.join("deploys").exists());
    assert_eq!(person("third").json(&approve)["status"], "approved");
    deploying.join().unwrap();
    assert_eq!(host.sh("cat deploys"), "deployed");

    let auditor = person("auditor");
    let seq =
        &auditor.json("audit list --action service.deploy --decision allow")["entries"][0]["seq"];
    let told = auditor.sh(&prove.replace("SEQ", &seq.to_string()));
    let told = told.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "acme/site",
        "second (",
        "third (",
        "2 of release, by approval rule 1",
        "Result succeeded",
    ] {
        assert!(told.contains(part), "{part}: {told}");
    }
    drop(server);
    World::empty().ok(&format!(
        "audit verify --file {}",
        host.path("site/log.jsonl")
    ));
}
