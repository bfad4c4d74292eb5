-- The turns of attempts with tools, each stored once, as it ends. A turn names the one before it, so two
-- databases that both played a cell join by union, and an attempt's `extra` names its last turn.
CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    cell TEXT NOT NULL,
    previous TEXT,
    number INTEGER NOT NULL,    -- from 1
    ended REAL NOT NULL,
    call_seconds REAL NOT NULL,
    cost_usd REAL,
    recap TEXT,                 -- what the model was shown in place of all earlier turns, from this turn on
    reply TEXT NOT NULL,        -- JSON
    tool_seconds REAL NOT NULL,
    results TEXT                -- JSON: what the model was told. NULL until the tools have run
);
CREATE INDEX turns_by_cell ON turns (cell);
