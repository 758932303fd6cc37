"""The data, the flag and the results file that these scripts share. None of them knows of sweep."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

EPOCHS = 6


def learning_rate() -> float:
    parser = argparse.ArgumentParser()
    parser.add_argument("--lr", type=float, default=0.1)
    return float(parser.parse_args().lr)


def data(seed: int) -> tuple[Any, Any]:
    """Returns 96 rows of 4 inputs, and a target that is linear in them but for noise."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(96, 4))
    y = x @ [[1], [-1], [0.5], [0]] + random.normal(scale=0.1, size=(96, 1))
    return x.astype("float32"), y.astype("float32")


def descend(lr: float) -> Iterable[float]:
    """Fits a linear model by gradient descent, and yields the validation loss after each epoch."""
    x, y = data(0)
    x_val, y_val = data(1)
    weights = np.zeros((4, 1))
    for _ in range(EPOCHS):
        weights -= lr * 2 * x.T @ (x @ weights - y) / len(x)
        yield float(np.mean((x_val @ weights - y_val) ** 2))


def save_curve(lr: float, values: Iterable[float]) -> None:
    """Keeps the validation curve as the library has it."""
    folder = Path("curves")
    folder.mkdir(exist_ok=True)
    unfinished = folder / f"{lr}.part"
    unfinished.write_text(json.dumps([float(value) for value in values]))
    unfinished.replace(folder / f"{lr}.json")
