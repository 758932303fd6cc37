"""Shows in the output that several copies of the program print, where their own lines may not.

The notice goes into the stream itself, so that it comes before the copy's lines, also when the log is read again.
"""

from __future__ import annotations

import os
import sys

from _sweep_hooks import ImportWatcher, Journal, wrap
from _sweep_tensorboard import ranks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# It has no file, since a failure here loses no value.
journal = Journal("")


def install() -> None:
    watch_streams()
    sys.meta_path.insert(0, ImportWatcher(journal, {"torch.distributed.distributed_c10d": patch_torch}))


def patch_torch(module: Any) -> None:
    """A copy from torch.multiprocessing.spawn has no rank until it joins the others."""

    def join(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        journal.guard(watch_streams)
        return result

    wrap(module, "init_process_group", join)


def watch_streams() -> None:
    numbers = [entry.partition("=")[2] for entry in ranks()]
    rank = next((number for number in numbers if number.isdigit() and int(number) > 0), None)
    if rank is None:
        return
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None and is_shared(stream) and "write" not in vars(stream):
            announce_first_write(stream, f"\n[rank {rank}] sweep: several copies of the program print here\n")


def is_shared(stream: Any) -> bool:
    """A stream that goes to a file is not read by sweep."""
    import stat

    return not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)


def announce_first_write(stream: Any, notice: str) -> None:
    notices = [notice]

    def write(original: Callable[[str], int], text: str) -> int:
        if notices and text.strip():
            original(notices.pop())
        return original(text)

    wrap(stream, "write", write)
