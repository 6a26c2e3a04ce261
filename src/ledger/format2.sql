-- Whether only an admin can lift the agent's suspension.
ALTER TABLE agents ADD COLUMN suspended_by_admin BOOLEAN;

-- How many entries each revoked or expired grant's bearers have caused. Like `timers`, no replay gives this.
CREATE TABLE dead_bearer_entries (grant_id TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

CREATE INDEX intents_under_way ON intents (run_id) WHERE run_id IS NOT NULL AND unknown = 0 AND call_sha256 IS NULL;

-- A judged command is kept in `texts` under the holder `command`. Its age counts from the last time that it was judged.
ALTER TABLE texts ADD COLUMN last_judged TEXT;
CREATE INDEX texts_by_age ON texts (last_judged) WHERE last_judged IS NOT NULL;

-- The OIDC tokens that have been exchanged. Each is good only once.
CREATE TABLE spent_tokens (token_sha256 TEXT PRIMARY KEY, seq INTEGER);

CREATE TABLE rules (
  rule_id TEXT PRIMARY KEY, consent_id TEXT, terms JSON, proposal_id TEXT, signed_by TEXT, created TEXT, expires_at TEXT,
  revoked_at TEXT, revoked_by TEXT
);
CREATE INDEX rules_by_consent ON rules (consent_id);
CREATE TRIGGER rules_no_update BEFORE UPDATE OF rule_id, revoked_at ON rules WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER rules_no_delete BEFORE DELETE ON rules BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER rules_no_replace BEFORE INSERT ON rules WHEN new.rule_id IN (SELECT rule_id FROM rules)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

-- What each member has narrowed without a signature.
CREATE TABLE narrowings (principal_ref TEXT PRIMARY KEY, propose JSON, deny JSON, exclude JSON, seq INTEGER);

-- These find an agent's entries, and the policy that was in force at an entry.
CREATE INDEX grants_by_consent ON grants (json_extract(terms, '$.consent_id'));
CREATE INDEX policy_changes ON proposals (subject_id, settled_seq)
WHERE status = 'approved' AND json_extract(terms, '$.intent') = 'policy_change';

-- What a box may have beyond the default, in a grant that a token mints.
ALTER TABLE consents ADD COLUMN confinement JSON;

-- Who signed toward a quorum, and with which key.
ALTER TABLE proposals ADD COLUMN signatures JSON;
ALTER TABLE grants ADD COLUMN signatures JSON;

-- Each key that signs for a principal, or once did. In format 1 a principal had one, which signed for all their tokens.
CREATE TABLE principal_keys (
  key_id TEXT PRIMARY KEY, principal_ref TEXT, public_key TEXT, origin TEXT, credential_id TEXT, label_sha256 TEXT,
  token_ids JSON, created TEXT, revoked_at TEXT, revoked_by TEXT
);
INSERT INTO principal_keys (key_id, principal_ref, public_key, token_ids, created)
SELECT replace(principal_ref, 'uid_hash:', 'key:'), principal_ref, public_key,
  (SELECT json_group_array(token_id ORDER BY tokens.rowid) FROM tokens WHERE tokens.principal_ref = principals.principal_ref),
  created
FROM principals ORDER BY rowid;
CREATE TRIGGER principal_keys_no_update BEFORE UPDATE OF key_id, revoked_at ON principal_keys WHEN old.revoked_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a revocation is final'); END;
CREATE TRIGGER principal_keys_no_delete BEFORE DELETE ON principal_keys BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;
CREATE TRIGGER principal_keys_no_replace BEFORE INSERT ON principal_keys WHEN new.key_id IN (SELECT key_id FROM principal_keys)
BEGIN SELECT RAISE(ABORT, 'a record is kept'); END;

-- Each time that an agent went to another owner.
ALTER TABLE agents ADD COLUMN handovers JSON;

-- What each principal's agents spent on each day. `daily_spend.rs` fills it from an older log.
CREATE TABLE daily_spend (principal_day TEXT PRIMARY KEY, cost_usd TEXT) WITHOUT ROWID;
