"""The epochs that a search needs on built-in tasks, beside Optuna.

bench/run builtin [SEEDS]

Regret is measured on the logarithm of val_loss, and that is what Optuna is told of a finished trial.
"""

import json
import math
import subprocess
import sys
from functools import cached_property
from typing import Any

import numpy as np
from curves import Choice, Config, Problem, Range, Space, Trace, by_sweep, by_sweep_as_program, compare, params
from harness import WORK, build, go, write

RANDOM_CONFIGS = 1000
TRAIN = str(WORK / "train")


class Task(Problem):
    epochs = 40
    metric = "val_loss"

    def __init__(self, name: str, fixed: str, space: Space) -> None:
        self.name = name
        self.head = f"epochs = {self.epochs}\n{fixed}\n"
        self.space = space

    @cached_property
    def trainer(self) -> Any:
        file = write(f"{self.name}.toml", f'{self.head}method = "random"\ntrials = 1\n{params(self.space)}')
        return subprocess.Popen([TRAIN, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def curve(self, config: Config) -> list[float]:
        print(json.dumps(config), file=self.trainer.stdin, flush=True)
        return [float(text) for text in self.trainer.stdout.readline().strip("[]\n").split()]

    def loss(self, result: float) -> float:
        return math.log(result)

    def random_losses(self) -> Any:
        rng = np.random.default_rng(0)
        columns = [axis.draw(rng, RANDOM_CONFIGS).tolist() for axis in self.space.values()]
        results = [self.curve(dict(zip(self.space, values, strict=True)))[-1] for values in zip(*columns, strict=True)]
        return np.log(np.nan_to_num(results, nan=math.inf))


BATCH_SIZE = Range(16, 256, log=True, whole=True)
PLAIN = Task(
    "A network on digits",
    'task = "mlp"\nparams.optimizer = "adam"',
    {"lr": Range(1e-5, 1, log=True), "weight_decay": Range(1e-6, 0.1, log=True), "hidden": Range(4, 32, log=True, whole=True), "batch_size": BATCH_SIZE},
)
COSINE = Task(
    "Warm-up and a cosine schedule",
    'task = "mlp-regression"\ndata.rows = 1000\nparams.optimizer = "adamw"\nparams.schedule = "cosine"\nparams.warmup = 100',
    {"lr": Range(1e-4, 1, log=True), "weight_decay": Range(1e-4, 1, log=True), "hidden": Range(4, 64, log=True, whole=True), "batch_size": BATCH_SIZE},
)
DIVERGING = Task(
    "Four optimizers that may diverge",
    'task = "mlp-regression"\ndata.rows = 1000\nparams.hidden = 16',
    {
        "optimizer": Choice(("sgd", "momentum", "rmsprop", "adam")),
        "lr": Range(1e-4, 10, log=True),
        "weight_decay": Range(1e-6, 0.1, log=True),
        "batch_size": BATCH_SIZE,
    },
)
OVERFITTING = Task(
    "Logistic regression that overfits",
    'task = "logistic"\nparams.optimizer = "adam"',
    {"lr": Range(1e-4, 1, log=True), "weight_decay": Range(1e-6, 0.1, log=True), "batch_size": BATCH_SIZE},
)


def by_sweep_built_in(task: Task, seed: int, prune: bool, workers: int) -> Trace:
    return by_sweep(task, task.head, seed, prune, workers)


def main() -> None:
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 15)
    build()
    go("build", "-o", TRAIN, "./bench/train")
    for task in (PLAIN, COSINE, DIVERGING, OVERFITTING):
        compare(task.name, [(task, seed) for seed in seeds], by_sweep_built_in)
    # A built-in sweep is the same at any number of workers. A program's search must choose while runs are under way.
    compare(f"{COSINE.name}, as a program on four workers", [(COSINE, seed) for seed in seeds], by_sweep_as_program, workers=4)


if __name__ == "__main__":
    main()
