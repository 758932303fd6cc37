"""Writes two studies with real Optuna, to the file that the argument names. study.db came from Optuna 4.8."""

import sys

import optuna

optuna.logging.set_verbosity(optuna.logging.ERROR)
storage = "sqlite:///" + sys.argv[1]


def single(trial: optuna.Trial) -> float:
    x = trial.suggest_float("x", -2, 2)
    trial.suggest_float("lr", 1e-4, 1, log=True)
    trial.suggest_int("depth", 2, 8, step=2)
    trial.suggest_categorical("kind", ["a", "b", None, True, 1.0])
    trial.set_user_attr("host", "laptop")
    trial.set_user_attr("folds", [1, 2])
    for step in range(3):
        trial.report((x - 1) ** 2 + 3 - step, step)
        if trial.number == 1 and step == 1:
            raise optuna.TrialPruned
    if trial.number == 2:
        raise ValueError
    if trial.number == 3:
        trial.report(float("nan"), 3)
        return float("inf")
    return (x - 1) ** 2


def double(trial: optuna.Trial) -> tuple[float, float]:
    size = trial.suggest_int("size", 1, 100)
    return size / 100, float(size)


study = optuna.create_study(storage=storage, study_name="bowl", sampler=optuna.samplers.RandomSampler(0))
study.set_user_attr("project", "demo")
study.optimize(single, n_trials=8, catch=[ValueError])
study.ask()
study.enqueue_trial({"x": 0.5})
study = optuna.create_study(
    storage=storage, study_name="two", directions=["maximize", "minimize"], sampler=optuna.samplers.RandomSampler(0)
)
study.set_metric_names(["accuracy", "latency"])
study.optimize(double, n_trials=3)
