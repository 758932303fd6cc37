"""What the benchmarks share: the binary, a scratch folder, and timing of whole processes."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
WORK = Path(os.environ.get("BENCH_WORK") or tempfile.mkdtemp(prefix="sweep-bench-"))
SWEEP = str(WORK / "sweep")


def go(*arguments: str) -> str:
    return subprocess.check_output(["go", *arguments], cwd=HERE.parent, text=True)


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    go("build", "-o", SWEEP, "./cmd/sweep")


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float


def timed(*command: str | Path, env: dict[str, str] | None = None) -> Timing:
    """Time a process from start to exit. GNU time reports its memory, which a fork of Python would inflate."""
    with tempfile.NamedTemporaryFile("r") as usage:
        started = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%U %S %M", "-o", usage.name, *command],
            cwd=WORK, env=os.environ | (env or {}), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False,
        )  # fmt: skip
        seconds = time.perf_counter() - started
        if done.returncode:
            sys.exit(f"{command} failed: {done.stderr}")
        user, system, kilobytes = map(float, usage.read().split())
    return Timing(seconds, user + system, kilobytes / 1024)


def database(file: Path) -> Path:
    return file.with_suffix(".db")


def start(file: Path, *flags: str, repeats: int = 1, env: dict[str, str] | None = None) -> Timing:
    """The fastest of some whole `sweep start` processes, each into a new database."""

    def once() -> Timing:
        database(file).unlink(missing_ok=True)
        return timed(SWEEP, "start", file, "--db", database(file), *flags, env=env)

    return min(once() for _ in range(repeats))


def write(name: str, text: str) -> Path:
    path = WORK / name
    path.write_text(text)
    return path


def rows(file: Path, query: str) -> list[Any]:
    """The rows of a query on a sweep file's database."""
    with contextlib.closing(sqlite3.connect(database(file))) as db:
        return db.execute(query).fetchall()


def ask(file: Path, query: str) -> Any:
    """The first value of a query on a sweep file's database."""
    return rows(file, query)[0][0]


def peer(name: str, file: Path, *flags: str) -> dict[str, Any]:
    facts: dict[str, Any] = json.loads(subprocess.check_output([sys.executable, HERE / "peers.py", name, file, *flags]))
    return facts


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    texts = [(f"{c:,.0f}" if abs(c) >= 1000 else f"{c:.3g}") if isinstance(c, float) else str(c) for c in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names))
