"""The epochs that a search needs on LCBench's learning curves, beside Optuna.

bench/run lcbench FOLDER [SEEDS]

The folder holds model.onnx and encoding.json: the surrogate of LCBench in YAHPO Gym 1.0.2 (github.com/slds-lmu/yahpo_data).
sweep runs each trial as a program, which is curl.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from curves import Config, Problem, Range, by_sweep_as_program, compare
from harness import build

TASKS = ["3945", "126026", "167104", "167168", "167190", "168330", "189862", "189906"]
RANDOM_CONFIGS = 20_000
SECONDS, ACCURACY = 0, 1  # among the model's outputs


class Task(Problem):
    epochs = 52
    metric = "val_accuracy"
    sign = -1
    space = {  # in the model's order
        "batch_size": Range(16, 512, log=True, whole=True),
        "learning_rate": Range(1e-4, 0.1, log=True),
        "momentum": Range(0.1, 0.99),
        "weight_decay": Range(1e-5, 0.1),
        "num_layers": Range(1, 5, whole=True),
        "max_units": Range(64, 1024, log=True, whole=True),
        "max_dropout": Range(0.0, 1.0),
    }

    def __init__(self, name: str, code: int, model: Any) -> None:
        self.name = name
        self.code = code
        self.model = model

    def predict(self, inputs: Any) -> Any:
        """The model's outputs for rows of an epoch and the parameters."""
        codes = np.full((len(inputs), 1), self.code, dtype="i4")
        return self.model.run(None, {"x_cat": codes, "x_cont": np.asarray(inputs, dtype="f4")})[0].astype(float)

    def outputs(self, config: Config) -> Any:
        return self.predict([[epoch, *(config[name] for name in self.space)] for epoch in range(1, self.epochs + 1)])

    def curve(self, config: Config) -> list[float]:
        return [float(value) for value in self.outputs(config)[:, ACCURACY]]

    def random_outputs(self) -> Any:
        rng = np.random.default_rng(0)
        columns = [axis.draw(rng, RANDOM_CONFIGS) for axis in self.space.values()]
        return self.predict(np.stack([np.full(RANDOM_CONFIGS, self.epochs), *columns], 1))

    def random_losses(self) -> Any:
        return -self.random_outputs()[:, ACCURACY]


def cases(usage: str | None) -> list[Any]:
    """Each task with each of its search seeds, as the command line asks. The tasks share no seed, and so no lucky first draw."""
    if len(sys.argv) < 2:
        sys.exit(usage)
    folder = Path(sys.argv[1])
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
    codes = json.loads((folder / "encoding.json").read_text())["OpenML_task_id"]
    tasks = [Task(name, codes[name], model) for name in TASKS]
    return [(task, 100 * task.code + seed) for task in tasks for seed in range(seeds)]


if __name__ == "__main__":
    chosen = cases(__doc__)
    build()
    compare("LCBench, mean regret", chosen, by_sweep_as_program)
