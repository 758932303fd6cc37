"""Accuracy against training time on LCBench: the hypervolume of the Pareto front, beside Optuna.

bench/run fronts LCBENCH_FOLDER [SEEDS]

The folder holds YAHPO Gym's model.onnx and encoding.json for LCBench; give its absolute path. Needs onnxruntime and curl.
Each metric is scaled to 0 at the median of 20,000 random configs and 1 at their best, time both as it is and by its log.
"""

import contextlib
import json
import sqlite3
import sys
import threading
from collections.abc import Callable
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import onnxruntime
import optuna
from harness import build, database, header, row, start, write

EPOCHS = 52
TRIALS = 60
TASKS = ["3945", "126026", "167104", "167168", "167190", "168330", "189862", "189906"]
# name: low, high, log, int; in the model's order
SPACE = {
    "batch_size": (16, 512, True, True),
    "learning_rate": (1e-4, 0.1, True, False),
    "momentum": (0.1, 0.99, False, False),
    "weight_decay": (1e-5, 0.1, False, False),
    "num_layers": (1, 5, False, True),
    "max_units": (64, 1024, True, True),
    "max_dropout": (0.0, 1.0, False, False),
}
SAMPLERS: dict[str, Callable[[int], Any]] = {
    "NSGA-II": lambda seed: optuna.samplers.NSGAIISampler(seed=seed, population_size=10),
    "TPE": lambda seed: optuna.samplers.TPESampler(seed=seed, multivariate=True),
    "GP": lambda seed: optuna.samplers.GPSampler(seed=seed),
}


@cache
def surrogate() -> tuple[Any, dict[str, int]]:
    folder = Path(sys.argv[1])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
    return model, json.loads((folder / "encoding.json").read_text())["OpenML_task_id"]


def evaluate(task: str, configs: Any) -> Any:
    """A row of time and accuracy for each row of parameters."""
    model, codes = surrogate()
    rows = np.insert(np.asarray(configs, dtype="f4"), 0, EPOCHS, axis=1)
    labels = np.full((len(rows), 1), codes[task], dtype="i4")
    return model.run(None, {"x_cat": labels, "x_cont": rows})[0][:, :2].astype(float)


@cache
def random_results(task: str) -> Any:
    rng = np.random.default_rng(0)
    columns = []
    for low, high, log, whole in SPACE.values():
        x = np.exp(rng.uniform(np.log(low), np.log(high), 20_000)) if log else rng.uniform(low, high, 20_000)
        columns.append(np.round(x) if whole else x)
    return evaluate(task, np.stack(columns, 1))


def hypervolume(task: str, results: Any, scale: Callable[[Any], Any]) -> float:
    def gains(of: Any) -> Any:
        return np.stack([-scale(of[:, 0]), of[:, 1]], 1)

    known = gains(random_results(task))
    median = np.median(known, axis=0)
    points = np.maximum((gains(np.asarray(results)) - median) / (known.max(axis=0) - median), 0)
    points = points[np.argsort(-points[:, 0])]
    heights = np.diff(np.maximum.accumulate(points[:, 1]), prepend=0)
    return float(points[:, 0] @ heights)


def with_optuna(sampler: str, task: str, seed: int) -> Any:
    def objective(trial: Any) -> list[float]:
        config = [
            (trial.suggest_int if whole else trial.suggest_float)(name, low, high, log=log)
            for name, (low, high, log, whole) in SPACE.items()
        ]
        return list(evaluate(task, [config])[0])

    study = optuna.create_study(directions=["minimize", "maximize"], sampler=SAMPLERS[sampler](seed))
    study.optimize(objective, TRIALS)
    return [trial.values for trial in study.trials]


class Results(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        seconds, accuracy = evaluate(url.path[1:], [[float(value) for _, value in parse_qsl(url.query)]])[0]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"cost={seconds} val_accuracy={accuracy}\n".encode())

    def log_message(self, *_: Any) -> None:
        pass


@cache
def port() -> int:
    server = HTTPServer(("127.0.0.1", 0), Results)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def with_sweep(task: str, seed: int, trials: int = TRIALS) -> Any:
    url = f"http://127.0.0.1:{port()}/{task}?" + "&".join(f"{name}={{{name}}}" for name in SPACE)
    lines = [
        f"command = {json.dumps(['curl', '-sS', '--noproxy', '*', url])}",
        'metric = ["cost", "val_accuracy"]\ngoal = ["minimize", "maximize"]',
        f'method = "bayes"\ntrials = {trials}\nsearch_seed = {seed}\n[params]',
    ]
    for name, (low, high, log, whole) in SPACE.items():
        lines.append(f"{name} = {{ min = {low}, max = {high}, log = {json.dumps(log)}, int = {json.dumps(whole)} }}")
    file = write("fronts.toml", "\n".join(lines))
    start(file, "--workers", "1")
    with contextlib.closing(sqlite3.connect(database(file))) as db:
        return db.execute("SELECT final ->> 'cost', final ->> 'val_accuracy' FROM runs ORDER BY id").fetchall()


def report(name: str, searches: list[tuple[str, Any]]) -> None:
    means = [
        float(np.mean([hypervolume(task, results[:trials], scale) for task, results in searches]))
        for scale in (np.asarray, np.log)
        for trials in (20, 40, TRIALS)
    ]
    row(name, *means)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    # Every task has its own search seeds, so that no lucky first draw is shared.
    cases = [(task, 100 * i + seed) for i, task in enumerate(TASKS) for seed in range(seeds)]
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    build()
    header("Method", "20 trials", "40", "60", "Log time: 20", "40", "60")
    report("sweep bayes", [(task, with_sweep(task, seed)) for task, seed in cases])
    for sampler in SAMPLERS:
        report(f"Optuna {sampler}", [(task, with_optuna(sampler, task, seed)) for task, seed in cases])


if __name__ == "__main__":
    main()
