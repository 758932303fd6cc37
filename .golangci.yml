version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    errorlint:
      errorf: false
    # Data flows one way: file, space, search, pool, runner, store, analysis, output.
    depguard:
      rules:
        maths:
          files: ["**/optim/*.go", "**/tasks/*.go", "**/param/*.go", "**/internal/maths/vec/*.go", "**/internal/tasks/table/*.go", "**/internal/maths/gp/*.go", "**/internal/support/words/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/internal/support/cores
            - github.com/sweep/sweep/internal/tasks/table
            - github.com/sweep/sweep/internal/maths/vec
            - github.com/sweep/sweep/internal/pick
            - github.com/sweep/sweep/internal/support/words
          deny:
            - { pkg: github.com/sweep/sweep, desc: the maths and the table reader know nothing of sweeps }
        sweep:
          files: ["${base-path}/sweep/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/internal/maths/gp
            - github.com/sweep/sweep/internal/pick
            - github.com/sweep/sweep/internal/support/words
          deny:
            - { pkg: github.com/sweep/sweep, desc: package sweep imports no runner and no recorder }
        store:
          files: ["**/store/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/sweep/sweep/migrations
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/sweep
            - github.com/sweep/sweep/internal/pick
            - github.com/sweep/sweep/internal/support/words
          deny:
            - { pkg: github.com/sweep/sweep, desc: the store knows no runner and no analysis }
        runners:
          files: ["**/internal/runner/train/*.go", "**/internal/runner/program/*.go", "**/internal/runner/slurm/*.go", "**/internal/capture/mlflow/*.go", "**/internal/report/*.go", "**/internal/runner/process/*.go"]
          deny:
            - { pkg: github.com/sweep/sweep/internal/analysis, desc: runners come before analysis }
            - { pkg: github.com/sweep/sweep/internal/output, desc: runners come before output }
        sql:
          files: ["!**/store/*.go"]
          deny:
            - { pkg: database/sql, desc: only the store opens SQLite }
            - { pkg: github.com/mattn/go-sqlite3, desc: only the store opens SQLite }

formatters:
  enable: [gofmt]
