"""Watches a library's functions without changing what they do, and tells sweep what it saw."""

from __future__ import annotations

import _thread
import os
import sys

# Importing typing would slow the start of every Python.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


class Journal:
    """A file of JSON lines that all processes of one run append to, and that sweep follows."""

    def __init__(self, variable: str) -> None:
        self.path = os.environ.get(variable, "")
        self.failed = False

    def write(self, **entry: object) -> None:
        import json

        append(self.path, json.dumps(entry) + "\n")

    def guard(self, function: Callable[..., object], *args: object) -> None:
        """Calls function. An error goes to sweep, which then doubts the run's values, and never to the program."""
        try:
            function(*args)
        except Exception as error:
            if self.failed or not self.path:
                return
            self.failed = True
            try:
                append(self.path + ".failed", repr(error) + "\n")
            except Exception:
                pass


def append(path: str, line: str) -> None:
    # One write keeps the lines of several processes apart. A file kept open could be closed by the program.
    data = line.encode()
    descriptor = open_to_append(path)
    try:
        if os.write(descriptor, data) < len(data):
            raise OSError("no space left for " + path)
    finally:
        os.close(descriptor)


def open_to_append(path: str) -> int:
    if sys.platform == "win32":
        # Here O_APPEND seeks and then writes, so that two writers can overwrite each other. The system's own mode cannot.
        import _winapi
        import msvcrt

        append_only = 0x0004 | 0x00100000  # FILE_APPEND_DATA | SYNCHRONIZE
        share_all = 0x7
        open_always = 4
        return msvcrt.open_osfhandle(_winapi.CreateFile(path, append_only, share_all, 0, open_always, 0, 0), 0)
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)


class Flag:
    """Marks the threads that are inside a `with` block on it."""

    def __init__(self) -> None:
        self.threads: list[int] = []

    def in_this_thread(self) -> bool:
        return _thread.get_ident() in self.threads

    def in_any_thread(self) -> bool:
        return bool(self.threads)

    def __enter__(self) -> None:
        self.threads.append(_thread.get_ident())

    def __exit__(self, *error: object) -> None:
        self.threads.remove(_thread.get_ident())


def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Sends calls of a function or method to wrapper, with the original as the first argument."""
    import functools

    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, wrapped)


class ImportWatcher:
    """An entry of sys.meta_path that patches certain modules once the program has imported them."""

    def __init__(self, journal: Journal, patches: dict[str, Callable[[Any], None]]) -> None:
        self.journal = journal
        self.patches = patches
        self.searching: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.patches or name in self.searching:
            return None
        self.searching.add(name)
        try:
            for finder in list(sys.meta_path):
                spec: ModuleSpec | None = getattr(finder, "find_spec", lambda *_: None)(name, path, target)
                if spec is not None:
                    self.journal.guard(self.patch_after_loading, spec)
                    return spec
            return None
        finally:
            self.searching.discard(name)

    def patch_after_loading(self, spec: ModuleSpec) -> None:
        def load(original: Callable[[ModuleType], None], module: ModuleType) -> None:
            original(module)
            # One loader may serve many modules.
            if module.__name__ == spec.name:
                self.journal.guard(self.patches[spec.name], module)

        wrap(spec.loader, "exec_module", load)
