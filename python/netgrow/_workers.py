"""What a worker does with a task. It relies on no file and no working folder of the caller's."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._calls import Watcher

if TYPE_CHECKING:
    from ._native import _Input

# A task's result, and its notes.
Answer: TypeAlias = tuple[str, list[str]]


class Task(NamedTuple):
    """Some of the work of an ensemble or a study."""

    text: str
    # An ensemble's start graph, if the caller gave it in memory.
    graph: _Input
    # The content of each input file, by the caller's path.
    files: dict[str, bytes]


class _NoteKeeper(Watcher):
    """Keeps notes for the caller to log, and has them name the caller's files."""

    def __init__(self, copies: dict[str, str]) -> None:
        super().__init__(progress=False)
        self.copies = copies

    def note(self, message: str) -> None:
        for path, copy in self.copies.items():
            message = message.replace(copy, path)
        self.notes.append(message)


def other_version(which: str) -> RuntimeError:
    return RuntimeError(
        f"a worker has {which} of netgrow, which may give other numbers; "
        "install the caller's version on every worker"
    )


def perform(version: str, *fields: Any) -> Answer:
    """The version is checked first, as another one may have other fields."""
    if version != _native.VERSION:
        raise other_version(f"version {_native.VERSION} in place of {version}")
    task = Task(*fields)
    with ExitStack() as stack:
        copies = {}
        for path, content in task.files.items():
            # A copy keeps the file's name, which can tell its format.
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), Path(path).name)
            copy.write_bytes(content)
            copies[path] = str(copy)
        keeper = _NoteKeeper(copies)
        return _native.run_task(task.text, task.graph, copies, keeper), keeper.notes
