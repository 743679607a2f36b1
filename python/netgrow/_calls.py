"""Keyword arguments as the command's options, and a running job's progress."""

from __future__ import annotations

import logging
import os
import sys
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

PROGRAM = [sys.executable, "-m", "netgrow"]
LOG = logging.getLogger("netgrow")
# A job that ends sooner gets no bar.
BAR_AFTER_SECONDS = 0.4


def as_text(options: Mapping[str, object]) -> list[tuple[str, str]]:
    """None leaves an option out, and a list or a dict gives it once for each entry."""
    pairs: list[tuple[str, str]] = []
    for name, value in options.items():
        if value is None:
            continue
        if isinstance(value, (int, float, str)):
            pairs.append((name, str(value)))
        elif callable(value):
            raise ValueError(f"{name} takes a formula as text, such as 'k^0.5', and no function")  # noqa: TRY004
        elif isinstance(value, os.PathLike):
            pairs.append((name, os.fsdecode(value)))
        elif isinstance(value, Mapping):
            pairs += [(name, f"{key}={entry}") for key, entry in value.items()]
        elif isinstance(value, Iterable) and getattr(value, "ndim", None) != 0:
            pairs += [pair for entry in value for pair in as_text({name: entry})]
        else:
            pairs.append((name, str(value)))
    return pairs


class Watcher:
    """Logs notes, and shows a bar: always, never, or with None on a terminal and in a notebook."""

    def __init__(self, progress: bool | None) -> None:
        self.progress = progress
        self.start = time.monotonic()
        self.stage = ("", 0)
        self.bar: tqdm[Any] | None = None
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)
        LOG.warning("%s", message)

    def show(self, stage: str, done: int, total: int) -> None:
        if self.progress is None:
            self.progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if not self.progress or not total or time.monotonic() - self.start < BAR_AFTER_SECONDS:
            return
        if self.bar is None or self.stage != (stage, total):
            from tqdm import tqdm

            self.close()
            layout = "{desc} {bar} {percentage:3.0f}%  ETA {remaining}"
            self.bar = tqdm(
                desc=stage, total=total, initial=min(done, total), leave=False, bar_format=layout
            )
            self.stage = (stage, total)
        self.bar.update(min(done, total) - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
