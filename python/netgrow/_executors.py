"""Hands a job's tasks to a concurrent.futures executor."""

from __future__ import annotations

import concurrent.futures
import itertools
import pickle
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._calls import Watcher
from ._workers import Answer, Task, other_version, perform

if TYPE_CHECKING:
    from ._native import _Call, _Input

# Results that have come back are saved once none has come for this long.
IDLE_SECONDS = 1.0
# An executor may copy each task as it is submitted, so tasks with large inputs wait their turn.
MOST_PENDING_BYTES = 2**31
LEAST_PENDING_TASKS = 16


def _work(version: str, *task: object) -> Answer:
    """Workers find this function by its name, which every release must therefore keep."""
    return perform(version, *task)


def _content(path: str) -> bytes:
    if not Path(path).is_file():
        raise ValueError(f"{path!r} is no regular file, so it cannot be sent to the workers")
    return Path(path).read_bytes()


def _tasks(graph: _Input, listed: list[tuple[str, list[str]]]) -> list[Task]:
    """Adds the content of their input files, each of which is read once."""
    contents = {path: _content(path) for path in {path for _, paths in listed for path in paths}}
    return [Task(text, graph, {path: contents[path] for path in paths}) for text, paths in listed]


def _answer(future: Future[Answer]) -> Answer:
    try:
        return future.result()
    except TypeError as error:
        # The first release checks no version, and fails on the number of arguments.
        raise other_version("an earlier version") from error


def _collect(
    executor: Executor, tasks: list[Task], job: _native.SplitJob, watcher: Watcher
) -> None:
    """Gives the job each result as it comes. On any exception, tasks not begun are cancelled."""
    if not tasks:
        return
    largest = max(tasks, key=lambda task: sum(map(len, task.files.values())))
    most_pending = max(LEAST_PENDING_TASKS, MOST_PENDING_BYTES // len(pickle.dumps(largest)))
    waiting, finished = iter(tasks), 0
    pending: set[Future[Answer]] = set()
    try:
        while finished < len(tasks):
            for task in itertools.islice(waiting, most_pending - len(pending)):
                pending.add(executor.submit(_work, _native.VERSION, *task))
            done, pending = concurrent.futures.wait(pending, IDLE_SECONDS, "FIRST_COMPLETED")
            # A failure must not cost the results that came with it.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                result, notes = _answer(future)
                job.accept(result)
                for note in notes:
                    if note not in watcher.notes:
                        watcher.note(note)
            if not done:
                job.save()
            finished += len(done)
            watcher.show("tasks", finished, len(tasks))
    finally:
        for future in pending:
            future.cancel()


def _start_workers(executor: Executor) -> None:
    """A pool forks at its first task, which must come before the job opens or starts anything.

    Workers would share a study's lock, and keep it if this process were killed.
    """
    if isinstance(executor, ProcessPoolExecutor):
        executor.submit(int)


def run(call: _Call, executor: Executor, watcher: Watcher) -> _native.Outcome:
    _start_workers(executor)
    # A study in memory is part of each task's text already.
    graph = call[3] if isinstance(call[3], tuple) else None
    with closing(_native.SplitJob(call, watcher)) as job:
        _collect(executor, _tasks(graph, job.tasks()), job, watcher)
        return job.finish(watcher)
