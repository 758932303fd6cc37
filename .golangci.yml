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
          files: ["**/optim/*.go", "**/tasks/*.go", "**/param/*.go", "**/internal/vec/*.go", "**/internal/table/*.go", "**/internal/gp/*.go", "**/internal/words/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/internal/cores
            - github.com/sweep/sweep/internal/table
            - github.com/sweep/sweep/internal/vec
            - github.com/sweep/sweep/internal/pick
            - github.com/sweep/sweep/internal/words
          deny:
            - { pkg: github.com/sweep/sweep, desc: the maths and the table reader know nothing of sweeps }
        sweep:
          files: ["${base-path}/sweep/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/sweep/sweep/param
            - github.com/sweep/sweep/internal/gp
            - github.com/sweep/sweep/internal/pick
            - github.com/sweep/sweep/internal/words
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
            - github.com/sweep/sweep/internal/words
          deny:
            - { pkg: github.com/sweep/sweep, desc: the store knows no runner and no analysis }
        runners:
          files: ["**/internal/train/*.go", "**/internal/program/*.go", "**/internal/slurm/*.go", "**/internal/mlflow/*.go", "**/internal/report/*.go", "**/internal/process/*.go"]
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
