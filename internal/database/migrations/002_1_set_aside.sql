-- From format 1 to 2, first step: the old tables make way for the new schema.

DROP VIEW metrics;
DROP VIEW runs;
DROP VIEW configs;
DROP VIEW sweeps;
DROP INDEX config_of_problem;
DROP INDEX config_by_score;
DROP INDEX run_of_config;
DROP INDEX run_of_owner;
ALTER TABLE sweep RENAME TO old_sweep;
ALTER TABLE problem RENAME TO old_problem;
ALTER TABLE config RENAME TO old_config;
ALTER TABLE run RENAME TO old_run;
ALTER TABLE origin RENAME TO old_origin;
ALTER TABLE point RENAME TO old_point;
ALTER TABLE history RENAME TO old_history;
ALTER TABLE identity RENAME TO old_identity;
ALTER TABLE owner RENAME TO old_owner;
ALTER TABLE code RENAME TO old_code;
