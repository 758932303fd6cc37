"""Large sweeps and large files, and sweeps that pack badly.

scale.py [runs | answers | loading | categories | packing]
"""

import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from harness import SWEEP, WORK, ask, build, database, header, peer, row, start, timed, write
from workloads import Categories, Table, Workload


def large_sweep(count: int, method: str = "grid") -> Path:
    head, rates = ("", f", count = {count // 200}") if method == "grid" else (f'method = "{method}"\ntrials = {count}', "")
    return write(
        f"{method}-{count}.toml",
        f"""task = "logistic"\nepochs = 10\n{head}
        [params]
        optimizer = ["adam", "adamw", "nadam", "lion"]
        lr = {{ min = 1e-4, max = 1, log = true {rates} }}
        beta1 = {{ min = 0.5, max = 0.99, count = 10 }}
        weight_decay = [0, 1e-5, 1e-4, 1e-3, 1e-2]""",
    )


def runs() -> None:
    header("Runs of 10 epochs", "Seconds", "Microseconds a run", "MB")
    for count in (10_000, 100_000, 1_000_000):
        file = large_sweep(count)
        took = start(file)
        assert ask(file, "SELECT count(*) FROM run WHERE steps > 0") == count
        row(f"{count:,}", took.seconds, took.seconds / count * 1e6, round(took.megabytes))
        database(file).unlink()


COMMANDS = [
    "best", "best --metric val_accuracy --at best", "list", "runs", "runs --sort val_loss", "runs --sort val_accuracy", "runs --format csv",
    "show 777", "compare", "start {file}", "report -o report.html",
]  # fmt: skip
PLOTS = ["curves", "sensitivity", "heatmap", "budget", "importance", "parallel", "progress"]


def request_seconds(file: Path, path: str, body: bytes) -> float:
    """The first request to a new server, so that nothing is cached."""
    with subprocess.Popen([SWEEP, "serve", "--addr", "127.0.0.1:0", "--db", database(file)], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().split()[-1]
        started = time.perf_counter()
        try:
            urllib.request.urlopen(f"{address}/{path}", body).read()
            return time.perf_counter() - started
        finally:
            server.terminate()


def answers() -> None:
    files = [large_sweep(100_000, method) for method in ("grid", "random")]
    for file in files:
        start(file)
    header("At 100,000 runs", "Grid, ms", "Random, ms")
    for command in COMMANDS + [f"plot {kind} -o plot.png" for kind in PLOTS]:
        seconds = (min(timed(SWEEP, "--db", database(f), *command.format(file=f).split()).seconds for _ in range(3)) for f in files)
        row(f"`sweep {command.format(file='FILE')}`", *(round(1000 * s) for s in seconds))
    search = b'{"experiment_ids": ["1"], "filter": "metrics.val_loss < 0.1", "order_by": ["metrics.val_loss"], "max_results": 100}'
    row("MLflow's `runs/search`, filtered and sorted", *(round(1000 * request_seconds(f, "api/2.0/mlflow/runs/search", search)) for f in files))


def loading() -> None:
    name = Table(1_000_000, 49, 2).write(WORK)
    file = write("load.toml", f'task = "logistic"\ndata = {{ file = "{name}", target = "y" }}')
    code = f"import pandas, time; t = time.perf_counter(); pandas.read_csv('{name}'); print(time.perf_counter() - t)"
    theirs = min(float(subprocess.check_output([sys.executable, "-c", code], cwd=WORK)) for _ in range(2))
    ours = min(timed(SWEEP, "start", file, "--dry-run") for _ in range(2))
    header("A million rows by 50 columns (191 MB as float32)", "Seconds", "MB")
    row("pandas.read_csv alone", theirs, round(timed(sys.executable, "-c", code).megabytes))
    row("`sweep start --dry-run`", ours.seconds, round(ours.megabytes))


def categories() -> None:
    file = Workload("logistic", Categories(1_000_000, 1, 1_000), 256, 2, 2).write(WORK, "million")
    took = start(file)
    header("A million rows with a column of 1,000 categories", "Seconds", "MB")
    row("`sweep start`, 32 runs of 2 epochs", took.seconds, round(took.megabytes))


RULES = ["sgd", "momentum", "nag", "adagrad", "adadelta", "rmsprop", "adam", "adamw", "amsgrad", "nadam", "radam", "lion"]
AWKWARD = {
    "Twelve optimizers": f"params = {{ optimizer = {RULES}, lr = [0.001, 0.003, 0.01] }}",
    "One config, 50 seeds": "seeds = 50",
    "Random batch_size and hidden": 'method = "random"\ntrials = 50\nparams.batch_size = { min = 8, max = 128, log = true }\nparams.hidden = { min = 32, max = 128 }',
    "Two runs": "params.lr = [0.001, 0.01]",
    "A single run": "",
}


def packing() -> None:
    typical = peer("torch", Workload("mlp", "digits.csv", 32, 100, 2, hidden=64, only_rates=True).write(WORK, "torch"), "--limit", "1")["seconds"]
    header("MLP on digits, 100 epochs", "Runs", "ms a run", "Busy cores")
    row("PyTorch, one after another", 1, 1000 * typical, 1)
    for name, text in AWKWARD.items():
        file = write("awkward.toml", f'task = "mlp"\nepochs = 100\n{text}')
        took, count = start(file, repeats=3), ask(file, "SELECT count(*) FROM runs")
        row(name, count, 1000 * took.seconds / count, round(took.cpu_seconds / took.seconds, 1))
    header("256 runs of 300 epochs", "Seconds")
    for name, decay in (("Ordinary state", 0), ("Weights and state decay to denormals", 30)):
        rule = f'optimizer = "momentum", momentum = 0.5, weight_decay = {decay}, lr = {{ min = 0.005, max = 0.01, count = 256 }}'
        # The constant columns of digits have no gradient, so nothing holds their weights up.
        row(name, start(write("denormal.toml", f'task = "mlp"\nepochs = 300\nparams = {{ hidden = 4, {rule} }}'), repeats=2).seconds)


if __name__ == "__main__":
    build()
    for part in (runs, answers, loading, categories, packing):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
