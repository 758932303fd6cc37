version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, lll, misspell, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    errorlint:
      errorf: false
    lll:
      tab-width: 4
    # Data flows one way, as docs/architecture.md shows. Each stage lists all that it may import of the project.
    depguard:
      rules:
        support:
          files:
            - ${base-path}/internal/support/**
            - "!${base-path}/internal/support/testkit/**"
            - "!${base-path}/internal/support/bridge/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
          deny:
            - { pkg: github.com/sweep/sweep, desc: helpers know nothing of sweeps }
        test-support:
          files:
            - ${base-path}/internal/support/testkit/**
            - ${base-path}/internal/support/bridge/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/engine
            - github.com/sweep/sweep/internal/sweepfile
          deny:
            - { pkg: github.com/sweep/sweep, desc: these serve packages that come after the engine }
        maths:
          files:
            - ${base-path}/internal/maths/**
            - ${base-path}/examples/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/maths/vec
          deny:
            - { pkg: github.com/sweep/sweep, desc: the maths knows nothing of sweeps }
        parameters:
          files:
            - ${base-path}/param/**
            - ${base-path}/space/**
            - ${base-path}/search/**
            - ${base-path}/optim/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/maths/
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: these know nothing of runs }
        tasks:
          files:
            - ${base-path}/internal/tasks/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/maths/
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/tasks/
            - github.com/sweep/sweep/param
          deny:
            - { pkg: github.com/sweep/sweep, desc: a task knows no optimizer and no sweep }
        decisions:
          files:
            - ${base-path}/internal/record/**
            - ${base-path}/internal/objective/**
            - ${base-path}/internal/race/**
            - ${base-path}/internal/sweepfile/**
            - ${base-path}/internal/scheduler/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: these decide from plain data }
        database:
          files:
            - ${base-path}/internal/database/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/param
          deny:
            - { pkg: github.com/sweep/sweep, desc: the database knows no runner and no analysis }
        engine:
          files:
            - ${base-path}/internal/engine/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/scheduler
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/search
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: the engine knows no runner }
        capture:
          files:
            - ${base-path}/internal/capture/**
            - ${base-path}/internal/importer/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/capture
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: a source knows no runner }
        runners:
          files:
            - ${base-path}/internal/runner/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/capture
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/engine
            - github.com/sweep/sweep/internal/maths/
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/runner/
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/internal/tasks
            - github.com/sweep/sweep/optim
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: runners come before analysis }
        analysis:
          files:
            - ${base-path}/internal/analysis/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/engine
            - github.com/sweep/sweep/internal/maths/
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/runner/train
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/internal/tasks
            - github.com/sweep/sweep/optim
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: analysis returns data }
        present:
          files:
            - ${base-path}/internal/present/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/analysis
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/objective
            - github.com/sweep/sweep/internal/present/
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/internal/tasks
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/space
          deny:
            - { pkg: github.com/sweep/sweep, desc: showing an answer runs nothing }
        api:
          files:
            - ${base-path}/sweep/**
            - ${base-path}/store/**
            - "!$test"
          list-mode: lax
          allow:
            - github.com/sweep/sweep/internal/support/
            - github.com/sweep/sweep/internal/analysis
            - github.com/sweep/sweep/internal/database
            - github.com/sweep/sweep/internal/engine
            - github.com/sweep/sweep/internal/race
            - github.com/sweep/sweep/internal/record
            - github.com/sweep/sweep/internal/runner/train
            - github.com/sweep/sweep/internal/sweepfile
            - github.com/sweep/sweep/optim
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/search
            - github.com/sweep/sweep/space
            - github.com/sweep/sweep/store
          deny:
            - { pkg: github.com/sweep/sweep, desc: the Go API returns data }
        unplaced:
          files:
            - $all
            - "!$test"
            - "!${base-path}/internal/support/**"
            - "!${base-path}/internal/maths/**"
            - "!${base-path}/examples/**"
            - "!${base-path}/param/**"
            - "!${base-path}/space/**"
            - "!${base-path}/search/**"
            - "!${base-path}/optim/**"
            - "!${base-path}/internal/tasks/**"
            - "!${base-path}/internal/record/**"
            - "!${base-path}/internal/objective/**"
            - "!${base-path}/internal/race/**"
            - "!${base-path}/internal/sweepfile/**"
            - "!${base-path}/internal/scheduler/**"
            - "!${base-path}/internal/database/**"
            - "!${base-path}/internal/engine/**"
            - "!${base-path}/internal/capture/**"
            - "!${base-path}/internal/importer/**"
            - "!${base-path}/internal/runner/**"
            - "!${base-path}/internal/analysis/**"
            - "!${base-path}/internal/present/**"
            - "!${base-path}/sweep/**"
            - "!${base-path}/store/**"
            - "!${base-path}/cmd/**"
            - "!${base-path}/bench/**"
          deny:
            - { pkg: github.com/sweep/sweep, desc: give this package a stage in .golangci.yml }
        sql:
          files: [$all, "!${base-path}/internal/database/**"]
          deny:
            - { pkg: database/sql, desc: only the database package opens SQLite }
            - { pkg: github.com/mattn/go-sqlite3, desc: only the database package opens SQLite }

formatters:
  enable: [gofmt]
