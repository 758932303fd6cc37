"""Searches on learning curves, by sweep and by Optuna, and the epochs that each needs for a result.

A search's result is the best last-epoch loss among the runs that it finished, and its cost is every epoch that it trained.
Regret is 0 at the best of many random configs and 1 at their median, and is clipped to that range.
"""

import json
import math
import statistics
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import optuna
from harness import header, row, rows, start, write
from optuna import pruners, samplers
from optuna.trial import TrialState

BUDGETS = (10, 20, 30)  # in whole runs
Config = dict[str, Any]
Trace = list[tuple[int, float | None]]  # in the order of their starts, each run's epochs, and its loss if it finished

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False
    whole: bool = False

    def draw(self, rng: Any, count: int) -> Any:
        values = np.exp(rng.uniform(np.log(self.low), np.log(self.high), count)) if self.log else rng.uniform(self.low, self.high, count)
        return np.round(values) if self.whole else values

    def suggest(self, trial: Any, name: str) -> Any:
        return (trial.suggest_int if self.whole else trial.suggest_float)(name, self.low, self.high, log=self.log)

    def toml(self) -> str:
        return f"{{ min = {self.low}, max = {self.high}, log = {json.dumps(self.log)}, int = {json.dumps(self.whole)} }}"


@dataclass(frozen=True)
class Choice:
    values: tuple[str, ...]

    def draw(self, rng: Any, count: int) -> Any:
        return rng.choice(self.values, count)

    def suggest(self, trial: Any, name: str) -> Any:
        return trial.suggest_categorical(name, self.values)

    def toml(self) -> str:
        return json.dumps(self.values)


Space = dict[str, Range | Choice]


def suggest(space: Space, trial: Any) -> Config:
    return {name: axis.suggest(trial, name) for name, axis in space.items()}


def params(space: Space) -> str:
    return "".join(f"params.{name} = {axis.toml()}\n" for name, axis in space.items())


class Problem(ABC):
    name: str
    space: Space
    epochs: int
    metric: str
    sign = 1  # -1 if the metric is better when higher

    @abstractmethod
    def curve(self, config: Config) -> list[float]:
        """The metric after each epoch. A run that diverges may end early."""

    @abstractmethod
    def random_losses(self) -> Any:
        """The losses of many random configs."""

    def loss(self, result: float) -> float:
        """A result on the scale on which regret is measured."""
        return self.sign * result

    @cached_property
    def best_and_median(self) -> tuple[float, float]:
        losses = self.random_losses()
        return float(np.min(losses)), float(np.median(losses))

    def printed(self, config: Config) -> list[str]:
        return [f"epoch={epoch} {self.metric}={value}\n" for epoch, value in enumerate(self.curve(config), 1)]


@contextmanager
def as_program(space: Space, printed: Any, seconds_a_line: float = 0) -> Iterator[str]:
    """Yields the `command` of a program that prints the lines which `printed` gives for its config."""
    one_at_a_time = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            query = parse_qsl(urlsplit(self.path).query)
            with one_at_a_time:
                lines = printed({name: text if isinstance(space[name], Choice) else float(text) for name, text in query})
            self.send_response(200)
            self.end_headers()
            with suppress(ConnectionError):  # the run was pruned
                for line in lines if seconds_a_line else ["".join(lines)]:
                    time.sleep(seconds_a_line)
                    self.wfile.write(line.encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/?" + "&".join(f"{name}={{{name}}}" for name in space)
        try:
            yield f"command = {json.dumps(['curl', '-sSN', '--noproxy', '*', url])}\n"
        finally:
            server.shutdown()


def by_sweep(problem: Problem, head: str, seed: int, prune: bool, workers: int) -> Trace:
    """The head is the part of the sweep file that names a task or a program."""
    search = f'method = "bayes"\nsearch_seed = {seed}\nprune = {json.dumps(prune)}\nbudget.steps = {BUDGETS[-1] * problem.epochs}\n'
    file = write("curves.toml", f'{head}metric = "{problem.metric}"\n{search}{params(problem.space)}')
    start(file, "--workers", str(workers))
    runs = rows(file, f"SELECT steps, iif(status = 'completed', final ->> '{problem.metric}', NULL) FROM runs ORDER BY id")
    return [(steps or 1, None if result is None else problem.loss(result)) for steps, result in runs]


def by_sweep_as_program(problem: Problem, seed: int, prune: bool, workers: int) -> Trace:
    pace = 0.02 if workers > 1 else 0  # so that runs overlap as their epochs would have them
    with as_program(problem.space, problem.printed, pace) as command:
        return by_sweep(problem, command, seed, prune, workers)


PEERS = ("TPE, median", "TPE, Hyperband", "TPE, halving", "GP")


def new_study(peer: str, problem: Problem, seed: int, workers: int) -> Any:
    """The first of the peers is Optuna's default."""
    tpe = samplers.TPESampler(seed=seed, multivariate=peer != PEERS[0], constant_liar=workers > 1)
    pruner = {
        "TPE, median": pruners.MedianPruner(),
        "TPE, Hyperband": pruners.HyperbandPruner(min_resource=1, max_resource=problem.epochs, reduction_factor=3),
        "TPE, halving": pruners.SuccessiveHalvingPruner(min_resource=3, reduction_factor=3),
        "GP": pruners.NopPruner(),
    }[peer]
    return optuna.create_study(
        sampler=samplers.GPSampler(seed=seed) if peer == "GP" else tpe,
        pruner=pruner,
        direction="minimize" if problem.sign > 0 else "maximize",
        study_name=f"{problem.name}-{seed}",  # Hyperband draws its brackets from it
    )


def optuna_worker(study: Any, problem: Problem, trace: Trace) -> Iterator[None]:
    """Runs one trial after another, and yields after each epoch."""
    while True:
        trial = study.ask()
        values = problem.curve(suggest(problem.space, trial))
        place = len(trace)
        trace.append((problem.epochs, None))
        for epoch, value in enumerate(values, 1):
            yield
            if epoch == len(values) or not math.isfinite(value):
                break
            trial.report(value, epoch)
            if trial.should_prune():
                break
        if epoch == problem.epochs and math.isfinite(value):
            study.tell(trial, problem.sign * problem.loss(value))
            trace[place] = (epoch, problem.loss(value))
            continue
        trace[place] = (epoch, None)
        if isinstance(study.pruner, pruners.NopPruner):  # it diverged, and the GP learns only from complete trials
            study.tell(trial, problem.sign * math.inf)
        else:
            study.tell(trial, state=TrialState.PRUNED)


def by_optuna(problem: Problem, peer: str, seed: int, workers: int) -> Trace:
    """The workers take turns, an epoch at a time."""
    trace: Trace = []
    study = new_study(peer, problem, seed, workers)
    turns = [optuna_worker(study, problem, trace) for _ in range(workers)]
    for turn in range(BUDGETS[-1] * problem.epochs + workers):
        next(turns[turn % workers])
    return trace


def regrets(problem: Problem, trace: Trace, workers: int) -> Any:
    """The regret after each epoch of the budget. With several workers, the epochs of runs under way count too."""
    best, median = problem.best_and_median
    result = np.ones(BUDGETS[-1] * problem.epochs + 1)
    clocks = np.zeros(workers, dtype=int)
    for epochs, loss in trace:
        worker = clocks.argmin()
        clocks[worker] += epochs
        if loss is not None:
            spent = clocks[worker] * workers
            result[spent:] = np.minimum(result[spent:], max(0, (loss - best) / (median - best)))
    return result


def saving(ours: Any, target: float, epochs: int) -> float:
    """How many times fewer than these epochs we need to reach the target. It is 0 if we never do."""
    reached = np.flatnonzero(ours <= target)
    return epochs / max(1, int(reached[0])) if len(reached) else 0.0


def compare(title: str, cases: list[tuple[Problem, int]], ours: Any, workers: int = 1) -> None:
    """Prints mean regrets over the cases, each a problem with a search seed. `ours` is like by_sweep_as_program."""
    budgets = [runs * cases[0][0].epochs for runs in BUDGETS]

    def mean_regrets(name: str, traces: list[Trace]) -> Any:
        means = np.mean([regrets(problem, trace, workers) for (problem, _), trace in zip(cases, traces, strict=True)], axis=0)
        row(name, *(f"{means[epochs]:.3f}" for epochs in budgets))
        return means

    header(title, *(f"{runs} runs' worth" for runs in BUDGETS))
    peers = [mean_regrets(f"Optuna {peer}", [by_optuna(problem, peer, seed, workers) for problem, seed in cases]) for peer in PEERS]
    mean_regrets("sweep bayes", [ours(problem, seed, False, workers) for problem, seed in cases])
    pruned = mean_regrets("sweep bayes, prune = true", [ours(problem, seed, True, workers) for problem, seed in cases])
    savings = [saving(pruned, min(peer[epochs] for peer in peers), epochs) for epochs in budgets]
    mean = statistics.geometric_mean(savings) if all(savings) else 0
    row(f"Times fewer epochs than Optuna's best (geometric mean {mean:.2f})", *(f"{s:.2f}" if s else "not reached" for s in savings))
