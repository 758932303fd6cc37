"""What sweeping and tracking a program costs."""

import subprocess
import sys
import time

import mlflow
from harness import SWEEP, WORK, ask, build, header, row, start, timed, write
from mlflow.entities import Metric

RUNS, POINTS = 2000, 1_000_000


def trivial_programs() -> None:
    file = write("trivial.toml", f'command = ["/bin/echo", "loss={{x}}"]\nparams.x = {{ min = 1, max = {RUNS}, step = 1 }}')
    ours = start(file, "--workers", "2", repeats=3).seconds
    assert ask(file, "SELECT count(*) FROM history") == RUNS
    row(f"{RUNS:,} trivial programs, s", ours, "xargs -P2", min(timed("sh", "-c", f"seq {RUNS} | xargs -P2 -n1 /bin/echo").seconds for _ in range(3)))


def many_points() -> None:
    for name, line in (("pairs", "step={0} loss={1}"), ("JSON", '{{"step": {0}, "loss": {1}}}')):
        write("points.txt", "".join(line.format(i, 1 / (i + 1)) + "\n" for i in range(POINTS)))
        file = write("points.toml", 'command = ["cat", "points.txt"]')
        timing = start(file, repeats=3)
        assert ask(file, "SELECT count(*) FROM history") == POINTS
        row(f"Printed points a second, as {name}", POINTS / timing.seconds, "", "")
        row("The same, for each second of CPU time in all threads", POINTS / timing.cpu_seconds, "", "")


def log_rates(address: str) -> tuple[float, float]:
    """Points a second through log_batch, and calls a second of log_metric."""
    client = mlflow.MlflowClient(address)
    run = client.create_run(client.create_experiment(f"bench {time.time()}")).info.run_id
    batches = [[Metric("loss", 1 / step, 0, step) for step in range(1 + 1000 * i, 1001 + 1000 * i)] for i in range(20)]
    started = time.perf_counter()
    for batch in batches:
        client.log_batch(run, batch)
    between = time.perf_counter()
    for step in range(300):
        client.log_metric(run, "val_loss", 0.5, step=step)
    rates = 20_000 / (between - started), 300 / (time.perf_counter() - between)
    assert len(client.get_metric_history(run, "loss")) == 20_000
    return rates


def mlflow_client() -> None:
    theirs = log_rates(f"sqlite:///{WORK}/mlflow.db")
    with subprocess.Popen([SWEEP, "serve", "--addr", "127.0.0.1:0", "--db", WORK / "served.db"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        ours = log_rates(server.stdout.readline().split()[-1])
        server.terminate()
    row("MLflow log_batch, points a second", ours[0], "MLflow's SQLite store", theirs[0])
    row("MLflow log_metric, calls a second", ours[1], "MLflow's SQLite store", theirs[1])


if __name__ == "__main__":
    build()
    header("Job", "sweep", "Peer", "Its figure")
    for part in (trivial_programs, many_points, mlflow_client):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
