"""Hands a job's shares to a concurrent.futures executor."""

from __future__ import annotations

import concurrent.futures
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._calls import Watcher

if TYPE_CHECKING:
    from ._native import _Call

# Results that have come back are saved once none has come for this long.
IDLE_SECONDS = 1.0


def _grow_share(call: _Call, seed: int, replicas: tuple[int, int]) -> str:
    return _native.grow_share(call, seed, replicas, Watcher(False))


def _work(task: str) -> str:
    return _native.work(task, Watcher(False))


def _collect(
    executor: concurrent.futures.Executor,
    calls: Iterable[tuple[Any, ...]],
    watcher: Watcher,
    take: Callable[[str], None],
    idle: Callable[[], None] = lambda: None,
) -> None:
    """Gives `take` each result as it comes. On any exception, those not begun are cancelled."""
    pending: set[concurrent.futures.Future[str]] = set()
    try:
        pending.update(executor.submit(*call) for call in calls)
        total = len(pending)
        while pending:
            done, pending = concurrent.futures.wait(pending, IDLE_SECONDS, "FIRST_COMPLETED")
            # A failure must not cost the results that came with it.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                take(future.result())
            if not done:
                idle()
            watcher.show("tasks", total - len(pending), total)
    finally:
        for future in pending:
            future.cancel()


def ensemble(
    call: _Call, executor: concurrent.futures.Executor, watcher: Watcher
) -> _native.Outcome:
    start = time.monotonic()
    seed, ranges = _native.cut(call, watcher)
    command, model, options, graph = call
    # The files to save are this process's.
    remote = command, model, [pair for pair in options if pair[0] not in ("output", "plot")], graph
    shares: list[str] = []
    _collect(
        executor, ((_grow_share, remote, seed, part) for part in ranges), watcher, shares.append
    )
    return _native.join_shares(call, seed, shares, time.monotonic() - start, watcher)


def sweep(call: _Call, executor: concurrent.futures.Executor, watcher: Watcher) -> _native.Outcome:
    held = _native.Sweep(call, watcher)
    try:
        _collect(
            executor, ((_work, task) for task in held.tasks()), watcher, held.accept, held.save
        )
        return held.finish(watcher)
    finally:
        held.close()
