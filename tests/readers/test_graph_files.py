"""NetworkX, igraph, SciPy and NumPy read the graphs that netgrow writes, and it reads theirs."""

import functools
import gzip
import json
import subprocess
from collections import Counter
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io

ROOT = Path(__file__).parents[2]
NODES = 1000
CONNECTED = "ba --m 3 --sampler edge-array"
WITH_ISOLATED = "msp2 --beta 0.9 --alpha 0.5 --b 1 --sampler uniform"
ENDINGS = ["txt", "txt.gz", "csv", "csv.gz", "mtx", "graphml", "graphml.gz", "npy"]


@functools.cache
def executable():
    """The command as `cargo test` builds it, which `cargo run` would compile over again."""
    cargo = ["cargo", "test", "--workspace", "--no-run", "--locked", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(cargo, cwd=ROOT).splitlines())
    return next(m["executable"] for m in messages if m.get("target", {}).get("kind") == ["bin"])


def netgrow(command, model, *options):
    job = [command, *model.split(), "--nodes", str(NODES), "--seed", "1", *options]
    return subprocess.check_output([executable(), *job])


class Files:
    """One network in every format, and its degrees as an ensemble counts them."""

    def __init__(self, model, folder):
        self.model = model
        self.path = {ending: str(folder / f"graph.{ending}") for ending in ENDINGS}
        netgrow("grow", model, *(f"--output={path}" for path in self.path.values()))
        counted = json.loads(netgrow("ensemble", model, "--replicas=1", "--format=json"))
        self.degrees = Counter(dict(zip(counted["degree"], counted["count"], strict=True)))
        self.edges = [tuple(edge) for edge in np.load(self.path["npy"]).tolist()]

    def assert_same(self, nodes, edges):
        assert nodes == NODES
        assert sorted((max(edge), min(edge)) for edge in edges) == sorted(self.edges)


@pytest.fixture(scope="module", params=[CONNECTED, WITH_ISOLATED])
def files(request, tmp_path_factory):
    return Files(request.param, tmp_path_factory.mktemp("graphs"))


def test_the_array_has_the_ensemble_s_degrees_in_order_of_arrival(files):
    array = np.load(files.path["npy"])
    assert array.dtype == np.int32 and array.shape == (len(files.edges), 2)
    assert (array[:, 0] > array[:, 1]).all() and (np.diff(array[:, 0]) >= 0).all()
    assert Counter(np.bincount(array.ravel(), minlength=NODES).tolist()) == files.degrees
    assert (files.degrees[0] > 0) == (files.model == WITH_ISOLATED)


@pytest.mark.parametrize("ending", ["graphml", "graphml.gz"])
def test_both_read_graphml(files, ending):
    graph = nx.read_graphml(files.path[ending], node_type=int)
    assert not graph.is_directed() and list(graph) == list(range(NODES))
    files.assert_same(len(graph), graph.edges)
    read = igraph.Graph.Read_GraphMLz if ending.endswith("gz") else igraph.Graph.Read_GraphML
    graph = read(files.path[ending])
    assert not graph.is_directed()
    files.assert_same(graph.vcount(), graph.get_edgelist())


def test_scipy_reads_matrix_market(files):
    graph = nx.from_scipy_sparse_array(scipy.io.mmread(files.path["mtx"], spmatrix=False))
    files.assert_same(len(graph), graph.edges)


@pytest.mark.parametrize("ending", ["txt", "txt.gz", "csv", "csv.gz"])
def test_an_edge_list_has_a_comment_only_to_keep_isolated_nodes(files, ending):
    with (gzip.open if ending.endswith("gz") else open)(files.path[ending], "rt") as file:
        lines = file.read().splitlines()
    if files.model == WITH_ISOLATED:
        assert lines.pop(0) == f"# Nodes: {NODES} Edges: {len(files.edges)}"
    separator = "," if ending.startswith("csv") else " "
    if separator == ",":
        assert lines.pop(0) == "source,target"
    assert [tuple(map(int, line.split(separator))) for line in lines] == files.edges


@pytest.mark.parametrize("ending", ["txt", "txt.gz"])
def test_networkx_reads_an_edge_list(files, ending):
    graph = nx.read_edgelist(files.path[ending], nodetype=int)
    files.assert_same(len(graph) + files.degrees[0], graph.edges)


def test_igraph_reads_an_edge_list_with_no_comment(tmp_path):
    files = Files(CONNECTED, tmp_path)
    graph = igraph.Graph.Read_Edgelist(files.path["txt"], directed=False)
    files.assert_same(graph.vcount(), graph.get_edgelist())


@pytest.mark.parametrize("name", ["edges", "csv", "mtx", "graphml", "npy"])
def test_standard_output_has_the_file_s_bytes(files, name):
    saved = Path(files.path["txt" if name == "edges" else name]).read_bytes()
    assert netgrow("grow", files.model, "--format", name) == saved


WRITERS = {
    "nx.txt": nx.write_edgelist,
    "nx.gml": nx.write_gml,
    "nx.graphml": nx.write_graphml,
    "nx.net": nx.write_pajek,
    "nx.gexf": nx.write_gexf,
    "nx-lists.txt": nx.write_adjlist,
    "nx-multiline.txt": nx.write_multiline_adjlist,
    "np-matrix.txt": lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph)),
    "ig-matrix.txt": lambda graph, path: igraph.Graph.from_networkx(graph).write_adjacency(path),
    "ig.gml": lambda graph, path: igraph.Graph.from_networkx(graph).write_gml(path),
    "ig.graphml": lambda graph, path: igraph.Graph.from_networkx(graph).write_graphml(path),
    "ig.net": lambda graph, path: igraph.Graph.from_networkx(graph).write_pajek(path),
    "sp.mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph)),
    "np.npy": lambda graph, path: np.save(path, np.asfortranarray(graph.edges)),
    "np-short.npy": lambda graph, path: np.save(path, np.array(graph.edges, dtype=">u2")),
    "np.txt": lambda graph, path: np.savetxt(path, graph.edges),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRITERS)
def test_stats_reads_what_they_write_and_they_read_its_nodes(name, tmp_path):
    graph, path, nodes = nx.karate_club_graph(), str(tmp_path / name), tmp_path / "n.graphml"
    WRITERS[name](graph, path)
    job = [executable(), "stats", path, "--format=json", f"--per-node={nodes}"]
    assert json.loads(subprocess.check_output(job))["triangles"] == 45
    saved = nx.read_graphml(nodes)
    assert nx.is_isomorphic(saved, graph)
    assert dict(saved.nodes(data="clustering")) == pytest.approx(nx.clustering(saved))
