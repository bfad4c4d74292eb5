-- Surveys of people. Answers wait here until they are handed in, and are then attempts of the stage `survey:NAME`.

CREATE TABLE packs (
    survey TEXT NOT NULL,
    pack INTEGER NOT NULL,      -- from 1: the number of the group that gets it
    language TEXT NOT NULL,
    place INTEGER NOT NULL,     -- from 1
    item TEXT NOT NULL,
    PRIMARY KEY (survey, pack, language, place)
);

CREATE TABLE participants (
    code TEXT PRIMARY KEY,      -- random: the `model` of their attempts
    survey TEXT NOT NULL,
    link TEXT NOT NULL UNIQUE,  -- a hash of the link's secret, so that a copy of the database opens nothing
    cohort TEXT NOT NULL,
    pack INTEGER NOT NULL,
    language TEXT NOT NULL,
    traits TEXT NOT NULL,       -- JSON: the columns that the groups are balanced on
    consent TEXT,               -- the key of the words that they agreed to. NULL on paper
    began REAL,
    seen REAL,                  -- their last save
    ended REAL,
    minutes REAL,
    ending TEXT                 -- handed in, closed or paper
);

CREATE TABLE consents (key TEXT PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE answers (
    code TEXT NOT NULL,
    place INTEGER NOT NULL,
    text TEXT NOT NULL,
    edited REAL NOT NULL,       -- the later edit stands, in whatever order saves arrive
    seconds REAL,               -- with the question on the screen
    PRIMARY KEY (code, place)
);

-- All that is left of someone who withdrew. It keeps a merge or an import from bringing them back.
CREATE TABLE withdrawals (
    code TEXT PRIMARY KEY,
    survey TEXT NOT NULL,
    link TEXT NOT NULL,
    scrubbed INTEGER NOT NULL   -- 1 once the file has been rebuilt without the deleted rows
);
