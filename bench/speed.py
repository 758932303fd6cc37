"""Whole `sweep start` processes beside JAX + Optax's compute-only time.

speed.py [main | shapes | rules | optuna] [WORKLOAD...]
"""

import re
import statistics
import sys
from pathlib import Path
from typing import Any

from harness import CORES, WORK, Timing, ask, build, go, header, peer, row, start
from workloads import MAIN, RULES, SHAPES

MOST_TURNS = 6


def peak_gflops() -> float:
    """All cores doing nothing but multiply-adds."""
    output = go("test", "-run", "-", "-bench", "Peak", "-count", "3", "./internal/maths/vec")
    return max(map(float, re.findall(r"([\d.]+) GFLOP/s", output)))


def side_by_side(file: Path) -> tuple[dict[str, Any], Timing]:
    """Each side's best. A short workload takes several turns, or one slow moment of the machine would decide."""
    turns = [(peer("jax", file), start(file, repeats=5))]
    while len(turns) < MOST_TURNS and turns[0][0]["seconds"] < 1:
        turns.append((peer("jax", file, "--plan", turns[0][0]["plan"]), start(file, repeats=5)))
    return min((jax for jax, _ in turns), key=lambda jax: jax["seconds"]), min(ours for _, ours in turns)


def against_jax(files: list[Path], other_kernels: bool) -> None:
    peak = peak_gflops()
    print(f"Peak: {peak:.0f} GFLOP/s on {CORES} cores")
    header("Workload", "Runs", "JAX s", "sweep s", "Ratio", "Training, % of peak", "MB", *["AVX2 s", "Portable s"] * other_kernels)
    ratios = []
    for file in files:
        jax, ours = side_by_side(file)
        assert ask(file, "SELECT count(*) FROM runs WHERE status IN ('completed', 'diverged')") == jax["runs"]
        training = ask(file, "SELECT sum(seconds) FROM runs") / CORES
        others = [start(file, env={"GODEBUG": f"cpu.{off}=off"}).seconds for off in ["avx512f", "avx2"] * other_kernels]
        ratios.append(jax["seconds"] / ours.seconds)
        row(file.stem, jax["runs"], jax["seconds"], ours.seconds, ratios[-1], round(100 * jax["gflop"] / training / peak), round(ours.megabytes), *others)
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


def against_optuna(files: list[Path]) -> None:
    header("Workload", "Optuna + PyTorch s", "Optuna + scikit-learn s", "sweep s")
    for file in files:
        row(file.stem, *(peer(name, file, "--limit", "2")["seconds"] for name in ("torch", "sklearn")), start(file, repeats=3).seconds)


if __name__ == "__main__":
    suite, *names = sys.argv[1:] or ["main"]
    build()
    chosen = [w.write(WORK, name) for name, w in {"shapes": SHAPES, "rules": RULES}.get(suite, MAIN).items() if name in names or not names]
    if suite == "optuna":
        against_optuna(chosen)
    else:
        against_jax(chosen, other_kernels=suite == "main")
