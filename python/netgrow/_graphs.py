"""Other libraries' graphs, as numbered nodes and edges."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import LOG
from ._entries import check_present
from ._results import Graph

UNNAMED = "a node of the graph has no name"


def numbered(graph: Any) -> tuple[Sequence[Any], NDArray[Any]] | None:
    """Each node's own name, and both ends of each edge in turn. None if this is no graph."""
    # Only a library that has been imported can have made the graph.
    networkx, igraph, sparse = map(sys.modules.get, ["networkx", "igraph", "scipy.sparse"])
    if isinstance(graph, Graph):
        return range(graph.nodes), graph.edges
    if networkx and isinstance(graph, networkx.Graph):
        # A table with an empty cell leaves NaN among a graph's nodes.
        check_present(graph, UNNAMED)
        numbers = {node: number for number, node in enumerate(graph)}
        ends = map(numbers.get, itertools.chain.from_iterable(graph.edges()))
        return list(graph), np.fromiter(ends, np.int32)
    if igraph and isinstance(graph, igraph.Graph):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        # Names are optional in igraph, where None stands for none.
        check_present((name for name in names if isinstance(name, float)), UNNAMED)
        return names, np.fromiter(itertools.chain.from_iterable(graph.get_edgelist()), np.int32)
    if sparse and sparse.issparse(graph):
        return range(graph.shape[0]), _edges_of_matrix(graph)
    return None


def _edges_of_matrix(matrix: Any) -> NDArray[Any]:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    # The entries that a matrix stores for one place add up to its value there.
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    if not np.isfinite(matrix.data).all():
        raise ValueError(
            "the adjacency matrix holds NaN or infinity, which may or may not be an edge"
        )
    if zeros := np.count_nonzero(matrix.data == 0):
        LOG.warning("the matrix stores %d explicit zeros, which count as no edge", zeros)
    return np.column_stack(matrix.nonzero())
