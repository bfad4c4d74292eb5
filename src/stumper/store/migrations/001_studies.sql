-- Keys are content hashes and ids are random, so two databases join by union.
-- Columns marked JSON hold JSON text. Times are seconds since 1970.

-- Each run, with the study file as it then stood.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    started REAL NOT NULL,
    name TEXT NOT NULL,
    study TEXT NOT NULL,
    predictions TEXT NOT NULL,  -- JSON
    layout TEXT NOT NULL,       -- JSON: how the study asks to be reported
    software TEXT NOT NULL,     -- JSON: versions by package
    shard TEXT
);

-- Each model and condition that was ever planned. Cells are keyed by its first name, so it can be renamed.
CREATE TABLE names (
    kind TEXT NOT NULL,
    identity TEXT NOT NULL,
    first_name TEXT NOT NULL,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,   -- JSON
    PRIMARY KEY (kind, identity, first_name)
);

CREATE TABLE items (
    key TEXT PRIMARY KEY,
    id TEXT NOT NULL,
    grp TEXT NOT NULL,
    gold TEXT,
    tags TEXT NOT NULL,         -- JSON
    body TEXT NOT NULL          -- JSON: the whole item
);

CREATE TABLE prompts (key TEXT PRIMARY KEY, body TEXT NOT NULL);

-- Generated problems that were slow to make.
CREATE TABLE problems (key TEXT PRIMARY KEY, body TEXT NOT NULL);

-- The cells of the study as it now stands, run in order of priority.
CREATE TABLE plan (
    cell TEXT NOT NULL,
    stage TEXT NOT NULL,
    role TEXT NOT NULL,
    item TEXT NOT NULL,
    prompt TEXT,
    model TEXT NOT NULL,
    condition TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    parent TEXT,                -- the attempt that this cell was picked or derived from
    round INTEGER NOT NULL,     -- a stage picks each round from the results of those before it
    priority REAL NOT NULL,
    UNIQUE (stage, cell)
);
CREATE INDEX plan_in_order ON plan (stage, round, priority);

-- What each stage was planned from. An unchanged stage is not planned again.
CREATE TABLE stages (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);

-- The ledger. A call is entered at its worst-case cost before it is sent, and settled when it ends.
CREATE TABLE calls (
    id TEXT PRIMARY KEY,
    cell TEXT NOT NULL,
    run TEXT NOT NULL,
    started REAL NOT NULL,
    cost_usd REAL,
    assumed INTEGER NOT NULL,   -- 1 while the cost is the worst case, not a measured one
    error TEXT
);
CREATE INDEX calls_by_cell ON calls (cell);

CREATE TABLE batches (
    token TEXT PRIMARY KEY,
    model_id TEXT NOT NULL,
    started REAL NOT NULL,
    cells TEXT NOT NULL,        -- JSON: the cell of each call
    remote_id TEXT,
    collected INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    current INTEGER NOT NULL,
    cell TEXT NOT NULL,
    stage TEXT NOT NULL,
    role TEXT NOT NULL,
    item TEXT NOT NULL,
    prompt TEXT,
    model TEXT NOT NULL,
    condition TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    parent TEXT,
    run TEXT NOT NULL,
    ended REAL NOT NULL,
    stop TEXT NOT NULL,
    raw_stop TEXT NOT NULL,
    served_by TEXT NOT NULL,
    looping INTEGER NOT NULL,
    seconds REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    reasoning_tokens INTEGER,
    cached_tokens INTEGER,
    cost_usd REAL,              -- of all the cell's calls so far, failed ones included
    error TEXT,
    extra TEXT NOT NULL,        -- JSON
    response TEXT,
    thinking TEXT NOT NULL
);
CREATE UNIQUE INDEX one_current_attempt ON attempts (cell) WHERE current;

-- Keyed by the item too: a corrected gold makes a new item, and a new verdict on the same attempt.
CREATE TABLE verdicts (
    attempt TEXT NOT NULL,
    item TEXT NOT NULL,
    outcome TEXT NOT NULL,
    rule TEXT NOT NULL,
    answer TEXT,
    span_start INTEGER,
    span_end INTEGER,
    review TEXT,
    details TEXT NOT NULL,      -- JSON
    checker TEXT NOT NULL,
    PRIMARY KEY (attempt, item)
);

CREATE TABLE labels (
    id TEXT PRIMARY KEY,
    attempt TEXT,
    item_id TEXT,
    name TEXT NOT NULL,
    value TEXT NOT NULL,        -- JSON
    kind TEXT NOT NULL,         -- person, imported or judge
    author TEXT NOT NULL,
    given REAL NOT NULL
);
CREATE INDEX labels_by_attempt ON labels (attempt);
