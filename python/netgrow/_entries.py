"""The entries of columns as nodes or as whole numbers. None is rounded, and none may be missing."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _is_missing(entry: Any) -> bool:
    if entry is None or entry is np.ma.masked:
        return True
    try:
        # NaN and NaT differ from themselves, and pandas.NA cannot say whether it does.
        return bool(entry != entry or entry in ("", math.inf, -math.inf))  # noqa: PLR0124
    except TypeError:
        return True


def check_present(entries: Iterable[Any], what: str) -> None:
    for entry in entries:
        if type(entry) is not int and _is_missing(entry):
            raise ValueError(f"{what}: {entry!r} stands in its place")


def exact(column: Any, what: str) -> NDArray[Any]:
    """A column as an array. Entries of several types stay objects, as NumPy would round them."""
    if np.ma.is_masked(column):
        raise ValueError(f"{what}: an entry is masked")
    if not isinstance(column, list) and (array := np.asarray(column)).dtype != object:
        if array.ndim != 1:
            raise ValueError(f"a column must be flat, not of shape {array.shape}")
        if array.dtype.kind not in "iub":
            check_present(np.unique(array), what)
        return array
    entries = list(column)
    if all(kind is int or issubclass(kind, np.integer) for kind in set(map(type, entries))):
        with suppress(OverflowError):
            return np.fromiter(map(int, entries), np.int64, len(entries))
    check_present(entries, what)
    # Python compares an int with a float exactly, and NumPy does not.
    plain = (entry.item() if isinstance(entry, np.number) else entry for entry in entries)
    return np.fromiter(plain, object, len(entries))


def numbered(first: NDArray[Any], second: NDArray[Any]) -> tuple[Sequence[Any], NDArray[Any]]:
    """The nodes of two columns in sorted order, and each edge as a pair of places in that order."""
    for column in first, second:
        _check_tells_nodes_apart(column)
    if first.dtype.kind == second.dtype.kind != "O":
        distinct, ends = np.unique(np.column_stack([first, second]).ravel(), return_inverse=True)
        return distinct.tolist(), ends.reshape(-1, 2)
    columns = [first.tolist(), second.tolist()]
    try:
        nodes = dict.fromkeys(columns[0] + columns[1])
    except TypeError as error:
        raise ValueError(f"a node must be a number, text or a tuple: {error}") from None
    names = _in_order(nodes)
    places = {name: place for place, name in enumerate(names)}
    return names, np.column_stack([[places[name] for name in column] for column in columns])


def _check_tells_nodes_apart(column: NDArray[Any]) -> None:
    if column.dtype.kind == "b":
        raise ValueError("True and False are no names of nodes")
    if column.dtype.kind == "f":
        largest = float(np.abs(column).max(initial=0))
        if largest >= 2.0 ** (np.finfo(column.dtype).nmant + 1):
            raise ValueError(
                f"{column.dtype} cannot tell nodes near {largest:g} apart, so some may have "
                "merged; load them as integers or as text"
            )


def _in_order(nodes: Collection[Any]) -> list[Any]:
    """Nodes that do not compare with each other are sorted by their text."""
    with suppress(TypeError):
        return sorted(nodes)
    for node in nodes:
        if not isinstance(node, str):
            spellings = [node, int(node)] if isinstance(node, float) and node % 1 == 0 else [node]
            for text in filter(nodes.__contains__, map(str, spellings)):
                raise ValueError(
                    f"{node!r} and {text!r} could be one node or two; give all nodes one type"
                )
    return sorted(nodes, key=str)


def whole_numbers(entries: NDArray[Any], what: str) -> NDArray[np.int64]:
    """Fails unless all are whole numbers from 0 on."""
    for entry in (entries if entries.dtype == object else np.unique(entries)).tolist():
        is_number = type(entry) in (int, float) and entries.dtype.kind not in "mM"
        if not (is_number and 0 <= entry < 2**63 and entry == int(entry)):
            raise ValueError(f"{what} must be whole numbers from 0 on, not {entry!r}")
    return entries.astype(np.int64)
