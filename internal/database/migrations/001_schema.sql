-- The public names are sweeps, runs, configs, history and metrics. They must work in SQLite 3.40.

-- Names the folder of this database's run files, so that a new database never inherits an old one's checkpoints.
CREATE TABLE identity (token TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(4))));

-- A process that runs something. It lives for as long as it holds a lock on the file that its token names.
CREATE TABLE owner (id INTEGER PRIMARY KEY AUTOINCREMENT, token TEXT NOT NULL);

CREATE TABLE sweep (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    method     TEXT NOT NULL, -- a search method, or 'track' for runs that were started by hand
    metric     TEXT,          -- NULL for the default
    goal       TEXT NOT NULL,
    path       TEXT,          -- of the sweep file; relative if it lies under the database's folder
    spec       TEXT,
    created_at TEXT NOT NULL,
    owner_id   INTEGER
);

-- One task on one set of data, or one version of a program.
CREATE TABLE problem (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id    INTEGER NOT NULL REFERENCES sweep,
    task        TEXT NOT NULL,
    data        TEXT,
    fingerprint TEXT NOT NULL,
    command     TEXT,                      -- JSON
    version     INTEGER,                   -- of a program
    metric      TEXT,                      -- that config.score holds; NULL until a run settles the default
    spec        TEXT,                      -- the latest sweep file that described it
    revision    INTEGER NOT NULL DEFAULT 0 -- rises whenever its rankings may have changed
);

-- The columns from seeds on sum up the config's runs. They are NULL until the first of those ends.
CREATE TABLE config (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    problem_id INTEGER NOT NULL REFERENCES problem,
    params     TEXT NOT NULL,
    seeds      TEXT,
    runs       INTEGER,
    diverged   INTEGER,
    pruned     INTEGER,
    loss       REAL, -- these three are means, and NULL unless every run completed
    val_loss   REAL,
    score      REAL
);
CREATE INDEX config_of_problem ON config (problem_id);
CREATE INDEX config_by_score ON config (problem_id, seeds, score, runs, diverged, pruned) WHERE seeds IS NOT NULL;

CREATE TABLE run (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    config_id     INTEGER NOT NULL REFERENCES config,
    seed          INTEGER NOT NULL,
    status        TEXT NOT NULL DEFAULT 'pending',
    owner_id      INTEGER, -- while it is running
    started_at    TEXT,
    seconds       REAL,
    steps         INTEGER,
    loss          REAL,
    val_loss      REAL,
    best_val_loss REAL,
    best_step     INTEGER,
    final         TEXT,
    error         TEXT,
    pruned_by     TEXT
);
CREATE UNIQUE INDEX run_of_config ON run (config_id, seed);
CREATE INDEX run_of_owner ON run (owner_id) WHERE owner_id IS NOT NULL;

-- What is known of a program's run beyond its config.
CREATE TABLE origin (
    run_id     INTEGER PRIMARY KEY REFERENCES run,
    command    TEXT,
    host       TEXT,
    git_commit TEXT,
    git_dirty  INTEGER,
    code       TEXT REFERENCES code,
    kept_for   TEXT, -- other code, under which the user said that this run still counts
    logged     TEXT, -- JSON: parameters that the program reported
    tags       TEXT  -- JSON
);

CREATE TABLE code (hash TEXT PRIMARY KEY, files TEXT NOT NULL);

-- The usual metrics share a row. The others, and every NaN (which SQLite stores as NULL), are in point.
CREATE TABLE history (
    run_id       INTEGER NOT NULL,
    step         INTEGER NOT NULL,
    loss         REAL,
    val_loss     REAL,
    val_accuracy REAL,
    val_rmse     REAL,
    x            REAL,
    y            REAL,
    PRIMARY KEY (run_id, step)
) WITHOUT ROWID;

CREATE TABLE point (
    run_id INTEGER NOT NULL,
    name   TEXT NOT NULL,
    step   INTEGER NOT NULL,
    value  REAL,
    PRIMARY KEY (run_id, name, step)
) WITHOUT ROWID;

CREATE VIEW metrics AS
SELECT run_id, name, step, value FROM point WHERE value IS NOT NULL OR NOT EXISTS ( -- a NaN that a later report replaced
    SELECT 1 FROM history h WHERE h.run_id = point.run_id AND h.step = point.step AND CASE name
        WHEN 'loss' THEN loss WHEN 'val_loss' THEN val_loss WHEN 'val_accuracy' THEN val_accuracy
        WHEN 'val_rmse' THEN val_rmse WHEN 'x' THEN x WHEN 'y' THEN y END IS NOT NULL
)
UNION ALL SELECT run_id, 'loss', step, loss FROM history WHERE loss IS NOT NULL
UNION ALL SELECT run_id, 'val_loss', step, val_loss FROM history WHERE val_loss IS NOT NULL
UNION ALL SELECT run_id, 'val_accuracy', step, val_accuracy FROM history WHERE val_accuracy IS NOT NULL
UNION ALL SELECT run_id, 'val_rmse', step, val_rmse FROM history WHERE val_rmse IS NOT NULL
UNION ALL SELECT run_id, 'x', step, x FROM history WHERE x IS NOT NULL
UNION ALL SELECT run_id, 'y', step, y FROM history WHERE y IS NOT NULL;

-- 9e999 is +Inf. It stands for a loss that cannot be ranked, since NULL would sort first.
CREATE VIEW runs AS
SELECT r.id, s.name AS sweep, p.task, p.data, p.version, r.config_id,
    c.params ->> 'optimizer' AS optimizer, c.params ->> 'lr' AS lr,
    c.params ->> 'batch_size' AS batch_size, c.params ->> 'epochs' AS epochs,
    iif(o.logged IS NULL, c.params, json_patch(o.logged, c.params)) AS params,
    r.seed,
    iif(r.status = 'running' AND r.owner_id NOT IN (SELECT id FROM owner), iif(s.method = 'track', 'failed', 'pending'), r.status) AS status,
    coalesce(r.steps, (SELECT count(*) FROM history WHERE run_id = r.id)) AS steps,
    iif(r.status = 'completed' AND (r.loss IS NOT NULL OR p.metric IS NOT 'loss'), r.loss, 9e999) AS loss,
    iif(r.status = 'completed' AND (r.val_loss IS NOT NULL OR p.metric IS NOT 'val_loss'), r.val_loss, 9e999) AS val_loss,
    iif(r.status = 'completed' AND (r.val_loss IS NOT NULL OR p.metric IS NOT 'val_loss'), r.best_val_loss, 9e999) AS best_val_loss,
    r.best_step, r.final, r.seconds, r.started_at, r.error,
    o.command, o.host, o.git_commit, o.git_dirty, o.code, o.tags
FROM run r
JOIN config c ON c.id = r.config_id
JOIN problem p ON p.id = c.problem_id
JOIN sweep s ON s.id = p.sweep_id
LEFT JOIN origin o ON o.run_id = r.id;

CREATE VIEW configs AS
SELECT c.id, s.name AS sweep, p.task, p.data, p.version,
    c.params ->> 'optimizer' AS optimizer, c.params ->> 'lr' AS lr,
    c.params ->> 'batch_size' AS batch_size, c.params ->> 'epochs' AS epochs, c.params,
    coalesce(c.runs, (SELECT count(*) FROM run WHERE config_id = c.id)) AS runs,
    coalesce(c.diverged, 0) AS diverged,
    coalesce(c.loss, iif(c.score IS NULL, 9e999, NULL)) AS loss,
    coalesce(c.val_loss, iif(c.score IS NULL, 9e999, NULL)) AS val_loss
FROM config c
JOIN problem p ON p.id = c.problem_id
JOIN sweep s ON s.id = p.sweep_id;

CREATE VIEW sweeps AS
SELECT s.name, s.method,
    coalesce(s.metric, (SELECT max(metric) FROM problem WHERE sweep_id = s.id), 'val_loss') AS metric, s.goal,
    CASE WHEN s.owner_id IN (SELECT id FROM owner) THEN 'running' ELSE (
        SELECT CASE max(CASE
            WHEN r.owner_id IN (SELECT id FROM owner) THEN 3
            WHEN r.status IN ('pending', 'running') THEN iif(s.method = 'track', 1, 2)
            ELSE r.status = 'failed' END)
        WHEN 3 THEN 'running' WHEN 2 THEN 'pending' WHEN 1 THEN 'failed' WHEN 0 THEN 'completed' ELSE 'pending' END
        FROM problem p JOIN config c ON c.problem_id = p.id JOIN run r ON r.config_id = c.id
        WHERE p.sweep_id = s.id
    ) END AS status,
    s.spec, s.path, s.created_at
FROM sweep s;
