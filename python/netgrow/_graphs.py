"""Other libraries' graphs and arrays, as numbered nodes and edges."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._results import Graph


class Numbered(NamedTuple):
    """Each node's own name, and both ends of each edge in turn."""

    names: Sequence[Any]
    ends: NDArray[np.uint32]


def numbered(graph: Any) -> Numbered | None:
    """None for a flat list of values. Directions, weights and repeats count as they do in a file."""
    names: Sequence[Any]
    # Only a library that has been imported can have made the graph.
    networkx, igraph, sparse = map(sys.modules.get, ["networkx", "igraph", "scipy.sparse"])
    if isinstance(graph, Graph):
        names, ends = range(graph.nodes), graph.edges
    elif networkx and isinstance(graph, networkx.Graph):
        names = list(graph)
        numbers = {node: number for number, node in enumerate(names)}
        ends = np.fromiter(map(numbers.get, itertools.chain.from_iterable(graph.edges())), np.int32)
    elif igraph and isinstance(graph, igraph.Graph):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        ends = np.fromiter(itertools.chain.from_iterable(graph.get_edgelist()), np.int32)
    elif sparse and sparse.issparse(graph):
        if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
            raise ValueError(f"an adjacency matrix must be square, not of shape {graph.shape}")
        names, ends = range(graph.shape[0]), np.column_stack(graph.nonzero())
    elif (array := np.asarray(graph)).ndim == 1:
        return None
    else:
        return _of_pairs(array)
    return Numbered(names, np.ascontiguousarray(ends, np.uint32).ravel())


def _of_pairs(pairs: NDArray[Any]) -> Numbered:
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(
            "a graph is a path, edges of shape (E, 2), a SciPy sparse matrix, or a graph of "
            f"netgrow, NetworkX or igraph; this has the shape {pairs.shape}"
        )
    # Only a missing value differs from itself.
    if np.any(np.not_equal(pairs, pairs)) or pairs.dtype == object and None in pairs:
        raise ValueError("an edge lacks one of its nodes")
    names, ends = np.unique(pairs.ravel(), return_inverse=True)
    return Numbered(names.tolist(), ends.astype(np.uint32))


def counted(values: Any) -> list[tuple[int, int]]:
    """Each value, with how often it occurs."""
    distinct, counts = np.unique(np.asarray(values), return_counts=True)
    for value in distinct.tolist():
        if not (isinstance(value, (int, float)) and 0 <= value < 2**63 and value == int(value)):
            raise ValueError(f"values must be whole numbers from 0 on, not {value!r}")
    return list(zip(map(int, distinct.tolist()), counts.tolist(), strict=True))
