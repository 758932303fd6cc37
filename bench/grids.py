"""What pruning saves and loses on grids of built-in tasks, beside Optuna's pruners.

bench/run grids [SEEDS]

Each seed is that of the runs and of the search. Optuna's pruners replay the whole grid's curves, in a random order.
"""

import math
import random
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import optuna
from harness import build, header, row, rows, start, write

TOLERANCE = 1.02
GRIDS = {
    "Softmax on digits, three optimizers": """task = "softmax"
epochs = 25
params = { optimizer = ["sgd", "nag", "adam"], batch_size = [32, 128], lr = { min = 1e-4, max = 10, log = true, count = 11 } }""",
    "A network on digits": """task = "mlp"
epochs = 30
params = { hidden = [8, 24], batch_size = 64, weight_decay = [0, 1e-4, 1e-2], lr = { min = 1e-4, max = 1, log = true, count = 9 } }""",
    "Warm-up and a cosine schedule": """task = "mlp-regression"
epochs = 40
params = { schedule = "cosine", warmup = 200, hidden = [8, 32], batch_size = [16, 64, 256], lr = { min = 1e-4, max = 1, log = true, count = 9 } }""",
    "Five optimizers that may diverge": """task = "mlp-regression"
epochs = 30
params = { optimizer = ["sgd", "nag", "adagrad", "rmsprop", "adamw"], hidden = 12, lr = { min = 1e-4, max = 10, log = true, count = 11 } }""",
    "Logistic regression that overfits": """task = "logistic"
epochs = 50
params = { optimizer = ["momentum", "adam"], weight_decay = [0, 1e-3, 1e-2], lr = { min = 1e-4, max = 1, log = true, count = 9 } }""",
}
PRUNERS: dict[str, Callable[[], Any]] = {
    "Optuna median": optuna.pruners.MedianPruner,
    "Optuna halving": lambda: optuna.pruners.SuccessiveHalvingPruner(min_resource=3, reduction_factor=3),
}
Outcome = tuple[int, float]  # the epochs trained, and the best result


def by_sweep(text: str, seed: int, prune: str) -> tuple[Outcome, list[list[float]]]:
    """Also returns each run's curve."""
    file = write("grid.toml", f"seeds = [{seed}]\nsearch_seed = {seed}\nprune = {prune}\n{text}")
    start(file, "--workers", "1")
    curves = defaultdict(list)
    for run, loss in rows(file, "SELECT run_id, value FROM metrics WHERE name = 'val_loss' ORDER BY run_id, step"):
        curves[run].append(math.inf if loss is None else loss)
    return rows(file, "SELECT sum(steps), min(iif(status = 'completed', val_loss, NULL)) FROM runs")[0], list(curves.values())


def by_optuna(curves: list[list[float]], seed: int, pruner: Any) -> Outcome:
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed), pruner=pruner)
    trained = 0
    for curve in random.Random(seed).sample(curves, len(curves)):
        trial = study.ask()
        for epoch, loss in enumerate(curve, 1):
            trained += 1
            trial.report(loss, epoch)
            if not math.isfinite(loss) or (epoch < len(curve) and trial.should_prune()):
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break
        else:
            study.tell(trial, curve[-1])
    return trained, study.best_value


def summary(shares_and_ratios: list[tuple[float, float]]) -> str:
    shares, ratios = zip(*shares_and_ratios, strict=True)
    return f"{statistics.mean(shares):.0%}; {sum(ratio <= TOLERANCE for ratio in ratios)} of {len(ratios)}; {max(ratios) - 1:.0%}"


def main() -> None:
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    build()
    header("Epochs trained; winners within 2%; the worst one's loss", "sweep", *PRUNERS)
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name, text in GRIDS.items():
        for seed in seeds:
            (all_epochs, whole_best), curves = by_sweep(text, seed, "false")
            outcomes = {"sweep": by_sweep(text, seed, "true")[0]}
            outcomes |= {peer: by_optuna(curves, seed, pruner()) for peer, pruner in PRUNERS.items()}
            for side, (epochs, best) in outcomes.items():
                results[side].append((epochs / all_epochs, best / whole_best))
        row(name, *(summary(side[-len(seeds) :]) for side in results.values()))
    row("All", *(summary(side) for side in results.values()))


if __name__ == "__main__":
    main()
