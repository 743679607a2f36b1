"""Times reading, measures and the power-law bootstrap beside their peers, on a million nodes."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkit
import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from race import NETGROW, ROUNDS, netgrow, run, show

GRAPH = Path("target/peers/graph.txt")
SHUFFLED = Path("target/peers/shuffled.txt")
NAMED = Path("target/peers/named.txt")


def timed(call: Callable[[], Any], rounds: int = ROUNDS) -> tuple[float, Any]:
    """The median in milliseconds, and the last result."""
    times, result = [], None
    for _ in range(rounds):
        del result
        start = time.perf_counter()
        result = call()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), result


def stats(path: Path, measures: str = "") -> Any:
    asked = ["--measures", measures] if measures else []
    return json.loads(run([NETGROW, "stats", str(path), "--threads=1", "--format=json", *asked])[0])


def measure(key: str) -> tuple[float, float]:
    """The median time of one measure alone, and its value."""
    results = [stats(GRAPH, key) for _ in range(ROUNDS)]
    seconds = statistics.median(result["timing"]["total_seconds"] for result in results)
    return 1e3 * seconds, results[0][key]


def reading(name: str, path: Path, read: Callable[[str], Any], goal: float | None) -> None:
    ours, result = timed(lambda: stats(path, "triangles"))

    def read_and_count() -> tuple[Any, float]:
        graph = read(str(path))
        return graph, graph.transitivity_undirected()

    theirs, (graph, transitivity) = timed(read_and_count)
    degrees = np.array(graph.degree())
    assert round(transitivity * (degrees * (degrees - 1)).sum() / 6) == result["triangles"]
    show(f"read and count triangles, {name}: igraph", ours, theirs, goal)


def spectrum(edges: Any) -> None:
    ours, radius = measure("spectral_radius")
    half = scipy.sparse.coo_array((np.ones(len(edges)), edges.T), shape=(edges.max() + 1,) * 2)
    matrix = (half + half.T).tocsr()
    theirs, (values, _) = timed(lambda: scipy.sparse.linalg.eigsh(matrix, k=1, which="LA"))
    assert abs(values[0] / radius - 1) < 1e-10
    show("spectral radius: SciPy eigsh", ours, theirs, 2)


def communities() -> None:
    ours, modularity = measure("modularity")
    networkit.setNumberOfThreads(1)
    graph = networkit.graphio.EdgeListReader(" ", 0).read(str(GRAPH))
    theirs, found = timed(lambda: networkit.community.PLM(graph).run().getPartition())
    rival = networkit.community.Modularity().getQuality(found, graph)
    assert modularity >= rival
    show(f"communities, Q = {modularity:.4f} against {rival:.4f}: NetworKit PLM", ours, theirs, 2)


def bootstrap(edges: Any) -> None:
    """Ours is a resample for the p-value and one for the interval, and plfit's only the first."""
    result = netgrow(f"fit {GRAPH} --models powerlaw --bootstrap 2000")[0]
    ours = 1e3 * result["timing"]["stage_seconds"]["powerlaw"] / 2000
    degrees = np.bincount(edges.ravel()).tolist()

    def plfit(resamples: int) -> tuple[float, Any]:
        precision = 0.5 / (resamples + 0.5) ** 0.5
        return timed(lambda: igraph.power_law_fit(degrees, None, "discrete", precision), 1)

    (few, fit), (many, _) = plfit(5), plfit(55)
    assert abs(fit.alpha - result["fits"][0]["parameters"]["alpha"]) < 1e-5
    show("a bootstrap resample: plfit", ours, (many - few) / 50, 50)


def main() -> None:
    netgrow(f"grow ba --m 5 --nodes 1e6 -o {GRAPH}")
    edges, rng = np.loadtxt(GRAPH, dtype=np.int64), np.random.default_rng(1)
    shuffled = rng.permutation(edges.max() + 1)[rng.permutation(edges)]
    np.savetxt(SHUFFLED, shuffled, fmt="%d")
    np.savetxt(NAMED, shuffled, fmt="user%d")

    print(f"\n{'ms, ba with m = 5 and N = 1e6':<68} {'netgrow':>8} {'peer':>8} {'ratio':>6}  goal")
    for name, path in [("as grown", GRAPH), ("shuffled", SHUFFLED)]:
        reading(name, path, lambda file: igraph.Graph.Read_Edgelist(file, directed=False), 3)
    reading("text labels", NAMED, lambda file: igraph.Graph.Read_Ncol(file, directed=False), None)
    spectrum(edges)
    communities()
    bootstrap(edges)
    stages = stats(GRAPH)["timing"]["stage_seconds"]
    slow = [f"{key} {seconds:.2f} s" for key, seconds in stages.items() if seconds > 0.05]
    print("a default stats:", ", ".join(slow))
    for path in [GRAPH, SHUFFLED, NAMED]:
        path.unlink()


if __name__ == "__main__":
    main()
