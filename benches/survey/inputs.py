"""The files that the cases read, each made when it is first needed."""

import gzip
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import netgrow
import numpy as np
from cases import GRAPH_FILES, SHAPES


def lines_of(graph: netgrow.Graph, ending: str) -> Iterable[str]:
    rng = np.random.default_rng(1)
    edges = rng.permutation(graph.nodes)[rng.permutation(graph.edges)].tolist()
    match ending:
        case "named.csv":
            return ["source,target", *(f"user{a},user{b}" for a, b in edges)]
        case "quoted.csv.gz":
            return ["source,target", *(f'"Zoë, {a}","Zoë, {b}"' for a, b in edges)]
        case "gml":
            nodes = (f"node [ id {node} ]" for node in range(graph.nodes))
            return ["graph [", *nodes, *(f"edge [ source {a} target {b} ]" for a, b in edges), "]"]
        case "net":
            return [f"*Vertices {graph.nodes}", "*Edges", *(f"{a + 1} {b + 1}" for a, b in edges)]
        case "graph":
            lists: list[list[str]] = [[] for _ in range(graph.nodes)]
            for a, b in edges:
                lists[a].append(str(b + 1))
                lists[b].append(str(a + 1))
            return [f"{graph.nodes} {len(edges)}", *map(" ".join, lists)]
    return (f"{a}\t{b}" for a, b in edges)


def make(name: str) -> None:
    """Makes the file of a name such as `tree2000.npy`, if it is one and is not there."""
    parts = re.fullmatch(r"([a-z]+)(\d+)\.(.+)", name)
    if not parts or Path(name).exists():
        return
    shape, nodes, ending = parts.groups()
    if ending == "toml":
        grid = [7 + point / 3 for point in range(int(nodes))]
        study = f"command = '{shape}'\nmodel = 'constrained'\nm = 3\nnodes = 1e3\n[grid]\ncapacity = {grid}"
        Path(name).write_text(study)
        return
    model, *words = SHAPES.get(shape, "ba --m 4").split()
    options: dict[str, Any] = {
        key[2:]: value for key, value in zip(words[::2], words[1::2], strict=True)
    }
    if ending == "json":
        netgrow.ensemble(model, nodes=int(nodes), seed=1, replicas=4, **options).save(name)
        return
    graph = netgrow.grow(model, nodes=int(nodes), seed=1, **options)
    if ending in GRAPH_FILES:
        graph.save(name)
        return
    text = "\n".join(lines_of(graph, ending)).encode("utf-16" if "utf16" in ending else "utf-8")
    Path(name).write_bytes(gzip.compress(text, 1) if ending.endswith(".gz") else text)
