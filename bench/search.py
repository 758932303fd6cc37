"""Search quality beside Optuna, and what pruning saves.

search.py [functions | mixed | pruning | proposals]
"""

import json
import math
import re
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import optuna
from harness import CORES, WORK, ask, build, go, header, row, start, write
from workloads import MAIN

SEEDS = 40
GP_SEEDS = 5  # Optuna's GPSampler takes minutes for more
STEEPNESS = [[10, 3, 17, 3.5, 1.7, 8], [0.05, 10, 17, 0.1, 8, 14], [3, 3.5, 1.7, 10, 17, 8], [17, 8, 0.05, 10, 0.1, 14]]
CENTRES = [
    [1312, 1696, 5569, 124, 8283, 5886], [2329, 4135, 8307, 3736, 1004, 9991],
    [2348, 1451, 3522, 2883, 3047, 6650], [4047, 8828, 8732, 5743, 1091, 381],
]  # fmt: skip


def branin(trial: Any) -> float:
    a, b = trial.suggest_float("a", -5, 10), trial.suggest_float("b", 0, 15)
    bowl: float = (b - 5.1 / (4 * math.pi**2) * a * a + 5 / math.pi * a - 6) ** 2
    return bowl + 10 * (1 - 1 / (8 * math.pi)) * math.cos(a) + 10 - 0.397887


def hartmann6(trial: Any) -> float:
    x = [trial.suggest_float(f"x{i}", 0, 1) for i in range(6)]
    wells = (math.exp(-sum(s * (v - c / 1e4) ** 2 for s, v, c in zip(STEEPNESS[i], x, CENTRES[i], strict=True))) for i in range(4))
    return 3.32237 - sum(depth * well for depth, well in zip((1, 1.2, 3, 3.2), wells, strict=True))


SAMPLERS: dict[str, Callable[[int], Any]] = {
    "random": lambda seed: optuna.samplers.RandomSampler(seed=seed),
    "TPE": lambda seed: optuna.samplers.TPESampler(seed=seed),
    "multivariate TPE": lambda seed: optuna.samplers.TPESampler(seed=seed, multivariate=True),
    "GP": lambda seed: optuna.samplers.GPSampler(seed=seed),
}


def optuna_study(objective: Callable[[Any], float], sampler: str, trials: int, seed: int) -> tuple[float, float]:
    started = time.perf_counter()
    study = optuna.create_study(sampler=SAMPLERS[sampler](seed))
    study.optimize(objective, trials)
    return study.best_value, time.perf_counter() - started


def functions() -> None:
    header("Function", "Method", "Median regret", "Seeds under 0.005", "Seconds a study")
    for function, trials in ((branin, 50), (hartmann6, 100)):
        results = {
            f"Optuna {name}": [optuna_study(function, name, trials, seed) for seed in range(GP_SEEDS if name == "GP" else SEEDS)]
            for name in SAMPLERS
        }
        for method in ("sobol", "bayes"):
            lines = go("run", "./bench/regret", function.__name__, method, str(trials), "0", str(SEEDS)).splitlines()
            results[f"sweep {method}"] = [(float(line.split()[0]), float(line.split()[1])) for line in lines]
        for name, studies in results.items():
            regrets, seconds = zip(*studies, strict=True)
            good = f"{sum(r < 0.005 for r in regrets)} of {len(regrets)}"
            row(f"{function.__name__}, {trials} trials", name, statistics.median(regrets), good, statistics.median(seconds))


OPTIMIZERS, BATCHES = ["sgd", "momentum", "rmsprop", "adam"], [16, 32, 64, 128]
MIXED_TASK = 'task = "mlp"\nepochs = 10\n'
MIXED_SPACE = f"""[params]
optimizer = {OPTIMIZERS}
batch_size = {BATCHES}
lr = {{ min = 1e-5, max = 10, log = true }}
weight_decay = {{ min = 1e-6, max = 1e-1, log = true }}
momentum = {{ min = 0.5, max = 0.99, log = "1-x" }}
beta1 = {{ min = 0.5, max = 0.99, log = "1-x" }}
"""


def mixed_by_sweep(method: str, trials: int, seed: int) -> float:
    file = write(f"mixed-{seed}.toml", f'{MIXED_TASK}method = "{method}"\ntrials = {trials}\nsearch_seed = {seed}\n{MIXED_SPACE}')
    start(file, "--workers", "1")
    return float(ask(file, "SELECT min(val_loss) FROM configs"))


def mixed_by_optuna(sampler: str, trials: int, seed: int) -> float:
    def objective(trial: Any) -> float:
        params = {
            "optimizer": trial.suggest_categorical("optimizer", OPTIMIZERS),
            "batch_size": 2 ** trial.suggest_int("log_batch", 4, 7),
            "lr": trial.suggest_float("lr", 1e-5, 10, log=True),
            "weight_decay": trial.suggest_float("weight_decay", 1e-6, 1e-1, log=True),
        }
        if memory := {"momentum": "momentum", "adam": "beta1"}.get(params["optimizer"]):
            params[memory] = 1 - trial.suggest_float(memory, 0.01, 0.5, log=True)
        file = write(f"trial-{seed}.toml", MIXED_TASK + "".join(f"params.{k} = {json.dumps(v)}\n" for k, v in params.items()))
        start(file)
        return float(ask(file, "SELECT val_loss FROM configs"))

    return optuna_study(objective, sampler, trials, seed)[0]


def mixed() -> None:
    header("Method", "Trials", "Median best val_loss")
    for name, search, method, trials in (
        ("sweep random", mixed_by_sweep, "random", 50), ("sweep random", mixed_by_sweep, "random", 150), ("sweep bayes", mixed_by_sweep, "bayes", 50),
        ("Optuna TPE", mixed_by_optuna, "TPE", 50), ("Optuna multivariate TPE", mixed_by_optuna, "multivariate TPE", 50),
    ):  # fmt: skip
        with ThreadPoolExecutor(CORES) as pool:
            row(name, trials, f"{statistics.median(pool.map(search, [method] * SEEDS, [trials] * SEEDS, range(SEEDS))):.4f}")


def pruning() -> None:
    text, speedups, losses = MAIN["mlp-digits"].write(WORK, "whole").read_text(), [], []
    for seed in range(5):
        whole, pruned = (write(f"{name}.toml", f"seeds = [{seed}]\n{text}{more}") for name, more in (("whole", ""), ("pruned", "[prune]\nfirst = 3\neta = 3")))
        speedups.append(start(whole, repeats=2).seconds / start(pruned, repeats=2).seconds)
        losses.append(ask(pruned, "SELECT min(val_loss) FROM configs") / ask(whole, "SELECT min(val_loss) FROM configs"))
    header("mlp-digits with first = 3, eta = 3", "Median of 5 seeds", "Worst")
    row("Times faster", statistics.median(speedups), min(speedups))
    row("Best loss, over the whole grid's", statistics.median(losses), max(losses))


def optuna_proposal(sampler: str, trials: int) -> float:
    """The milliseconds of one proposal after some random trials."""

    def bowl(trial: Any) -> float:
        return float(sum((trial.suggest_float(f"x{i}", 0, 1) - 0.3) ** 2 for i in range(7)))

    study = optuna.create_study(sampler=SAMPLERS["random"](0))
    study.optimize(bowl, trials)
    study.sampler = SAMPLERS[sampler](0)
    study.optimize(bowl, 1)  # loads its libraries
    started = time.perf_counter()
    study.optimize(bowl, 1)
    return 1000 * (time.perf_counter() - started)


def proposals() -> None:
    header("Method, seven parameters", "Trials", "Milliseconds a proposal")
    output = go("test", "./search", "-run", "^$", "-bench", "Proposal", "-benchtime", "5x", "-cpu", "1")
    for kind, trials, nanoseconds in re.findall(r"BenchmarkProposal/(\w+)/(\d+)\s+\d+\s+(\d+) ns/op", output):
        row(f"sweep bayes, {kind}", trials, int(nanoseconds) / 1e6)
    for sampler in ("multivariate TPE", "GP"):
        for trials in (100, 1000):
            row(f"Optuna {sampler}", trials, optuna_proposal(sampler, trials))


if __name__ == "__main__":
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    build()
    for part in (functions, mixed, pruning, proposals):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
