"""Tells sweep what a LightningModule logs, as soon as the Trainer has worked it out.

It watches the Trainer's logger connector. A callback would not do: it would show in the program's list of callbacks,
could not tell new values from those of earlier epochs, and by asking for them would have them computed too early.
Everything read here has been computed and cached already, so reading it makes no rank wait for another.
"""

from __future__ import annotations

import os
import sys
import time

import _sweep_tensorboard
from _sweep_hooks import Flag, ImportWatcher, Journal, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

journal = Journal("SWEEP_LIGHTNING_JOURNAL")
# Set during the Tuner's trial runs, which are no part of the training.
tuning = Flag()
# Holds the Trainer's method while it passes values to its loggers.
logging_methods: list[str] = []
# The names that fit has passed to them.
fit_names: set[str] = set()


def install() -> None:
    if not journal.path:
        return
    patches: dict[str, Callable[[Any], None]] = {}
    for package in ("lightning.pytorch", "pytorch_lightning"):
        patches[package + ".trainer.connectors.logger_connector.logger_connector"] = patch_connector
        patches[package + ".tuner.lr_finder"] = patch_tuner
        patches[package + ".tuner.batch_size_scaling"] = patch_tuner
        patches[package + ".loggers.wandb"] = patch_wandb_logger
        patches[package + ".loggers.mlflow"] = patch_mlflow_logger
    sys.meta_path.insert(0, ImportWatcher(journal, patches))


class Call:
    """One call of fit, validate or test."""

    def __init__(self) -> None:
        self.id = os.urandom(8).hex()
        # The values of the evaluation under way, which arrive one data loader at a time.
        self.evaluation: dict[str, Any] = {}

    def collect_evaluation(self, connector: Any) -> None:
        self.evaluation.update(connector.metrics["callback"])

    def end_evaluation(self, connector: Any) -> None:
        function = connector.trainer.state.fn.value
        self.write(connector.trainer, "val" if function == "fit" else function, self.evaluation)
        self.evaluation = {}

    def end_batch(self, connector: Any) -> None:
        trainer = connector.trainer
        if not counts_steps(trainer) or not connector.should_update_logs:
            return
        if not (trainer.lightning_module.automatic_optimization and trainer.fit_loop._should_accumulate()):
            self.write(trainer, "train", without_aliases(connector.metrics["callback"]))

    def end_epoch(self, connector: Any) -> None:
        trainer = connector.trainer
        last_batch = without_aliases(trainer._results.metrics(True)["callback"])
        self.write(trainer, "train", {**last_batch, **connector.metrics["callback"]})

    def write(self, trainer: Any, stage: str, values: dict[str, Any]) -> None:
        step = 0
        if stage in ("train", "val"):
            step = trainer.global_step if counts_steps(trainer) else trainer.current_epoch
        # As text, because JSON has no NaN.
        numbers = {name: repr(float(value)) for name, value in values.items() if is_number(value)}
        journal.write(call=self.id, stage=stage, step=step, time=time.time(), values=numbers)


def is_number(tensor: Any) -> bool:
    return bool(tensor.numel() == 1 and not tensor.is_complex())


def without_aliases(values: dict[str, Any]) -> dict[str, Any]:
    """Leaves out `loss` where it is another name for `loss_step`. It then stands for the epoch's value alone."""
    return {name: value for name, value in values.items() if values.get(name + "_step") is not value}


def counts_steps(trainer: Any) -> bool:
    """Tells whether the Trainer's settings measure training in steps, and not in epochs."""
    if getattr(trainer, "_val_check_time_interval", None) is not None:
        return True
    interval = trainer.val_check_interval
    validates_by_epoch = isinstance(interval, float) and interval == 1.0 and trainer.check_val_every_n_epoch is not None
    ends_by_steps = trainer.max_steps not in (None, -1) and trainer.max_epochs in (None, -1)
    return ends_by_steps or not validates_by_epoch


def patch_connector(module: Any) -> None:
    import weakref

    connector_class = getattr(module, "_LoggerConnector", None) or module.LoggerConnector
    calls: weakref.WeakKeyDictionary[Any, Call] = weakref.WeakKeyDictionary()

    def observe(method: Callable[[Call, Any], None], connector: Any) -> None:
        trainer = connector.trainer
        if trainer.is_global_zero and not trainer.sanity_checking and not tuning.in_this_thread():
            if connector not in calls:
                calls[connector] = Call()
            method(calls[connector], connector)

    def before(name: str, method: Callable[[Call, Any], None]) -> None:
        def wrapper(original: Callable[..., Any], connector: Any, *args: Any, **kwargs: Any) -> Any:
            journal.guard(observe, method, connector)
            return original(connector, *args, **kwargs)

        wrap(connector_class, name, wrapper)

    def update_evaluation(original: Callable[..., Any], connector: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(connector, *args, **kwargs)
        journal.guard(observe, Call.collect_evaluation, connector)
        return result

    def begin_call(original: Callable[..., Any], connector: Any, *args: Any, **kwargs: Any) -> Any:
        journal.guard(calls.pop, connector, None)
        return original(connector, *args, **kwargs)

    def note_method(connector: Any) -> None:
        function = connector.trainer.state.fn
        if function is not None:
            logging_methods.append(function.value)

    def log_metrics(original: Callable[..., Any], connector: Any, *args: Any, **kwargs: Any) -> Any:
        if journal.failed:
            return original(connector, *args, **kwargs)
        journal.guard(note_method, connector)
        try:
            # TensorBoard gets the same values at other steps. If those reached sweep first, it could prune by them.
            with _sweep_tensorboard.muted:
                return original(connector, *args, **kwargs)
        finally:
            logging_methods.clear()

    wrap(connector_class, "reset_metrics", begin_call)
    wrap(connector_class, "update_eval_epoch_metrics", update_evaluation)
    before("log_eval_end_metrics", Call.end_evaluation)
    before("update_train_step_metrics", Call.end_batch)
    before("update_train_epoch_metrics", Call.end_epoch)
    wrap(connector_class, "log_metrics", log_metrics)


def patch_wandb_logger(module: Any) -> None:
    keep_methods_apart(module.WandbLogger, lambda _: "SWEEP_WANDB_JOURNAL" in os.environ)


def patch_mlflow_logger(module: Any) -> None:
    def logs_to_sweep(logger: Any) -> bool:
        return str(getattr(logger, "_tracking_uri", "")).rstrip("/") == os.environ.get("SWEEP_MLFLOW_URI")

    keep_methods_apart(module.MLFlowLogger, logs_to_sweep)


def keep_methods_apart(logger_class: Any, logs_to_sweep: Callable[[Any], bool]) -> None:
    """Has validate and test log fit's names as validate/NAME and test/NAME, which the logger would add to fit's series.

    What goes to a server of the user's own stays as it is.
    """

    def log_metrics(original: Callable[..., Any], logger: Any, metrics: Any, *args: Any, **kwargs: Any) -> Any:
        if logging_methods == ["fit"]:
            fit_names.update(name for name in metrics if name != "epoch")
        elif logging_methods and logs_to_sweep(logger):
            prefix = logging_methods[0] + "/"
            metrics = {prefix + name if name in fit_names else name: value for name, value in metrics.items()}
        return original(logger, metrics, *args, **kwargs)

    wrap(logger_class, "log_metrics", log_metrics)


def patch_tuner(module: Any) -> None:
    def try_loop(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        with tuning:
            return original(*args, **kwargs)

    if hasattr(module, "_try_loop_run"):
        wrap(module, "_try_loop_run", try_loop)
