"""Accuracy against training time on LCBench: the hypervolume of the Pareto front, beside Optuna.

bench/run fronts FOLDER [SEEDS]

The folder is that of lcbench.py. Each metric is scaled to 0 at the median of 20,000 random configs and 1 at their best, time
both as it is and by its log.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import optuna
from curves import Config, as_program, params, suggest
from harness import build, header, row, rows, start, write
from lcbench import ACCURACY, SECONDS, Task, cases

TRIALS = (20, 40, 60)
SAMPLERS: dict[str, Callable[[int], Any]] = {
    "NSGA-II": lambda seed: optuna.samplers.NSGAIISampler(seed=seed, population_size=10),
    "TPE": lambda seed: optuna.samplers.TPESampler(seed=seed, multivariate=True),
    "GP": lambda seed: optuna.samplers.GPSampler(seed=seed),
}


def evaluate(task: Task, config: Config) -> list[float]:
    return list(task.outputs(config)[-1, [SECONDS, ACCURACY]])


@cache
def random_results(task: Task) -> Any:
    return task.random_outputs()[:, [SECONDS, ACCURACY]]


def hypervolume(task: Task, results: Any, scale: Callable[[Any], Any]) -> float:
    def gains(of: Any) -> Any:
        return np.stack([-scale(of[:, 0]), of[:, 1]], 1)

    known = gains(random_results(task))
    median = np.median(known, axis=0)
    points = np.maximum((gains(np.asarray(results)) - median) / (known.max(axis=0) - median), 0)
    points = points[np.argsort(-points[:, 0])]
    heights = np.diff(np.maximum.accumulate(points[:, 1]), prepend=0)
    return float(points[:, 0] @ heights)


def by_optuna(task: Task, sampler: str, seed: int) -> Any:
    study = optuna.create_study(directions=["minimize", "maximize"], sampler=SAMPLERS[sampler](seed))
    study.optimize(lambda trial: evaluate(task, suggest(task.space, trial)), TRIALS[-1])
    return [trial.values for trial in study.trials]


def by_sweep(task: Task, seed: int) -> Any:
    def printed(config: Config) -> list[str]:
        seconds, accuracy = evaluate(task, config)
        return [f"cost={seconds} val_accuracy={accuracy}\n"]

    metrics = 'metric = ["cost", "val_accuracy"]\ngoal = ["minimize", "maximize"]\n'
    with as_program(task.space, printed) as command:
        file = write("fronts.toml", f'{command}{metrics}method = "bayes"\ntrials = {TRIALS[-1]}\nsearch_seed = {seed}\n{params(task.space)}')
        start(file, "--workers", "1")
    return rows(file, "SELECT final ->> 'cost', final ->> 'val_accuracy' FROM runs ORDER BY id")


def report(name: str, searches: list[tuple[Task, Any]]) -> None:
    means = [np.mean([hypervolume(task, results[:trials], scale) for task, results in searches]) for scale in (np.asarray, np.log) for trials in TRIALS]
    row(name, *(f"{mean:.3f}" for mean in means))


def main() -> None:
    chosen = cases(__doc__)
    build()
    header("Method", *(f"{scale}, {trials} trials" for scale in ("Time", "Log time") for trials in TRIALS))
    for sampler in SAMPLERS:
        report(f"Optuna {sampler}", [(task, by_optuna(task, sampler, seed)) for task, seed in chosen])
    report("sweep bayes", [(task, by_sweep(task, seed)) for task, seed in chosen])


if __name__ == "__main__":
    main()
