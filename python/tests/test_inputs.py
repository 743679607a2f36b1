"""Data in memory are read for what they are, or refused with the cause."""

import re
from collections import Counter, namedtuple
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import netgrow
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

GRAPH = nx.karate_club_graph()
EDGES = list(GRAPH.edges())
DEGREES = [degree for _, degree in GRAPH.degree()]
COUNTS = dict(sorted(Counter(DEGREES).items()))
HISTOGRAM = pd.DataFrame({"degree": list(COUNTS), "count": list(COUNTS.values())})
FRAME = nx.to_pandas_edgelist(GRAPH)
Edge = namedtuple("Edge", ["weight", "source", "target"])


def observed(data: Any, **options: Any) -> dict[int, int]:
    seen = netgrow.fit(data, models="powerlaw", bootstrap=0, **options).observed
    return dict(zip(seen.degree.tolist(), seen.count.tolist(), strict=True))


@pytest.mark.parametrize(
    "data",
    [
        GRAPH.degree(),
        GRAPH.degree,
        nx.MultiGraph(GRAPH).degree(),
        GRAPH.to_directed().in_degree(),
        dict(GRAPH.degree()).values(),
        iter(DEGREES),
        np.array(DEGREES, float),
        np.array(DEGREES, object),
        np.array(DEGREES)[:, None],
        np.ma.array(DEGREES),
        pd.Series(DEGREES, dtype="Int64"),
        pd.Series(DEGREES, dtype="category"),
        pd.Series(DEGREES, name="followers").sort_values(),
        pd.Series(DEGREES, index=map(str, GRAPH)),
        pd.Series(DEGREES, name="degree").value_counts(),
        pd.DataFrame({"degree": DEGREES}).groupby("degree").size(),
        pd.DataFrame(GRAPH.degree(), columns=["node", "degree"]),
        netgrow.stats(GRAPH, per_node=True).per_node,
        netgrow.stats(GRAPH),
        netgrow.stats(GRAPH).to_pandas()[["pk", "count", "degree"]],
        HISTOGRAM,
        HISTOGRAM.astype("Float64"),
        HISTOGRAM.set_axis(["K", "Frequency"], axis=1),
        HISTOGRAM.set_index("degree"),
        HISTOGRAM.to_dict("list"),
        HISTOGRAM.to_records(index=False),
        EDGES,
        set(EDGES),
        GRAPH.edges(),
        pd.Series(EDGES),
        np.asmatrix(EDGES),
        [Edge(9, *edge) for edge in EDGES],
        FRAME,
        FRAME[["weight", "target", "source"]].assign(note=None),
        FRAME.rename(columns={"source": "From Node", "target": "to_node"}),
        FRAME.set_index(["source", "target"]),
        FRAME.astype({"source": "UInt64", "target": "Float32"}),
        FRAME.astype("string"),
        FRAME.to_dict("list"),
        pd.DataFrame(EDGES, columns=["paper", "cites"]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_each_form_of_one_graph_has_its_degrees(data: Any) -> None:
    assert observed(data) == COUNTS


@pytest.mark.parametrize(
    ("data", "advice", "options"),
    [
        (list(GRAPH.degree()), "columns=2", {"columns": 2}),
        ([(f"n{node}", k) for node, k in GRAPH.degree()], "columns=2", {"columns": 2}),
        (list(COUNTS.items()), "'histogram'", {"input_format": "histogram"}),
        (HISTOGRAM.to_numpy(), "'histogram'", {"input_format": "histogram"}),
        (HISTOGRAM.set_axis(["x", "n"], axis=1), "'histogram'", {"input_format": "histogram"}),
        (FRAME.to_numpy(), "columns=", {"columns": [1, 2]}),
        (FRAME.set_axis(["a", "b", "c"], axis=1), "columns=", {"columns": "a,b"}),
        (pd.DataFrame(EDGES, columns=["p", "q"]), "'edges'", {"input_format": "edges"}),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(
    data: Any, advice: str, options: dict[str, Any]
) -> None:
    with pytest.raises(ValueError, match=advice):
        observed(data)
    assert observed(data, **options) == COUNTS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (dict(GRAPH.degree()), "could map nodes to degrees"),
        (Counter(DEGREES), "degrees to counts"),
        (nx.to_dict_of_lists(GRAPH), "neighbours"),
        (pd.Series(DEGREES).value_counts(), "rename_axis"),
        (pd.Series(DEGREES).value_counts().to_frame(), "rename_axis"),
        (pd.Series([0, 0, 1, 2]).value_counts(), "rename_axis"),
        (pd.Series(COUNTS), "rename_axis"),
        (HISTOGRAM.rename(columns={"count": "pk"}), "do not read like"),
        (HISTOGRAM.assign(label="first run"), "columns="),
        (pd.concat([HISTOGRAM, HISTOGRAM]), "second row"),
        (HISTOGRAM / [1, 34], "counts must be whole"),
        ({"degree": [1, 2, 3], "count": [5, 4]}, "differ in length"),
        (pd.concat([FRAME, FRAME], axis=1), "named alike"),
        (nx.to_numpy_array(GRAPH), "csr_array"),
        (np.array([[0, 1], [1, 1]]), "csr_array"),
        (pd.DataFrame([[0, 3], [3, 0]], ["a", "b"], ["a", "b"]), "csr_array"),
        (np.array(EDGES).T, "transpose"),
        ([(1, 2), (2, 3, 4)], "differ in shape"),
        ([(1, "2"), (2, "3")], "one node or two"),
        (np.array([[2**53, 1], [2**53 + 1, 2]], float), "cannot tell nodes"),
        (np.array([[2**24, 1], [2**24 + 1, 2]], np.float32), "cannot tell nodes"),
        ([True, False, True], "whole numbers"),
        (b"edges.txt", "of type bytes"),
    ],
)
def test_data_with_two_readings_are_refused(data: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=re.escape(cause)):
        observed(data)


def test_only_fit_takes_values() -> None:
    for data in GRAPH.degree(), HISTOGRAM:
        with pytest.raises(ValueError, match="needs a graph"):
            netgrow.stats(data)
        with pytest.raises(ValueError, match="needs a graph"):
            netgrow.grow("ba", m=1, nodes=99, start=data)
    with pytest.raises(ValueError, match="no option start"):
        netgrow.stats(GRAPH, start=nx.path_graph(3))


def test_a_tree_and_a_ring_are_edges() -> None:
    tree = netgrow.grow("ba", m=1, nodes=200, seed=1)
    assert observed(tree.edges) == observed(tree)
    assert observed([(0, 1), (1, 2), (2, 3), (3, 4), (4, 2)]) == {1: 1, 2: 3, 3: 1}


@pytest.mark.parametrize("base", [2**53, 2**63, 2**64, 2**100, -(2**63) - 2])
@pytest.mark.parametrize("other", [-1, 0.5, 7.0, np.float64(7), np.uint64(7), "a"])
def test_large_ids_stay_apart(base: int, other: Any) -> None:
    pairs = [(base, other), (base + 1, other), (base + 2, other)]
    columns = {"source": [pair[0] for pair in pairs], "target": [other] * 3}
    for data in pairs, pd.DataFrame(columns), np.array(pairs, object):
        nodes = netgrow.stats(data, per_node=True).per_node
        assert nodes is not None
        degrees = dict(zip(nodes["node"], nodes["degree"], strict=True))
        assert degrees == {base: 1, base + 1: 1, base + 2: 1, other: 3}


def test_a_start_graph_of_pairs_is_born_in_sorted_order() -> None:
    def edges(start: Any) -> list[list[int]]:
        return list(netgrow.grow("ba", m=1, nodes=4, start=start, seed=1).edges.tolist())

    assert edges([(2**70, 10), (2**70, 9.5), (10, 11)]) == [[2, 1], [3, 0], [3, 1]]
    assert edges([("a", 10), ("a", 9), (10, "b")]) == [[2, 0], [2, 1], [3, 0]]


MISSING = [None, np.nan, np.float32("nan"), np.inf, pd.NA, pd.NaT, np.datetime64("NaT", "s"), ""]


@pytest.mark.parametrize("missing", [*MISSING, np.ma.masked], ids=repr)
@pytest.mark.parametrize("known", [1, "a"])
def test_a_missing_entry_is_no_node_and_no_value(missing: Any, known: Any) -> None:
    pairs = [(known, known * 2), (known * 2, known * 3), (known * 3, missing)]
    for data in pairs, pd.DataFrame(pairs, columns=["source", "target"], dtype=object):
        with pytest.raises(ValueError, match="lacks one of its nodes"):
            netgrow.stats(data)
    with pytest.raises(ValueError, match="a value is missing"):
        netgrow.fit([1, 2, missing])


MASKED = np.ma.masked_equal([[1, 2], [2, 3], [3, -1]], -1)
GAPPED = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, None]})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: MASKED, "lacks one"),
        (lambda: list(MASKED), "lacks one"),
        (lambda: MASKED.ravel(), "a value is missing"),
        (lambda: GAPPED.astype("Int64"), "lacks one"),
        (lambda: GAPPED.astype("category"), "lacks one"),
        (lambda: GAPPED.astype("string"), "lacks one"),
        (lambda: GAPPED.apply(pd.to_datetime), "lacks one"),
        (lambda: GAPPED.set_axis(["degree", "count"], axis=1), "a count is missing"),
        (lambda: nx.from_pandas_edgelist(GAPPED), "has no name"),
        (lambda: igraph.Graph.TupleList(GAPPED.itertuples(index=False)), "has no name"),
        (lambda: scipy.sparse.csr_array([[0, np.nan], [1, 0]]), "holds NaN"),
    ],
)
def test_each_library_s_missing_entry_is_refused(make: Callable[[], Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        observed(make())


def test_a_stored_zero_is_no_edge_and_is_noted(caplog: pytest.LogCaptureFixture) -> None:
    matrix = scipy.sparse.coo_array(([1, 0, 2, -2], ([0, 1, 0, 0], [1, 2, 2, 2])), shape=(3, 3))
    measured = netgrow.stats(matrix)
    assert (measured.nodes, measured.edges, matrix.nnz) == (3, 1, 4)
    assert "2 explicit zeros" in caplog.text


def test_a_study_s_table_is_its_own_in_any_working_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    studies = []
    for m in 1, 2:
        (tmp_path / str(m)).mkdir()
        monkeypatch.chdir(tmp_path / str(m))
        studies.append(
            netgrow.sweep({"command": "continuum", "model": "ba", "m": m, "nodes": 997}, "out")
        )
    assert [study.to_pandas().degree.min() for study in studies] == [1, 2]
