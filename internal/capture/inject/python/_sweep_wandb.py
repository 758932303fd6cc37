"""Gives a disabled wandb run the sweep's parameters, as any other gets them: over the script's own, and locked."""

from __future__ import annotations

import sys

from _sweep_hooks import ImportWatcher, Journal, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

journal = Journal("SWEEP_WANDB_JOURNAL")


def install() -> None:
    if journal.path:
        sys.meta_path.insert(0, ImportWatcher(journal, {"wandb.sdk.wandb_init": patch}))


def patch(module: Any) -> None:
    def make_disabled_run(original: Callable[..., Any], starter: Any, *args: Any, **kwargs: Any) -> Any:
        journal.guard(journal.write)
        config = args[0] if args else kwargs.get("config")
        swept = getattr(config, "sweep_no_artifacts", None)
        if not swept:
            return original(starter, *args, **kwargs)
        # Left there, a parameter that differs from the script's default raises ConfigError.
        parameters = dict(swept)
        swept.clear()
        run = original(starter, *args, **kwargs)
        run._config.merge_locked(parameters, user="sweep", _allow_val_change=True)
        return run

    if hasattr(getattr(module, "_WandbInit", None), "make_disabled_run"):
        wrap(module._WandbInit, "make_disabled_run", make_disabled_run)
