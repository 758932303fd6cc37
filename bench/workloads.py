"""The sweep files that the benchmarks time, and their data."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

BUILTIN = Path(__file__).resolve().parent.parent / "internal" / "tasks" / "data"
TARGETS = {"breast-cancer.csv": "diagnosis", "digits.csv": "digit"}


@dataclass(frozen=True)
class Table:
    """Gaussian features with a linear target, or with classes drawn from a linear model's odds."""

    rows: int
    features: int
    classes: int = 0

    def write(self, folder: Path) -> str:
        path = folder / f"{self.rows}x{self.features}x{self.classes}.csv"
        if not path.exists():
            rng = np.random.default_rng(1)
            x = rng.normal(size=(self.rows, self.features))
            scores = x @ rng.normal(0, 3 / self.features**0.5, (self.features, max(self.classes, 1)))
            frame = pd.DataFrame(x).add_prefix("x")
            frame["y"] = (scores + rng.gumbel(size=scores.shape)).argmax(1) if self.classes else rng.normal(scores[:, 0])
            frame.to_csv(path, index=False, float_format="%.4f")
        return path.name


@dataclass(frozen=True)
class Categories:
    """Columns of equally likely categories, with two classes drawn from the sum of their effects."""

    rows: int
    columns: int
    categories: int

    def write(self, folder: Path) -> str:
        path = folder / f"{self.rows}x{self.columns}of{self.categories}.csv"
        if not path.exists():
            rng = np.random.default_rng(1)
            codes = rng.integers(self.categories, size=(self.rows, self.columns))
            effects = rng.normal(0, 3 / self.columns**0.5, (self.columns, self.categories))
            scores = effects[np.arange(self.columns), codes].sum(1)
            frame = "c" + pd.DataFrame(codes).add_prefix("x").astype(str)
            frame["y"] = (scores + rng.logistic(size=self.rows) > 0).astype(int)
            frame.to_csv(path, index=False)
        return path.name


@dataclass(frozen=True)
class Workload:
    task: str
    data: str | Table | Categories
    batch: int | str
    epochs: int
    rates: int
    top_rate: float = 0.1
    optimizer: str = "adam"
    hidden: int = 0
    layers: int = 1
    only_rates: bool = False
    lowest_rate: float = 1e-4
    more_params: str = ""

    def write(self, folder: Path, name: str) -> Path:
        file = self.data if isinstance(self.data, str) else self.data.write(folder)
        if file in TARGETS:
            shutil.copyfile(BUILTIN / file, folder / file)
        lines = [
            f'task = "{self.task}"\nepochs = {self.epochs}',
            f'[data]\nfile = "{file}"\ntarget = "{TARGETS.get(file, "y")}"',
            f'[params]\noptimizer = "{self.optimizer}"\nbatch_size = {self.batch!r}',
            f"lr = {{ min = {self.lowest_rate}, max = {self.top_rate}, log = true, count = {self.rates} }}",
        ]
        if not self.only_rates:
            lines.append("weight_decay = [0, 1e-5, 1e-4, 1e-3]")
        if not self.only_rates and self.optimizer != "sgd":
            lines.append("beta1 = [0.5, 0.8, 0.9, 0.95]")
        if self.hidden:
            lines.append(f"hidden = {self.hidden}\nlayers = {self.layers}")
        if self.more_params:
            lines.append(self.more_params)
        path = folder / f"{name}.toml"
        path.write_text("\n".join(lines) + "\n")
        return path


MAIN = {
    "logistic-small": Workload("logistic", "breast-cancer.csv", 32, 50, 64, 1.0),
    "logistic-large": Workload("logistic", Table(20_000, 100, 2), 64, 20, 64),
    "softmax-digits": Workload("softmax", "digits.csv", 32, 30, 32, 0.3),
    "mlp-digits": Workload("mlp", "digits.csv", 32, 30, 16, hidden=64),
    "linear-batch1": Workload("linear", Table(2_000, 10), 1, 50, 256, 0.02, "sgd"),
}

SHAPES = {
    "odd": Workload("softmax", Table(3_001, 37, 7), 29, 30, 203, only_rates=True),
    "one-feature": Workload("linear", Table(20_000, 1), 32, 30, 32),
    "thousand-features": Workload("logistic", Table(4_000, 1_000, 2), 32, 20, 16),
    "40000-features": Workload("logistic", Table(300, 40_000, 2), 32, 20, 4),
    "categories": Workload("logistic", Categories(20_000, 8, 40), 32, 20, 16),
    "400000-rows": Workload("logistic", Table(400_000, 50, 2), 64, 12, 4),
    "batch-1": Workload("logistic", Table(2_000, 20, 2), 1, 20, 16),
    "batch-7": Workload("softmax", "digits.csv", 7, 20, 8),
    "batch-500": Workload("logistic", Table(20_000, 100, 2), 500, 20, 32),
    "batch-full": Workload("softmax", "digits.csv", "full", 100, 16),
    "mlp-narrow": Workload("mlp", "digits.csv", 32, 30, 16, hidden=8),
    "mlp-wide": Workload("mlp", "digits.csv", 32, 10, 4, hidden=512),
    "mlp-deep": Workload("mlp", "digits.csv", 32, 10, 4, hidden=64, layers=5),
    "mlp-regression": Workload("mlp-regression", Table(2_000, 10), 32, 30, 16, hidden=32),
    "mlp-784-256-10": Workload("mlp", Table(5_000, 784, 10), 64, 10, 6, 0.01, hidden=256, only_rates=True),
}

RULES = {
    "schedule-free-logistic": Workload("logistic", "breast-cancer.csv", 32, 50, 64, 1.0, "schedule-free"),
    "schedule-free-large": Workload("logistic", Table(20_000, 100, 2), 64, 20, 64, 0.1, "schedule-free"),
    "schedule-free-mlp": Workload("mlp", "digits.csv", 32, 20, 4, 0.1, "schedule-free", hidden=64),
    "prodigy-logistic": Workload("logistic", "breast-cancer.csv", 32, 50, 64, 3.0, "prodigy", lowest_rate=0.03),
    "prodigy-large": Workload("logistic", Table(20_000, 100, 2), 64, 20, 64, 3.0, "prodigy", lowest_rate=0.03),
    "prodigy-mlp": Workload("mlp", "digits.csv", 32, 20, 4, 3.0, "prodigy", hidden=64, lowest_rate=0.03),
    "muon-softmax": Workload("softmax", "digits.csv", 32, 20, 8, 0.1, "muon"),
    "muon-mlp": Workload("mlp", "digits.csv", 32, 10, 2, 0.02, "muon", hidden=64),
    "gelu-dropout-clip": Workload("mlp", "digits.csv", 32, 20, 4, hidden=64, more_params='activation = "gelu"\ndropout = 0.2\nclip = 1'),
}
