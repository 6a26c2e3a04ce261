-- Whether only an admin can lift the agent's suspension.
ALTER TABLE agents ADD COLUMN suspended_by_admin BOOLEAN;

-- How many entries each revoked or expired grant's bearers have caused. Like `timers`, no replay gives this.
CREATE TABLE dead_bearer_entries (grant_id TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

CREATE INDEX intents_under_way ON intents (run_id) WHERE run_id IS NOT NULL AND unknown = 0 AND call_sha256 IS NULL;

-- A judged command is kept in `texts` under the holder `command`. Its age counts from the last time that it was judged.
ALTER TABLE texts ADD COLUMN last_judged TEXT;
CREATE INDEX texts_by_age ON texts (last_judged) WHERE last_judged IS NOT NULL;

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

-- These find an agent's entries, and the policy that was in force at an entry.
CREATE INDEX grants_by_consent ON grants (json_extract(terms, '$.consent_id'));
CREATE INDEX policy_changes ON proposals (subject_id, settled_seq)
WHERE status = 'approved' AND json_extract(terms, '$.intent') = 'policy_change';

-- What a box may have beyond the default, in a grant that a token mints.
ALTER TABLE consents ADD COLUMN confinement JSON;

-- Who signed toward a quorum.
ALTER TABLE proposals ADD COLUMN signers JSON;
ALTER TABLE grants ADD COLUMN signers JSON;
