-- From format 1 to 2, last step: the rows move over. Go then fills in the derived columns.

UPDATE identity SET token = (SELECT token FROM old_identity);
INSERT INTO owner SELECT * FROM old_owner;
INSERT INTO code SELECT * FROM old_code;

INSERT INTO sweep (id, uid, name, method, objectives, path, spec, created_at, owner_id)
SELECT id, (SELECT token FROM identity) || '/' || id, name, method,
    json_array(json_object('metric', coalesce(metric, ''), 'goal', iif(metric IS NULL AND goal = 'minimize', '', goal))),
    path, spec, created_at, (SELECT id FROM owner WHERE id = owner_id)
FROM old_sweep;

INSERT INTO problem (id, sweep_id, task, data, fingerprint, command, version, spec, revision, objectives)
SELECT id, sweep_id, task, data, fingerprint, command, version, spec, revision, '[]' FROM old_problem;

INSERT INTO config (id, problem_id, params, seeds) SELECT id, problem_id, params, seeds FROM old_config;

-- Format 1 did not keep the exit code of a run that diverged, so such a run stays diverged under any objective.
INSERT INTO run (id, uid, config_id, seed, owner_id, started_at, ended_at, seconds, outcome, outcome_error, pruned_by, status)
SELECT r.id, (SELECT token FROM identity) || '/' || r.id, r.config_id, r.seed, iif(r.status = 'running', o.id, NULL), r.started_at,
    strftime('%Y-%m-%dT%H:%M:%fZ', r.started_at, r.seconds || ' seconds'), r.seconds,
    CASE r.status
        WHEN 'completed' THEN 'finished' WHEN 'diverged' THEN 'blew up' WHEN 'pruned' THEN 'stopped'
        WHEN 'failed' THEN iif(r.error LIKE 'never reported %', 'finished', 'errored') END,
    iif(r.error LIKE 'never reported %', NULL, r.error),
    r.pruned_by || ', by ' || iif(s.goal = 'maximize', 'highest', 'lowest') || ' final ' || coalesce(s.metric, p.metric, 'val_loss'),
    iif(r.status = 'running' AND o.id IS NULL, 'pending', r.status)
FROM old_run r
JOIN old_config c ON c.id = r.config_id
JOIN old_problem p ON p.id = c.problem_id
JOIN old_sweep s ON s.id = p.sweep_id
LEFT JOIN owner o ON o.id = r.owner_id;

INSERT INTO origin SELECT run_id, command, host, git_commit, git_dirty, code, kept_for, logged FROM old_origin;

INSERT INTO origin (run_id, logged)
SELECT r.id, c.params FROM run r JOIN config c ON c.id = r.config_id JOIN problem p ON p.id = c.problem_id
WHERE p.sweep_id IN (SELECT id FROM sweep WHERE method = 'track')
ON CONFLICT DO UPDATE SET logged = excluded.logged;

INSERT INTO tag SELECT run_id, key, value FROM old_origin, json_each(tags);

INSERT INTO step (run_id, step, loss, val_loss, val_accuracy, val_rmse, x, y) SELECT * FROM old_history;

-- Format 1 marked a usual metric's NaN by a row in point, which stayed when a later report replaced it.
UPDATE step SET
    loss = coalesce(loss, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'loss', step.step))),
    val_loss = coalesce(val_loss, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'val_loss', step.step))),
    val_accuracy = coalesce(val_accuracy, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'val_accuracy', step.step))),
    val_rmse = coalesce(val_rmse, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'val_rmse', step.step))),
    x = coalesce(x, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'x', step.step))),
    y = coalesce(y, (SELECT 'NaN' FROM old_point p WHERE (p.run_id, p.name, p.step) = (step.run_id, 'y', step.step)))
WHERE (run_id, step) IN (SELECT run_id, step FROM old_point WHERE value IS NULL);

INSERT INTO point (run_id, name, step, value)
SELECT run_id, name, step, coalesce(value, 'NaN') FROM old_point
WHERE name NOT IN ('loss', 'val_loss', 'val_accuracy', 'val_rmse', 'x', 'y');

INSERT INTO series (run_id, name, position)
SELECT run_id, name, coalesce(instr(r.final, json_quote(name) || ':'), 0) FROM (
    SELECT DISTINCT run_id, name FROM point
    UNION ALL SELECT DISTINCT run_id, 'loss' FROM step WHERE loss IS NOT NULL
    UNION ALL SELECT DISTINCT run_id, 'val_loss' FROM step WHERE val_loss IS NOT NULL
    UNION ALL SELECT DISTINCT run_id, 'val_accuracy' FROM step WHERE val_accuracy IS NOT NULL
    UNION ALL SELECT DISTINCT run_id, 'val_rmse' FROM step WHERE val_rmse IS NOT NULL
    UNION ALL SELECT DISTINCT run_id, 'x' FROM step WHERE x IS NOT NULL
    UNION ALL SELECT DISTINCT run_id, 'y' FROM step WHERE y IS NOT NULL
) JOIN old_run r ON r.id = run_id;

DELETE FROM sqlite_sequence WHERE name IN ('owner', 'problem', 'config', 'run');
UPDATE sqlite_sequence SET name = substr(name, length('old_') + 1) WHERE name IN ('old_owner', 'old_problem', 'old_config', 'old_run');

DROP TABLE old_point;
DROP TABLE old_history;
DROP TABLE old_origin;
DROP TABLE old_run;
DROP TABLE old_config;
DROP TABLE old_problem;
DROP TABLE old_sweep;
DROP TABLE old_code;
DROP TABLE old_owner;
DROP TABLE old_identity;
