"""What the Go packages cost a program that imports them, beside their Python counterparts."""

import re
import time

import optuna
import torch
from harness import WORK, go, header, row
from search import branin


def optuna_microseconds(trials: int) -> float:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    started = time.perf_counter()
    optuna.create_study(storage=f"sqlite:///{WORK}/optuna-{trials}.db", sampler=optuna.samplers.RandomSampler(0)).optimize(branin, trials)
    return (time.perf_counter() - started) / trials * 1e6


def functions() -> None:
    for trials, theirs in ((100, 100), (100_000, 1_000)):
        seconds = float(go("run", "./bench/regret", "branin", "random", str(trials), "0", "1").split()[1])
        row(f"A run of a trivial function, among {trials:,}", seconds / trials * 1e6, f"Optuna with SQLite, among {theirs:,}", optuna_microseconds(theirs))


def torch_microseconds(size: int) -> float:
    weights = torch.zeros(size, requires_grad=True)
    weights.grad = torch.full((size,), 0.5)
    adam, steps = torch.optim.Adam([weights], fused=True), 1000
    adam.step()
    started = time.perf_counter()
    for _ in range(steps):
        adam.step()
    return (time.perf_counter() - started) / steps * 1e6


def updates() -> None:
    torch.set_num_threads(1)
    for size, nanoseconds in re.findall(r"BenchmarkAdam/(\d+)\S*\s+\d+\s+([\d.]+) ns", go("test", "-run", "-", "-bench", "Adam", "./optim")):
        row(f"An Adam step on {int(size):,} weights", float(nanoseconds) / 1000, "PyTorch, fused", torch_microseconds(int(size)))


if __name__ == "__main__":
    header("Job", "sweep, microseconds", "Peer", "Its figure")
    functions()
    updates()
