"""Times whole netgrow processes beside the peers, and checks our distribution against igraph's.

Arguments name the parts to run, such as `leaps`. Without any, all run.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import peer
import scipy.stats

NETGROW = "target/release/netgrow"
GRAPH_FILE = Path("target/peers/graph.npy")
ROUNDS = 3
MIB = 2**20


@dataclass
class Cost:
    ns_per_edge: float
    peak_bytes: int


def run(command: list[str]) -> tuple[bytes, float, int]:
    """The output, the seconds and the peak memory of a process."""
    # A child of this process would inherit its peak, so GNU time stands between them.
    start = time.perf_counter()
    timed = ["time", "-f", "%M", *command]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(timed, capture_output=True, check=True, env=environment)
    return done.stdout, time.perf_counter() - start, 1024 * int(done.stderr.split()[-1])


def netgrow(arguments: str, threads: int = 1) -> tuple[Any, float, int]:
    options = [*arguments.split(), "--seed", "1", "--threads", str(threads), "--format", "json"]
    output, seconds, peak = run([NETGROW, *options])
    return json.loads(output), seconds, peak


def median(costs: list[Cost]) -> Cost:
    ns_per_edge = statistics.median(cost.ns_per_edge for cost in costs)
    return Cost(ns_per_edge, max(cost.peak_bytes for cost in costs))


def ours(arguments: str, rounds: int = ROUNDS) -> Cost:
    def once() -> Cost:
        GRAPH_FILE.unlink(missing_ok=True)
        result, seconds, peak = netgrow(arguments)
        edges = result["edges"]
        if isinstance(edges, dict):
            edges = edges["mean"] * result["run"]["replicas"]
        return Cost(1e9 * seconds / edges, peak)

    return median([once() for _ in range(rounds)])


def theirs(
    library: str, m: int, nodes: int, replicas: int, count: bool = True, *power: float
) -> Cost:
    def once() -> Cost:
        job = map(str, [library, m, nodes, replicas, int(count), *power])
        output, _, peak = run([sys.executable, peer.__file__, *job])
        return Cost(1e9 * float(output) / (m * nodes * replicas), peak)

    return median([once() for _ in range(ROUNDS)])


def show(work: str, our: float, their: float, goal: float | None = None) -> None:
    ratio = their / our
    verdict = f"{goal:>5g}  {'met' if ratio >= goal else 'MISSED'}" if goal else ""
    print(f"{work:<68} {our:>8.3g} {their:>8.4g} {ratio:>7.1f} {verdict}", flush=True)


def ensembles() -> None:
    ba = ours("ensemble ba --m 5 --nodes 1e6").ns_per_edge
    networkit = theirs("NetworKit", 5, 10**6, 4).ns_per_edge
    show("ensemble ba --m 5, N = 1e6", ba, networkit, 30)
    for library in ["rustworkx", "igraph"]:
        show(f"  the same, against {library}", ba, theirs(library, 5, 10**6, 1).ns_per_edge)
    for model, goal in [
        ("constrained --m 5 --capacity 100 --delta 4", 70),
        ("constrained --m 5 --capacity 11 --delta 0", 70),
        ("constrained --m 5 --capacity 100", 10),
        ("constrained --m 5 --capacity 11", None),
        ("entropic --m 5", 10),
    ]:
        cost = ours(f"ensemble {model} --nodes 1e6")
        show(f"ensemble {model}, N = 1e6", cost.ns_per_edge, networkit, goal)
    for m, nodes, replicas, goal in [
        (5, 10**4, 1000, 3),
        (1, 10**6, 8, None),
        (64, 10**5, 2, None),
    ]:
        cost = ours(f"ensemble ba --m {m} --nodes {nodes} --replicas {replicas}")
        rival = theirs("NetworKit", m, nodes, replicas)
        work = f"ensemble ba --m {m}, {replicas} of N = {nodes:.0e}"
        show(work, cost.ns_per_edge, rival.ns_per_edge, goal)


def graphs() -> None:
    networkit = theirs("NetworKit", 5, 10**6, 4, count=False).ns_per_edge
    dense, sparse = "--beta 0.15 --alpha 3.8 --b 0.05", "--beta 0.5 --alpha 0.26 --b 0.1"
    for model, goal in [(dense, 4), (sparse, 2.5)]:
        cost = ours(f"ensemble msp2 {model} --nodes 1e6 --replicas 8")
        show(f"ensemble msp2 {model}, N = 1e6", cost.ns_per_edge, networkit, goal)
    cost = ours(f"ensemble msp2 {dense} --nodes 1e4 --replicas 1000")
    small = theirs("NetworKit", 5, 10**4, 1000, count=False).ns_per_edge
    show(f"ensemble msp2 {dense}, 1000 of N = 1e4", cost.ns_per_edge, small, 1.5)
    cost = ours(f"grow ba --m 5 --nodes 1e7 -o {GRAPH_FILE}")
    GRAPH_FILE.unlink()
    rival = theirs("NetworKit", 5, 10**7, 1, count=False)
    show("grow ba --m 5, N = 1e7, to .npy", cost.ns_per_edge, rival.ns_per_edge, 5)
    show("  its peak memory, in MiB", cost.peak_bytes / MIB, rival.peak_bytes / MIB, 4)


def other_weights() -> None:
    size = "--m 5 --nodes 1e6"
    root, steep = (theirs("igraph", 5, 10**6, 1, False, power).ns_per_edge for power in (0.5, 1.5))
    for model, rival, goal in [
        ("nonlinear --power 0.5", root, 12),
        ("custom --weight k^0.5", root, 12),
        ("nonlinear --power 1.5", steep, 3),
        ("fitness", root, 3),
        ("aging --decay 1", root, 6),
    ]:
        cost = ours(f"grow {model} {size} -o {GRAPH_FILE}").ns_per_edge
        show(f"grow {model}, N = 1e6, to .npy, against igraph", cost, rival, goal)
    ba = ours(f"ensemble ba {size} --replicas 8").ns_per_edge
    for model, least in [
        ("nonlinear --power 0.5", 0.67),
        ("nonlinear --power 1.5", 0.67),
        ("nonlinear --power 1.1", None),
        ("attractive --offset -4", None),
    ]:
        cost = ours(f"ensemble {model} {size} --replicas 8").ns_per_edge
        show(f"ensemble {model}, N = 1e6, against our ba", cost, ba, least)


def triads() -> None:
    mechanisms = GRAPH_FILE.with_name("triad.toml")
    for m, p, nodes in [(5, 0.5, 10**6), (3, 0.9, 10**5)]:
        mechanisms.write_text(f"mechanism = [{{kind='triad', probability=1, m={m}, p={p}}}]")
        cost = ours(f"grow mspn --mechanisms {mechanisms} --nodes {nodes} -o {GRAPH_FILE}")
        rival = theirs("NetworkX", m, nodes, 1, False, p)
        work = f"grow Holme-Kim, m = {m}, p = {p}, N = {nodes:.0e}, against NetworkX"
        show(work, cost.ns_per_edge, rival.ns_per_edge, 30)


def leaps() -> None:
    """The default sampler against `classes`, whose time for an edge does not depend on N."""
    for model, nodes, goal in [
        ("constrained --m 3 --capacity 41 --delta 4", "1e12", 4000),
        ("constrained --m 3 --capacity 41", "1e10", 100),
        ("ba --m 3", "1e10", 25),
        ("constrained --m 2.5 --capacity 41 --delta 4", "1e11", None),
        ("nonlinear --m 3 --power 0.5", "1e11", None),
        ("entropic --m 3", "1e10", None),
        ("attractive --m 3 --offset -2", "1e8", None),
    ]:
        cost = ours(f"ensemble {model} --nodes {nodes} --replicas 1").ns_per_edge
        classes = ours(f"ensemble {model} --nodes 2e7 --replicas 1 --sampler classes").ns_per_edge
        show(f"{model}, N = {nodes}, against classes", cost, classes, goal)


def huge_ensemble() -> None:
    job = "ensemble constrained --m 3 --capacity 41 --delta 4 --nodes 1e14 --replicas 1"
    _, seconds, peak = netgrow(job)
    verdict = "met" if peak < 64 * MIB else "MISSED"
    print(f"\n{job}: {seconds:.1f} s, {peak / MIB:.1f} MiB (goal 64: {verdict})", flush=True)


def huge_validation() -> None:
    job = "validate constrained --m 3 --capacity 41 --delta 4 --nodes 1e12"
    result, seconds, _ = netgrow(job, threads=os.cpu_count() or 1)
    distance, noise = result["rate_ks"], result["noise"]
    verdict = "met" if distance <= 3 * noise else "MISSED"
    print(f"{job}: {seconds:.0f} s, {result['timing']['growth_seconds']:.0f} of them growth")
    print(f"  rate_ks {distance:.2g}, noise {noise:.2g} (goal 3 times: {verdict})", flush=True)


def against_igraph() -> None:
    """Welch's test on the CCDF and the largest degree, with a false-alarm rate of 1e-4 in all."""
    m, nodes, replicas, ladder = 5, 10_000, 1000, [6, 7, 10, 20, 50, 100, 200, 300]
    grow, degrees = peer.igraph(m, nodes)
    igraph.set_random_number_generator(random.Random(1))
    networks = np.array([degrees(grow()) for _ in range(replicas)])
    features = [*((networks >= k).mean(axis=1) for k in ladder), networks.max(axis=1)]

    p_values = []
    for sampler in ["fenwick", "simd-tree", "rejection", "classes", "edge-array", "leap"]:
        job = f"ensemble ba --m {m} --nodes {nodes} --replicas {replicas} --sampler {sampler}"
        result = netgrow(job)[0]
        rows = np.searchsorted(result["degree"], ladder)
        means = [(result["ccdf"][row], result["ccdf_stderr"][row]) for row in rows]
        means.append((result["max_degree"]["mean"], result["max_degree"]["stderr"]))
        for (mean, stderr), values in zip(means, features, strict=True):
            error = np.hypot(stderr, scipy.stats.sem(values))
            p_values.append(2 * scipy.stats.t.sf(abs(mean - values.mean()) / error, replicas - 1))
    p_value = min(1.0, float(min(p_values)) * len(p_values))
    agrees = p_value > 1e-4
    verdict = "agree" if agrees else "DIFFER"
    print(f"six samplers against igraph's degrees: {verdict}, p = {p_value:.2g}")
    if not agrees:
        sys.exit(1)


def main() -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in peer.LIBRARIES)
    print(f"\n{versions}. One thread, medians of {ROUNDS}. The default peer is NetworKit's ba.")
    print(f"{'ns an edge':<68} {'netgrow':>8} {'peer':>8} {'ratio':>7}  goal")
    parts = [
        ensembles,
        graphs,
        other_weights,
        triads,
        leaps,
        huge_ensemble,
        huge_validation,
        against_igraph,
    ]
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        by_name[name]()


if __name__ == "__main__":
    main()
