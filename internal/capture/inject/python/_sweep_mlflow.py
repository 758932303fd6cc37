"""Tells sweep when a program starts an MLflow run at a tracking URI of its own, where sweep cannot see it."""

from __future__ import annotations

import os
import sys

from _sweep_hooks import ImportWatcher, Journal, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

journal = Journal("SWEEP_MLFLOW_JOURNAL")


def check_uri(client: Any) -> None:
    if client.tracking_uri.rstrip("/") != os.environ.get("SWEEP_MLFLOW_URI"):
        journal.write(elsewhere=True)  # The URI itself may hold a password.


def create_run(original: Callable[..., Any], client: Any, *args: Any, **kwargs: Any) -> Any:
    journal.guard(check_uri, client)
    return original(client, *args, **kwargs)


def patch_client(module: Any) -> None:
    wrap(module.TrackingServiceClient, "create_run", create_run)


def install() -> None:
    if journal.path:
        sys.meta_path.insert(0, ImportWatcher(journal, {"mlflow.tracking._tracking_service.client": patch_client}))
