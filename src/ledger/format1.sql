-- The log is the truth. Every other table can be rebuilt from it, except `texts` and `timers`.
CREATE TABLE log (seq INTEGER PRIMARY KEY, line TEXT NOT NULL);
CREATE TRIGGER log_no_update BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_no_delete BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_no_replace BEFORE INSERT ON log WHEN new.seq <= (SELECT max(seq) FROM log)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- One row: which ledger this is, and where its log ends.
CREATE TABLE head (ledger_id TEXT, vault_id TEXT, seq INTEGER, hash TEXT, at TEXT);

-- Finds entries. A tag is 64 bits of the SHA-256 of what is searched for.
CREATE TABLE log_tags (tag INTEGER, seq INTEGER, PRIMARY KEY (tag, seq)) WITHOUT ROWID;

-- Free text, by the digest that the log holds. A command's is kept only while its `holder`, a proposal, waits.
CREATE TABLE texts (sha256 TEXT, holder TEXT, text TEXT NOT NULL, PRIMARY KEY (holder, sha256)) WITHOUT ROWID;

CREATE TABLE principals (
  principal_ref TEXT PRIMARY KEY, public_key TEXT, role TEXT, scope TEXT, workspace_id TEXT, label_sha256 TEXT,
  created TEXT, revoked_at TEXT, revoked_by TEXT
);

CREATE TABLE tokens (
  token_id TEXT PRIMARY KEY, principal_ref TEXT, mint TEXT, created TEXT, expires_at TEXT,
  revoked_at TEXT, revoked_by TEXT
);

CREATE TABLE agents (
  agent_id TEXT PRIMARY KEY, kind TEXT, owner TEXT, scope_ceiling TEXT, workspace_id TEXT, label_sha256 TEXT,
  suspended BOOLEAN, created TEXT, updated TEXT, revoked_at TEXT, revoked_by TEXT
);

CREATE TABLE consents (
  consent_id TEXT PRIMARY KEY, principal_ref TEXT, delegate_agent_id TEXT, scope TEXT, workspace_id TEXT,
  allowed_flow_ids JSON, allowed_task_kinds JSON, allowed_task_ids JSON, approvers JSON, expires_at TEXT,
  proposal_id TEXT, created TEXT, revoked_at TEXT, revoked_by TEXT
);

CREATE TABLE grants (
  grant_id TEXT PRIMARY KEY, principal_ref TEXT, terms JSON, elevated BOOLEAN, proposal_id TEXT, token_id TEXT,
  issued_at TEXT, expires_at TEXT, action_count INTEGER, external_count INTEGER, cost_usd TEXT,
  revoked_at TEXT, revoked_by TEXT
);
CREATE INDEX grants_live ON grants (elevated, expires_at) WHERE revoked_at IS NULL;

CREATE TABLE credentials (secret_sha256 TEXT PRIMARY KEY, grant_id TEXT, token_id TEXT, lease JSON) WITHOUT ROWID;

CREATE TABLE proposals (
  proposal_id TEXT PRIMARY KEY, terms JSON, subject_id TEXT, filed_by TEXT, via TEXT, filed_seq INTEGER,
  created TEXT, expires_at TEXT, status TEXT, settled_by TEXT, settled_seq INTEGER
);
CREATE INDEX proposals_waiting ON proposals (expires_at) WHERE status = 'waiting_approval';

CREATE TABLE policies (whose TEXT PRIMARY KEY, policy JSON, proposal_id TEXT, signed_by TEXT);
CREATE TABLE requests (request_sha256 TEXT PRIMARY KEY, proposal_id TEXT) WITHOUT ROWID;
CREATE TABLE allowances (proposal_id TEXT PRIMARY KEY, grant_id TEXT, kinds JSON, remaining INTEGER, expires_at TEXT);
CREATE INDEX allowances_by_grant ON allowances (grant_id);
CREATE TABLE intents (
  intent_id TEXT PRIMARY KEY, grant_id TEXT, run_id TEXT, generation INTEGER, outer_run_ids JSON, outward BOOLEAN,
  call_sha256 TEXT, expires_at TEXT, unknown BOOLEAN
) WITHOUT ROWID;
CREATE INDEX intents_by_run ON intents (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX intents_by_call ON intents (call_sha256) WHERE call_sha256 IS NOT NULL;
CREATE INDEX intents_by_expiry ON intents (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE runs (
  run_id TEXT PRIMARY KEY, grant_id TEXT, principal_ref TEXT, terms JSON, state TEXT, reason TEXT, generation INTEGER,
  lease_seconds INTEGER, attempts INTEGER, spent JSON, reached JSON, marked BOOLEAN, evidence_refs JSON,
  exit_status INTEGER, created TEXT, started_at TEXT, updated TEXT
);
CREATE INDEX runs_unfinished ON runs (marked) WHERE state NOT IN ('complete', 'cancelled');
CREATE TABLE timers (run_id TEXT PRIMARY KEY, lease_expires_at TEXT, due_at TEXT) WITHOUT ROWID;

CREATE TABLE idempotency_keys (once_sha256 TEXT PRIMARY KEY, intent_id TEXT) WITHOUT ROWID;
CREATE TABLE halts (cause TEXT PRIMARY KEY, seq INTEGER, since TEXT, stopped_by TEXT, reason_sha256 TEXT) WITHOUT ROWID;

CREATE TRIGGER principals_no_update BEFORE UPDATE OF principal_ref, revoked_at ON principals WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER principals_no_delete BEFORE DELETE ON principals BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER principals_no_replace BEFORE INSERT ON principals WHEN new.principal_ref IN (SELECT principal_ref FROM principals)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

CREATE TRIGGER tokens_no_update BEFORE UPDATE OF token_id, revoked_at ON tokens WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER tokens_no_delete BEFORE DELETE ON tokens BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER tokens_no_replace BEFORE INSERT ON tokens WHEN new.token_id IN (SELECT token_id FROM tokens)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

CREATE TRIGGER agents_no_update BEFORE UPDATE OF agent_id, revoked_at ON agents WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER agents_no_delete BEFORE DELETE ON agents BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER agents_no_replace BEFORE INSERT ON agents WHEN new.agent_id IN (SELECT agent_id FROM agents)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

CREATE TRIGGER consents_no_update BEFORE UPDATE OF consent_id, revoked_at ON consents WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER consents_no_delete BEFORE DELETE ON consents BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER consents_no_replace BEFORE INSERT ON consents WHEN new.consent_id IN (SELECT consent_id FROM consents)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

CREATE TRIGGER grants_no_update BEFORE UPDATE OF grant_id, revoked_at ON grants WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER grants_no_delete BEFORE DELETE ON grants BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER grants_no_replace BEFORE INSERT ON grants WHEN new.grant_id IN (SELECT grant_id FROM grants)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
