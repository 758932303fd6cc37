"""Write the histories that Optax gives in float64, for the tests of internal/runner/train.

bench/run references
"""

import itertools
import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_disable_most_optimizations", True)  # compiling is nearly all of the work

FOLDER = Path(__file__).resolve().parent.parent / "internal/runner/train/testdata/reference"
DATA = {"linear": "linear", "logistic": "logistic", "softmax": "softmax", "mlp": "softmax", "mlp-regression": "linear"}
ACTIVATIONS = {"relu": jax.nn.relu, "tanh": jnp.tanh, "gelu": lambda x: jax.nn.gelu(x, approximate=False)}
EPOCHS = 8
# A network's inputs are not in the file's order, and that decides which starting weights each gets.
# A saved model lists them. The target comes last.
COLUMN_ORDER = {"mlp": [2, 0, 1, 3, 4], "mlp-regression": [4, 3, 0, 1, 2, 5]}
# The random streams of internal/tasks/random.go.
WEIGHT_STREAM = 3
DROPOUT_STREAM = 1 << 33

Array = Any
Params = dict[str, Any]


def draws(stream: int) -> Iterator[int]:
    """The 64-bit numbers of one stream of seed 0: PCG with the DXSM output, as in Go's math/rand/v2."""
    scramble = 0x9E3779B97F4A7C15
    state = scramble << 64 | (stream + 1) * scramble % 2**64
    while True:
        state = (state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F) % 2**128
        high, low = divmod(state, 2**64)
        high = (high ^ high >> 32) * 0xDA942042E4DD58B5 % 2**64
        yield (high ^ high >> 48) * (low | 1) % 2**64


def starting_layers(sizes: list[int]) -> list[Array]:
    numbers = draws(WEIGHT_STREAM)
    layers = []
    for inputs, units in itertools.pairwise(sizes):
        uniform = np.array([next(numbers) % 2**53 / 2**53 for _ in range(inputs * units)]).reshape(inputs, units)
        weights = (2 * uniform - 1) / math.sqrt(inputs) if len(sizes) > 2 else np.zeros((inputs, units))
        layers.append((jnp.asarray(weights), jnp.zeros(units)))
    return layers


def dropout_factors(numbers: Iterator[int], rows: int, units: int, share: float) -> Array:
    """Each draw serves two units of a row, with its highest 24 bits and its lowest."""
    pairs = [(draw >> 40, draw % 2**24) for draw in itertools.islice(numbers, rows * math.ceil(units / 2))]
    uniform = np.array(pairs).reshape(rows, -1)[:, :units] / 2**24
    return (uniform >= share) / (1 - share)


def load(task: str) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    train, val = (np.loadtxt(FOLDER / f"{DATA[task]}-{part}.csv", delimiter=",", skiprows=1) for part in ("train", "val"))
    if task in COLUMN_ORDER:
        train, val = train[:, COLUMN_ORDER[task]], val[:, COLUMN_ORDER[task]]
    scaled = slice(None) if DATA[task] == "linear" else slice(-1)
    mean, spread = train[:, scaled].mean(0), train[:, scaled].std(0)
    for table in (train, val):
        table[:, scaled] = (table[:, scaled] - mean) / spread
    return (train[:, :-1], train[:, -1]), (val[:, :-1], val[:, -1])


def schedule(p: Params, updates: int) -> Callable[[Array], Array]:
    """The rate after so many updates, which is how Optax counts."""
    lr, lowest = p["lr"], p.get("lr_min", 0.0)
    falling = round(p.get("decay_share", 0.2) * updates)
    rate = {
        "constant": optax.constant_schedule(lr),
        "cosine": optax.cosine_decay_schedule(lr, updates, lowest / lr),
        "wsd": optax.linear_schedule(lr, lowest, falling, transition_begin=updates - falling),
    }[p.get("schedule", "constant")]
    warmup = p.get("warmup", 1)
    warmup *= updates if warmup < 1 else 1
    return lambda count: rate(count) * jnp.minimum(1, (count + 1) / warmup)


def rule(p: Params, updates: int) -> Any:
    """Only what a case names is passed on, so the rest has Optax's defaults."""

    def given(**names: str) -> Params:
        return {theirs: p[ours] for theirs, ours in names.items() if ours in p}

    lr = [schedule(p, updates)] if "lr" in p else []
    shared = given(eps="eps", weight_decay="weight_decay")
    betas = {"betas": (p["beta1"], p["beta2"])} if "beta1" in p else {}
    rules: dict[str, Callable[[], Any]] = {
        "sgd": lambda: optax.chain(optax.add_decayed_weights(p.get("weight_decay", 0.0)), optax.sgd(*lr)),
        "adam": lambda: optax.adam(*lr),
        "schedule-free": lambda: optax.contrib.schedule_free_adamw(*lr, **shared, **given(b1="beta1", b2="beta2")),
        "prodigy": lambda: optax.contrib.prodigy(*lr, **shared, **betas, **given(estim_lr0="d0", estim_lr_coef="d_coef")),
        "muon": lambda: optax.contrib.muon(*lr, **shared, **given(beta="beta", adam_b1="beta1", adam_b2="beta2")),
    }
    return optax.chain(optax.clip_by_global_norm(p.get("clip", math.inf)), rules[p["optimizer"]]())


def history(task: str, p: Params) -> dict[str, list[float]]:
    (x, y), val = load(task)
    hidden = [p["hidden"]] * p.get("layers", 1) if "hidden" in p else []
    layers = starting_layers([x.shape[1], *hidden, int(y.max()) + 1 if DATA[task] == "softmax" else 1])
    size = len(x) if p["batch_size"] == "full" else p["batch_size"]
    batches = [slice(start, start + size) for start in range(0, len(x), size)]
    updates = p.get("updates", EPOCHS * len(batches))
    optimizer = rule(p, updates)

    def loss(layers: list[Array], x: Array, y: Array, factors: list[Array]) -> Array:
        for (weights, bias), factor in zip(layers[:-1], factors, strict=True):
            x = factor * ACTIVATIONS[p.get("activation", "relu")](x @ weights + bias)
        out = x @ layers[-1][0] + layers[-1][1]
        if DATA[task] == "linear":
            return jnp.mean((out[:, 0] - y) ** 2)
        if task == "logistic":
            return optax.sigmoid_binary_cross_entropy(out[:, 0], y).mean()
        return optax.softmax_cross_entropy_with_integer_labels(out, y.astype(int)).mean()

    def step(layers: list[Array], state: Any, *batch: Array) -> Any:
        value, gradient = jax.value_and_grad(loss)(layers, *batch)
        change, state = optimizer.update(gradient, state, layers)
        return optax.apply_updates(layers, change), state, value

    compiled = jax.jit(step)
    state = optimizer.init(layers)
    curves: dict[str, list[float]] = {"loss": [], "val_loss": []}
    for epoch in range(math.ceil(updates / len(batches))):
        numbers = draws(DROPOUT_STREAM + epoch + 1)
        losses = []
        for rows in batches[: updates - epoch * len(batches)]:
            factors = [dropout_factors(numbers, len(y[rows]), units, p.get("dropout", 0)) for units in hidden]
            layers, state, value = compiled(layers, state, x[rows], y[rows], factors)
            losses += [float(value)] * len(y[rows])
        result = optax.contrib.schedule_free_eval_params(state[1], layers) if p["optimizer"] == "schedule-free" else layers
        curves["loss"].append(float(f"{np.mean(losses):.9g}"))
        curves["val_loss"].append(float(f"{loss(result, *val, [1] * len(hidden)):.9g}"))
    return curves


def cases() -> Iterator[tuple[str, Params]]:
    averages = {"beta1": 0.8, "beta2": 0.95, "eps": 1e-4, "weight_decay": 0.05}
    for task in DATA:
        model = {"batch_size": 16} | ({"hidden": 19, "layers": 2} if "mlp" in task else {})
        yield task, model | {"optimizer": "schedule-free"}
        yield task, model | {"optimizer": "schedule-free", "lr": 0.03, "warmup": 6, "updates": 30} | averages
        yield task, model | {"optimizer": "prodigy"}
        yield task, model | {"optimizer": "prodigy", "lr": 0.7, "d0": 1e-3, "d_coef": 0.5, "schedule": "cosine"} | averages
        yield task, model | {"optimizer": "muon", "lr": 0.02}
        yield task, model | {"optimizer": "muon", "lr": 0.05, "beta": 0.7, "batch_size": 31, "clip": 0.3} | averages
        yield task, model | {"optimizer": "sgd", "lr": 0.1, "clip": 0.4, "weight_decay": 0.03}
        yield task, model | {"optimizer": "adam", "lr": 0.02, "schedule": "wsd", "warmup": 4, "updates": 30}
    yield "linear", {"optimizer": "sgd", "lr": 0.1, "batch_size": 7, "schedule": "wsd", "decay_share": 0.5, "lr_min": 0.01}
    yield "linear", {"optimizer": "sgd", "lr": 0.1, "batch_size": 7, "warmup": 0.3}
    for task, activation, dropout in itertools.product(("mlp", "mlp-regression"), ACTIVATIONS, (0, 0.3)):
        optimizer = {"optimizer": "sgd", "lr": 0.2} if task == "mlp" else {"optimizer": "adam", "lr": 0.02}
        yield task, optimizer | {"batch_size": 16, "hidden": 19, "layers": 2, "activation": activation, "dropout": dropout}


if __name__ == "__main__":
    lines = [json.dumps({"task": task, "data": DATA[task], "epochs": EPOCHS, "params": p} | history(task, p)) for task, p in cases()]
    (FOLDER / "optax.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
