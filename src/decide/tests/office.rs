//! A small team's ledger in memory. Each entry is really signed, and passes the replay.
//!
//! Ann and Fay are admins, Bob, Cat and Dan are members, and Eve is an auditor. In JSON and TOML, `@ann` is Ann's ref.

use super::*;
use crate::{
    decide::{
        approval, budget,
        replay::{Anchors, Line, Replay},
    },
    ledger::ReplayState,
};
use ssh_key::{HashAlg, LineEnding, PrivateKey, private::Ed25519Keypair};

pub const GRANT: &str = "dgrnt_under_test";
pub const CONSENT: &str = "dcons_daily_work";
pub const AGENT: &str = "agent_coder_01";
pub const LEDGER: &str = "ledger_under_test";
const PEOPLE: [(&str, &str); 6] = [
    ("ann", "admin"),
    ("bob", "member"),
    ("cat", "member"),
    ("dan", "member"),
    ("eve", "auditor"),
    ("fay", "admin"),
];

fn private_key(name: &str) -> PrivateKey {
    Ed25519Keypair::from_seed(&sha256(name)).into()
}

pub fn public_key(name: &str) -> PublicKey {
    let line = private_key(name).public_key().to_openssh().unwrap();
    line.parse().unwrap()
}

pub fn who(name: &str) -> PrincipalRef {
    public_key(name).id().as_first_key()
}

fn with_refs(text: &str) -> String {
    let named = PEOPLE
        .iter()
        .filter(|(name, _)| text.contains(&format!("@{name}")));
    named.fold(text.into(), |text, (name, _)| {
        text.replace(&format!("@{name}"), &who(name))
    })
}

pub fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_str(&with_refs(&value.to_string())).unwrap()
}

/// The coding policy, after some more keys.
pub fn policy(more: &str) -> Policy {
    toml::from_str(&format!("{}\n{CODING}", with_refs(more))).unwrap()
}

/// The terms of Ann's consent to the agent.
pub fn consent(changes: Value) -> Value {
    let usual = json!({
        "intent": "delegation_consent_create", "consent_id": CONSENT, "principal_ref": "@ann", "delegate_agent_id": AGENT,
        "scope": "personal", "allowed_flow_ids": [], "allowed_task_kinds": [], "allowed_task_ids": [], "approvers": [],
    });
    with(&usual, changes)
}

/// The terms of a mint of Ann's, for a grant such as `grant` gives.
pub fn mint(grant_id: &str, changes: Value) -> Value {
    json!({
        "intent": GRANT_MINT, "grant_id": grant_id, "principal_ref": "@ann", "secret_sha256": Digest::of(grant_id),
        "grant": grant(changes, None).grant.terms, "risks_shown": [],
    })
}

pub struct Office {
    pub replay: Replay<ReplayState>,
    pub head: Checkpoint,
    pub now: Time,
}

impl Office {
    /// Ann's agent has a bounded grant. The policy is `policy(more)`, and comes last, so it has bound none of that.
    pub fn new(more: &str) -> Self {
        let mut office = Self {
            replay: Replay::new(Anchors::default(), ReplayState::default()),
            head: Checkpoint {
                seq: 0,
                hash: [0; 32].into(),
            },
            now: noon(),
        };
        let created = json!({ "type": "ledger.created", "ledger_id": LEDGER, "vault_id": "a", "format": FORMAT });
        office.append(created).unwrap();
        for (name, role) in PEOPLE {
            office.approve(json!({ "intent": "principal_add", "public_key": public_key(name), "role": role, "scope": "org" }), "ann");
        }
        office.approve(json!({ "intent": "agent_identity_register", "agent_id": AGENT, "kind": "user_owned", "owner": "@ann", "scope_ceiling": "personal" }), "ann");
        office.approve(consent(json!({})), "ann");
        office.approve(mint(GRANT, json!({})), "ann");
        office.set_policy(more);
        office
    }

    pub fn set_policy(&mut self, more: &str) {
        self.approve(
            json!({ "intent": "policy_change", "policy": policy(more) }),
            "ann",
        );
    }

    pub fn state(&self) -> &ReplayState {
        &self.replay.state
    }

    pub fn row<R: Row>(&self, key: &str) -> Arc<R> {
        self.state().need(key).unwrap()
    }

    pub fn chain(&self, grant_id: &str) -> Chain {
        Chain::load(self.state(), grant_id).unwrap()
    }

    /// Adds an entry, unless the replay refuses it.
    pub fn append(&mut self, event: Value) -> Result<()> {
        let seq = self.head.seq + 1;
        let entry = with(
            &json!({ "seq": seq, "prev": self.head.hash, "at": self.now }),
            event,
        );
        let line = text::json(&read::<Entry>(&entry))?;
        self.replay.feed(&Line::read(line.as_bytes()))?;
        self.head = Checkpoint {
            seq,
            hash: Digest::of(line),
        };
        Ok(())
    }

    pub fn try_to_file(&mut self, terms: &Value) -> Result<ProposalId> {
        let terms: Terms = read(terms);
        let id: ProposalId = format!("prop_{:08}", self.head.seq + 1).parse().unwrap();
        let filed = json!({ "type": "proposal.filed", "by": "local", "via": "local", "expires_at": self.now.plus(3600), "terms": terms });
        self.append(with(&json!(ProposalRef::new(&id, &terms)), filed))?;
        Ok(id)
    }

    pub fn file(&mut self, terms: &Value) -> ProposalId {
        self.try_to_file(terms).unwrap()
    }

    /// Adds an entry about a proposal.
    pub fn settle(&mut self, id: &ProposalId, event: Value) -> Result<()> {
        let about = ProposalRef::new(id, &self.row::<Proposal>(id).terms);
        self.append(with(&json!(about), event))
    }

    /// Adds a signature with a key, in the name of `by`. `kind` is `approved` or `signed`.
    pub fn sign_as(&mut self, id: &ProposalId, key: &str, by: &str, kind: &str) -> Result<()> {
        let terms = &self.row::<Proposal>(id).terms;
        let message = approval::message(&LEDGER.parse().unwrap(), id, terms, &self.head)?;
        let signature =
            private_key(key).sign(approval::NAMESPACE, HashAlg::Sha512, message.as_bytes());
        let signature = signature.unwrap().to_pem(LineEnding::LF).unwrap();
        let event = json!({ "type": format!("proposal.{kind}"), "by": who(by), "head": self.head, "message": message, "signature": signature });
        self.settle(id, event)
    }

    /// Each of `signers` signs in turn, and the last of them approves.
    pub fn sign(&mut self, id: &ProposalId, signers: &str) -> Result<()> {
        let mut signers = signers.split(' ').peekable();
        while let Some(name) = signers.next() {
            let kind = if signers.peek().is_some() {
                "signed"
            } else {
                "approved"
            };
            self.sign_as(id, name, name, kind)?;
        }
        Ok(())
    }

    #[track_caller]
    pub fn approve(&mut self, terms: Value, signers: &str) -> ProposalId {
        let id = self.file(&terms);
        self.sign(&id, signers).unwrap();
        id
    }

    pub fn verdict(&self, grant_id: &str, request: &Request) -> Verdict {
        let policies = Policies::load(self.state(), Some(&who("ann"))).unwrap();
        verdict(&facts(self.chain(grant_id), policies), request)
    }

    /// The terms that a request is proposed with.
    pub fn action(&self, grant_id: &str, request: &Request) -> Value {
        let asks = self.verdict(grant_id, request).asks;
        json!({ "intent": "action", "grant_id": grant_id, "principal_ref": "@ann", "asks": asks, "request": request.record() })
    }

    /// Files a request for these acts, under the usual grant.
    pub fn ask(&mut self, acts: &Value) -> ProposalId {
        self.file(&self.action(GRANT, &request_of(acts)))
    }

    /// Adds an entry which says that a request was allowed and begun, with `changes`.
    pub fn begin(&mut self, request: &Request, changes: Value) -> Result<()> {
        let policies = Policies::load(self.state(), None)?;
        let decided = json!({
            "type": "koder.admin.action", "grant_id": GRANT, "action": request.acts[0].action, "class": "local", "blast_radius": "low",
            "decision": "allow", "reason": "allowed", "trace_id": "t", "request": request.record(),
            "intent_id": IntentId::at(self.head.seq + 1), "spent": budget::spend_of(&request.acts, request.cost_usd, &policies),
        });
        self.append(with(&decided, changes))
    }

    /// Whether terms could take effect now, with both admins enrolled.
    pub fn admits(&self, terms: &Value) -> Result<()> {
        crate::decide::admit::admit(self.state(), &read(terms), 2, self.now)
    }
}
