-- Format 2. The public names are sweeps, runs, configs, history, metrics and files. They must work in SQLite 3.40.
--
-- Columns that are marked as derived follow from the points and the objectives. Go fills them in, and works
-- them out again when either changes.
--
-- Foreign keys are checked at the commit. Otherwise SQLite would keep a copy of each page that a statement changes.

-- No id is ever used again within a file.
-- A uid names a sweep or run in any file: it is a random token of the process that made it, a slash, and its first id.

-- Names the folder of the files that belong to no one run.
CREATE TABLE identity (token TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(4))));

-- A process that runs something. It lives for as long as it holds a lock on the file that its token names.
CREATE TABLE owner (id INTEGER PRIMARY KEY AUTOINCREMENT, token TEXT NOT NULL);

-- A program's source files, as JSON from each name to its hash.
CREATE TABLE code (hash TEXT PRIMARY KEY, files TEXT NOT NULL);

CREATE TABLE sweep (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uid        TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL UNIQUE,
    method     TEXT NOT NULL, -- a search method, or 'track' for runs that were started by hand
    objectives TEXT NOT NULL CHECK (json_array_length(objectives) > 0), -- as they were asked for
    path       TEXT,          -- of the sweep file; relative if it lies under the database's folder
    folder_id  TEXT,          -- tells that file's folder from others after it has been moved
    spec       TEXT,
    created_at TEXT NOT NULL,
    owner_id   INTEGER REFERENCES owner DEFERRABLE INITIALLY DEFERRED
);

-- One task on one set of data, or one version of a program.
CREATE TABLE problem (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id    INTEGER NOT NULL REFERENCES sweep DEFERRABLE INITIALLY DEFERRED,
    task        TEXT NOT NULL,
    data        TEXT,
    fingerprint TEXT NOT NULL,
    command     TEXT, -- JSON
    version     INTEGER CHECK ((version IS NULL) = (command IS NULL)),
    spec        TEXT, -- the latest sweep file that described it
    reading     TEXT, -- the pattern and metric with which its runs' output was read; NULL if as spec says
    baseline    TEXT, -- JSON: what always guessing scores on a built-in task's data
    imprints    TEXT, -- JSON: what each update rule from outside does to a fixed problem, by which an edit shows
    planned_at  INTEGER NOT NULL DEFAULT 0, -- when its sweep was last started with it, in Unix microseconds, if known
    -- Derived:
    revision    INTEGER NOT NULL DEFAULT 0, -- rises whenever its rankings may have changed
    reported    TEXT NOT NULL DEFAULT '[]', -- the names of the series of the runs that have ended
    objectives  TEXT NOT NULL,              -- resolved by those names
    metric      TEXT GENERATED ALWAYS AS (objectives ->> '$[0].metric') STORED
);

CREATE TABLE config (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    problem_id INTEGER NOT NULL REFERENCES problem DEFERRABLE INITIALLY DEFERRED,
    params     TEXT NOT NULL,
    signature  TEXT, -- what tracked runs must share, apart from their seed, to be runs of this config
    -- Derived from the runs of the search, and NULL until the first of those ends:
    seeds      TEXT,
    runs       INTEGER,
    diverged   INTEGER,
    pruned     INTEGER,
    loss       REAL, -- these four are means, and NULL unless every run completed and has the value
    val_loss   REAL,
    score      REAL,
    best_score REAL
);

CREATE TABLE run (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    uid           TEXT NOT NULL, -- also its folder
    config_id     INTEGER NOT NULL REFERENCES config DEFERRABLE INITIALLY DEFERRED,
    seed          INTEGER NOT NULL,
    purpose       TEXT NOT NULL DEFAULT 'search' CHECK (purpose = 'search' OR purpose = 'confirm' OR purpose = 'surplus'),
    owner_id      INTEGER REFERENCES owner DEFERRABLE INITIALLY DEFERRED, -- while it is running
    started_at    TEXT,
    ended_at      TEXT,
    seconds       REAL,
    outcome       TEXT CHECK (outcome = 'finished' OR outcome = 'errored' OR outcome = 'stopped' OR outcome = 'blew up'),
    outcome_error TEXT,
    pruned_by     TEXT,
    -- Derived:
    status        TEXT NOT NULL DEFAULT 'pending' CHECK (CASE
        WHEN owner_id IS NOT NULL THEN status = 'running' AND outcome IS NULL
        WHEN outcome IS NULL THEN status = 'pending'
        ELSE status = 'completed' OR status = 'diverged' OR status = 'pruned' OR status = 'failed' END),
    score         REAL,
    best_score    REAL, -- what the score would be with at = "best"
    steps         INTEGER,
    loss          REAL,
    val_loss      REAL,
    best_val_loss REAL,
    best_step     INTEGER,
    final         TEXT,
    error         TEXT,
    doubt         TEXT
);

-- What is known of a program's run beyond its config.
CREATE TABLE origin (
    run_id     INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    command    TEXT,
    host       TEXT,
    git_commit TEXT,
    git_dirty  INTEGER,
    code       TEXT REFERENCES code DEFERRABLE INITIALLY DEFERRED,
    kept_for   TEXT, -- other code, under which the user said that this run still counts
    logged     TEXT  -- JSON: parameters that the program reported, and all those of a tracked run
);

CREATE TABLE tag (
    run_id INTEGER NOT NULL REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- What a run's folder held when it ended.
CREATE TABLE file (
    run_id INTEGER NOT NULL REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    path   TEXT NOT NULL,
    bytes  INTEGER NOT NULL CHECK (bytes >= 0),
    PRIMARY KEY (run_id, path)
) WITHOUT ROWID;

-- One metric of one run. All its points come from its one source.
CREATE TABLE series (
    run_id    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    name      TEXT NOT NULL,
    position  INTEGER NOT NULL, -- in the order in which they were first reported
    source    TEXT,
    line      TEXT, -- behind the last point
    doubt     TEXT,
    unit      TEXT, -- of printed values
    folds     TEXT, -- JSON: the first step of each
    -- Derived:
    points    INTEGER,
    last_step INTEGER,
    last      REAL,
    min_step  INTEGER,
    min       REAL,
    max_step  INTEGER,
    max       REAL,
    sample    TEXT, -- JSON: evenly spread steps, where finding them would mean reading a long run
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- The usual metrics share a row for each step. The others are in point. SQLite would store NaN as NULL,
-- so in both it is the text 'NaN'. Times are Unix seconds.
-- A foreign key would cost a tenth of each row here. The writer looks the run up once, and a trigger deletes its rows.
-- The values are REAL, but declaring that would cost another tenth: SQLite would test each for being a whole number.
CREATE TABLE step (
    run_id INTEGER NOT NULL,
    step   INTEGER NOT NULL,
    loss, val_loss, val_accuracy, val_rmse, x, y,
    loss_time, val_loss_time, val_accuracy_time, val_rmse_time, x_time, y_time,
    PRIMARY KEY (run_id, step)
) WITHOUT ROWID;

CREATE TRIGGER delete_steps AFTER DELETE ON run BEGIN DELETE FROM step WHERE run_id = old.id; END;

CREATE TABLE point (
    run_id INTEGER NOT NULL REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    name   TEXT NOT NULL,
    step   INTEGER NOT NULL,
    value  REAL NOT NULL,
    time   REAL,
    PRIMARY KEY (run_id, name, step)
) WITHOUT ROWID;

-- Derived, for long series only: the extremes and means of a chunk of rows, at several levels of detail.
CREATE TABLE digest (
    run_id     INTEGER NOT NULL REFERENCES run ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    name       TEXT NOT NULL,
    detail     INTEGER NOT NULL, -- the most digests that the row holds
    last_step  INTEGER NOT NULL,
    first_step INTEGER NOT NULL,
    digests    BLOB,
    PRIMARY KEY (run_id, name, detail, last_step)
) WITHOUT ROWID;

CREATE INDEX config_of_problem ON config (problem_id);
CREATE INDEX config_by_signature ON config (signature) WHERE signature IS NOT NULL;
CREATE UNIQUE INDEX run_of_config ON run (config_id, seed);
CREATE INDEX run_of_owner ON run (owner_id) WHERE owner_id IS NOT NULL;
CREATE INDEX run_in_doubt ON run (config_id) WHERE doubt IS NOT NULL;
CREATE INDEX series_with_unit ON series (name) WHERE unit IS NOT NULL;
CREATE INDEX origin_of_code ON origin (code) WHERE code IS NOT NULL;

CREATE VIEW history AS
SELECT run_id, step, nullif(loss, 'NaN') AS loss, nullif(val_loss, 'NaN') AS val_loss,
    nullif(val_accuracy, 'NaN') AS val_accuracy, nullif(val_rmse, 'NaN') AS val_rmse,
    nullif(x, 'NaN') AS x, nullif(y, 'NaN') AS y
FROM step;

CREATE VIEW metrics AS
SELECT run_id, name, step, nullif(value, 'NaN') AS value, time FROM point
UNION ALL SELECT run_id, 'loss', step, nullif(loss, 'NaN'), loss_time FROM step WHERE loss IS NOT NULL
UNION ALL SELECT run_id, 'val_loss', step, nullif(val_loss, 'NaN'), val_loss_time FROM step WHERE val_loss IS NOT NULL
UNION ALL SELECT run_id, 'val_accuracy', step, nullif(val_accuracy, 'NaN'), val_accuracy_time FROM step WHERE val_accuracy IS NOT NULL
UNION ALL SELECT run_id, 'val_rmse', step, nullif(val_rmse, 'NaN'), val_rmse_time FROM step WHERE val_rmse IS NOT NULL
UNION ALL SELECT run_id, 'x', step, nullif(x, 'NaN'), x_time FROM step WHERE x IS NOT NULL
UNION ALL SELECT run_id, 'y', step, nullif(y, 'NaN'), y_time FROM step WHERE y IS NOT NULL;

CREATE VIEW files AS SELECT run_id, path, bytes FROM file;

-- 9e999 is +Inf. It stands for a loss that cannot be ranked, since NULL would sort first.
-- A reader hides the owners whose processes have died, so that their runs do not show as running.
CREATE VIEW runs AS
SELECT r.id, s.name AS sweep, p.task, p.data, p.version, r.config_id,
    c.params ->> 'optimizer' AS optimizer, c.params ->> 'lr' AS lr,
    c.params ->> 'batch_size' AS batch_size, c.params ->> 'epochs' AS epochs,
    iif(o.logged IS NULL, c.params, json_patch(o.logged, c.params)) AS params,
    r.seed,
    iif(r.status = 'running' AND r.owner_id NOT IN (SELECT id FROM owner), iif(s.method = 'track', 'failed', 'pending'), r.status) AS status,
    coalesce(r.steps, (SELECT max(points) FROM series WHERE run_id = r.id), 0) AS steps,
    iif(r.status = 'completed' AND (r.loss IS NOT NULL OR p.metric IS NOT 'loss'), r.loss, 9e999) AS loss,
    iif(r.status = 'completed' AND (r.val_loss IS NOT NULL OR p.metric IS NOT 'val_loss'), r.val_loss, 9e999) AS val_loss,
    iif(r.status = 'completed' AND (r.val_loss IS NOT NULL OR p.metric IS NOT 'val_loss'), r.best_val_loss, 9e999) AS best_val_loss,
    r.best_step, r.final, r.seconds, r.started_at, r.error,
    o.command, o.host, o.git_commit, o.git_dirty, o.code,
    (SELECT nullif(json_group_object(name, value), '{}') FROM tag WHERE run_id = r.id) AS tags,
    r.ended_at, r.purpose
FROM run r
JOIN config c ON c.id = r.config_id
JOIN problem p ON p.id = c.problem_id
JOIN sweep s ON s.id = p.sweep_id
LEFT JOIN origin o ON o.run_id = r.id;

CREATE VIEW configs AS
SELECT c.id, s.name AS sweep, p.task, p.data, p.version,
    c.params ->> 'optimizer' AS optimizer, c.params ->> 'lr' AS lr,
    c.params ->> 'batch_size' AS batch_size, c.params ->> 'epochs' AS epochs, c.params,
    coalesce(c.runs, (SELECT count(*) FROM run WHERE config_id = c.id AND purpose = 'search')) AS runs,
    coalesce(c.diverged, 0) AS diverged,
    coalesce(c.loss, iif(c.score IS NULL, 9e999, NULL)) AS loss,
    coalesce(c.val_loss, iif(c.score IS NULL, 9e999, NULL)) AS val_loss
FROM config c
JOIN problem p ON p.id = c.problem_id
JOIN sweep s ON s.id = p.sweep_id;

-- Each sweep with its runs counted by status, and its own status, which follows from the counts.
CREATE VIEW sweep_progress AS
SELECT *, CASE
    WHEN claimed OR running > 0 THEN 'running'
    WHEN pending > 0 OR runs = 0 THEN 'pending'
    WHEN failed > 0 THEN 'failed'
    ELSE 'completed' END AS status
FROM (
    SELECT id, name, method, spec, path, created_at, claimed, runs, completed, diverged, pruned, running,
        failed + iif(method = 'track', unended - running, 0) AS failed,
        iif(method = 'track', 0, unended - running) AS pending,
        coalesce((SELECT objectives FROM problem WHERE sweep_id = counted.id ORDER BY planned_at DESC, id DESC), objectives) AS objectives
    FROM (
        SELECT s.*, coalesce(s.owner_id IN (SELECT id FROM owner), 0) AS claimed, count(r.id) AS runs,
            count(*) FILTER (WHERE r.status = 'completed') AS completed,
            count(*) FILTER (WHERE r.status = 'diverged') AS diverged,
            count(*) FILTER (WHERE r.status = 'pruned') AS pruned,
            count(*) FILTER (WHERE r.status = 'failed') AS failed,
            count(r.id) - count(r.outcome) AS unended,
            count(*) FILTER (WHERE r.owner_id IN (SELECT id FROM owner)) AS running
        FROM sweep s
        LEFT JOIN problem p ON p.sweep_id = s.id
        LEFT JOIN config c ON c.problem_id = p.id
        LEFT JOIN run r ON r.config_id = c.id
        GROUP BY s.name
    ) AS counted
);

CREATE VIEW sweeps AS
SELECT name, method, objectives ->> '$[0].metric' AS metric, objectives ->> '$[0].goal' AS goal, status, spec, path, created_at
FROM sweep_progress
ORDER BY id;

-- The terms of a problem's latest race. Its result is not stored: it follows from these, the ranking and the runs.
CREATE TABLE race (
    problem_id INTEGER PRIMARY KEY REFERENCES problem ON DELETE CASCADE,
    runs       INTEGER NOT NULL, -- the most that it may make
    first_seed INTEGER NOT NULL
);
