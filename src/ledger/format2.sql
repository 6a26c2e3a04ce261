-- Whether only an admin can lift the agent's suspension.
ALTER TABLE agents ADD COLUMN suspended_by_admin BOOLEAN;

-- How many entries each revoked or expired grant's bearers have caused. Like `timers`, no replay gives this.
CREATE TABLE dead_bearer_entries (grant_id TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

CREATE INDEX intents_under_way ON intents (run_id) WHERE run_id IS NOT NULL AND unknown = 0 AND call_sha256 IS NULL;

-- A judged command is kept in `texts` under the holder `command`. Its age counts from the last time that it was judged.
ALTER TABLE texts ADD COLUMN last_judged TEXT;
CREATE INDEX texts_by_age ON texts (last_judged) WHERE last_judged IS NOT NULL;
