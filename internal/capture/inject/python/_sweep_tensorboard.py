"""Tells sweep which event files are this run's.

The writers that are written in Python also hand over each scalar as it is added. They may buffer for minutes, and two
of tensorboardX's that start in one second even share a file.
"""

from __future__ import annotations

import os
import sys

from _sweep_hooks import Flag, ImportWatcher, Journal, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

RANK_VARIABLES = ("RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID", "OMPI_COMM_WORLD_RANK", "PMI_RANK")
STRING_TYPE = 7  # DT_STRING in TensorFlow's types.proto

journal = Journal("SWEEP_TENSORBOARD_JOURNAL")
# Set while scalars are added that sweep gets from a better source.
muted = Flag()
creating_writer = Flag()
known_files: set[str] = set()


def install() -> None:
    if not journal.path:
        return
    patches = {
        "tensorboard.summary.writer.event_file_writer": patch_python_writer,
        "tensorboardX.event_file_writer": patch_python_writer,
        "tensorflow.python.ops.summary_ops_v2": patch_tensorflow,
    }
    sys.meta_path.insert(0, ImportWatcher(journal, dict(patches)))
    sys.addaudithook(audit)


def ranks() -> list[str]:
    """Returns the entries of the environment that may tell which copy of the program this is."""
    distributed = sys.modules.get("torch.distributed")
    if distributed and hasattr(distributed, "is_initialized") and distributed.is_initialized():
        return [f"RANK={distributed.get_rank()}"]
    return [f"{name}={os.environ[name]}" for name in RANK_VARIABLES if name in os.environ]


def encode(data: bytes) -> str:
    import binascii

    return binascii.b2a_base64(data, newline=False).decode()


def resolve(path: Any) -> str:
    name: str = os.fsdecode(path)
    if "://" in name:
        return name
    return os.path.realpath(name)


def tell(kind: str, path: str, event: bytes = b"") -> None:
    known_files.add(path)
    journal.write(kind=kind, path=encode(os.fsencode(path)), ranks=ranks(), event=encode(event))


def audit(event: str, args: tuple[Any, ...]) -> None:
    """Notices the event files of any other writer. Python calls this often, so it must return quickly."""
    try:
        if event == "open":
            journal.guard(note_open, *args)
        elif event == "shutil.copyfile":
            journal.guard(note_copy, *args)
    except Exception:
        pass  # Python is shutting down and has emptied this module, or the stack is full.


def is_event_file(path: object) -> bool:
    return isinstance(path, (str, bytes, os.PathLike)) and "tfevents" in os.path.basename(os.fsdecode(path))


def note_open(path: Any, mode: object, flags: int) -> None:
    if not flags & (os.O_WRONLY | os.O_RDWR) or creating_writer.in_any_thread() or not is_event_file(path):
        return
    path = resolve(path)
    if path not in known_files:
        tell("reopened" if os.path.exists(path) else "created", path)


def note_copy(source: Any, destination: Any) -> None:
    if is_event_file(destination):
        tell("copied", resolve(destination))


def patch_python_writer(module: Any) -> None:
    import weakref

    paths: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()

    def note_writer(writer: Any) -> None:
        # tensorboardX keeps the name in an inner writer.
        paths[writer] = resolve(getattr(writer, "_ev_writer", writer)._file_name)
        tell("relayed", paths[writer])

    def relay(writer: Any, event: Any) -> None:
        if muted.in_this_thread() or not any(is_scalar(value) for value in event.summary.value):
            return
        if writer not in paths:  # it was copied or unpickled
            note_writer(writer)
        tell("relayed", paths[writer], event.SerializeToString())

    def create(original: Callable[..., None], writer: Any, /, *args: Any, **kwargs: Any) -> None:
        with creating_writer:
            original(writer, *args, **kwargs)
            journal.guard(note_writer, writer)

    def add_event(original: Callable[..., Any], writer: Any, event: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(writer, event, *args, **kwargs)
        journal.guard(relay, writer, event)
        return result

    wrap(module.EventFileWriter, "add_event", add_event)
    wrap(module.EventFileWriter, "__init__", create)


def is_scalar(value: Any) -> bool:
    if value.HasField("tensor"):
        return bool(value.tensor.dtype != STRING_TYPE and not value.tensor.tensor_shape.dim)
    return bool(value.HasField("simple_value"))


def patch_tensorflow(module: Any) -> None:
    """TensorFlow writes from C++, to a file that it names after the host and the process."""

    def note_files(folder: Any) -> None:
        import socket

        if not isinstance(folder, (str, os.PathLike)) or not os.path.isdir(folder):
            return
        signature = f".{socket.gethostname()}.{os.getpid()}."
        for name in os.listdir(folder):
            path = os.path.join(resolve(folder), name)
            if is_event_file(name) and signature in name and path not in known_files:
                tell("created", path)

    def create(original: Callable[..., Any], /, logdir: Any, max_queue: Any = None, *args: Any, **kwargs: Any) -> Any:
        # By default, ten events may wait in a queue for minutes, which is too late to prune by.
        writer = original(logdir, 0 if max_queue is None else max_queue, *args, **kwargs)
        journal.guard(note_files, logdir)
        return writer

    if hasattr(module, "create_file_writer_v2"):
        wrap(module, "create_file_writer_v2", create)
