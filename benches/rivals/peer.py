"""Runs one peer's job on one thread, and prints the seconds that its calls took.

Usage: peer.py LIBRARY M NODES REPLICAS COUNT [X], where COUNT is 1 to count degrees too. X is a power
of the degree for igraph, and the chance of a triad step for NetworkX.
Starting Python and importing the library are left out, in the peer's favour.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

# How to grow a graph, and how to get its degrees.
Calls = tuple[Callable[[], Any], Callable[[Any], Any]]


def networkit(m: int, nodes: int) -> Calls:
    import networkit as nk

    nk.setNumberOfThreads(1)
    return (
        lambda: nk.generators.BarabasiAlbertGenerator(m, nodes, sequential=True).generate(),
        lambda graph: nk.centrality.DegreeCentrality(graph).run().scores(),
    )


def rustworkx(m: int, nodes: int) -> Calls:
    import rustworkx as rx

    return (
        lambda: rx.barabasi_albert_graph(nodes, m),
        lambda graph: [graph.degree(node) for node in range(nodes)],
    )


def igraph(m: int, nodes: int, power: float = 1) -> Calls:
    """With these options, igraph grows our `nonlinear`. Its defaults give weight k + 1."""
    import igraph as ig

    ig.set_random_number_generator(None)
    options = {"power": power, "zero_appeal": 0, "outpref": True, "implementation": "psumtree"}
    start = ig.Graph.Full(m + 1)
    return (
        lambda: ig.Graph.Barabasi(nodes, m, start_from=start, **options),
        lambda graph: graph.degree(),
    )


def networkx(m: int, nodes: int, p: float = 0) -> Calls:
    """Holme and Kim's model."""
    import networkx as nx

    return (
        lambda: nx.powerlaw_cluster_graph(nodes, m, p),
        lambda graph: [degree for _, degree in graph.degree],
    )


LIBRARIES: dict[str, Callable[..., Calls]] = {
    "NetworKit": networkit,
    "rustworkx": rustworkx,
    "igraph": igraph,
    "NetworkX": networkx,
}


def main() -> None:
    m, nodes, replicas, count = map(int, sys.argv[2:6])
    grow, degrees = LIBRARIES[sys.argv[1]](m, nodes, *map(float, sys.argv[6:]))
    seconds = 0.0
    for _ in range(replicas):
        start = time.perf_counter()
        graph = grow()
        if count:
            assert np.bincount(np.array(degrees(graph), dtype=np.int64)).sum() == nodes
        seconds += time.perf_counter() - start
        # Freeing it is left out too.
        del graph
    print(seconds)


if __name__ == "__main__":
    main()
