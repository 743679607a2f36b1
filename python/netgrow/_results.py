"""What the commands return."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._native import Outcome

if TYPE_CHECKING:
    import igraph
    import networkx
    import pandas
    import scipy.sparse

FORMATS = {".json": "json", ".csv": "csv", ".txt": "table"}
# These arrays may have undefined entries, which become NaN.
BY_DEGREE = ("knn", "clustering_by_degree")


class Rendered:
    """An outcome that has been through a pickle, as its texts and its figure."""

    # A pickle of version 0.1 lacks them.
    inputs: Sequence[Path] = ()

    def __init__(self, outcome: Outcome | Rendered) -> None:
        self.texts = {name: outcome.text(name) for name in FORMATS.values()}
        self.figure = outcome.svg()
        self.inputs = outcome.input_files()

    def text(self, format: str) -> str:
        return self.texts[format]

    def svg(self) -> str | None:
        return self.figure

    def input_files(self) -> list[Path]:
        return list(self.inputs)

    def array(self, part: str, key: str) -> None:
        return None

    def save(self, path: str | os.PathLike[str]) -> None:
        suffix = Path(path).suffix.lower()
        text = self.figure if suffix == ".svg" else self.texts.get(FORMATS.get(suffix, ""))
        if text is None:
            raise ValueError(f"a result from a pickle cannot be saved as {suffix!r}")
        Outcome.save_text(path, text, self.input_files())


class Fields(Mapping[str, Any]):
    """An object of the command's JSON. Its keys are attributes too, and lists of numbers are arrays."""

    def __init__(
        self, data: dict[str, Any], outcome: Outcome | Rendered | None = None, part: str = ""
    ) -> None:
        self._data, self._outcome, self._part = data, outcome, part

    def __getitem__(self, key: str) -> Any:
        if self._outcome and (array := self._outcome.array(self._part, key)) is not None:
            return array
        value = self._data[key]
        if key.removesuffix("_stderr") in BY_DEGREE and isinstance(value, list):
            return np.array(value, dtype=float)
        return (
            Fields(value, self._outcome, f"{self._part}{key}")
            if isinstance(value, dict)
            else _converted(value)
        )

    def __getattr__(self, key: str) -> Any:
        if not key.startswith("_") and key in self:
            return self[key]
        if key.startswith("_"):
            raise AttributeError(key)
        advice = "save('name.svg') draws it" if key == "plot" else f"it has {', '.join(self)}"
        raise AttributeError(f"this result has no {key!r}; {advice}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __eq__(self, other: object) -> bool:
        """Times are left out, so that runs with one seed are equal."""
        data = other._data if isinstance(other, Fields) else other
        return isinstance(data, dict) and {**self._data, "timing": 0} == {**data, "timing": 0}

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (self._data,)


def _converted(value: Any) -> Any:
    if isinstance(value, dict):
        return Fields(value)
    if not isinstance(value, list):
        return value
    is_numeric = value and all(isinstance(entry, (int, float)) for entry in value)
    return np.array(value) if is_numeric else [_converted(entry) for entry in value]


class Result(Fields):
    """A command's result, with the keys of its JSON as attributes.

    A distribution has the arrays `degree`, `pk` and `ccdf`, and where they apply `count`, `pk_stderr`
    and `ccdf_stderr`. They are read-only views of the result's own memory. `print` shows the command's
    table, and a notebook its figure.
    """

    degree: NDArray[np.int64]
    count: NDArray[np.int64]
    pk: NDArray[np.float64]
    pk_stderr: NDArray[np.float64]
    ccdf: NDArray[np.float64]
    ccdf_stderr: NDArray[np.float64]
    knn: NDArray[np.float64]
    clustering_by_degree: NDArray[np.float64]
    _outcome: Outcome | Rendered

    def __init__(self, outcome: Outcome | Rendered) -> None:
        self._outcome, self._part = outcome, ""

    @cached_property
    def _data(self) -> dict[str, Any]:  # type: ignore[override]
        data: dict[str, Any] = json.loads(self.to_json())
        return data

    def to_json(self) -> str:
        """The command's JSON."""
        return self._outcome.text("json")

    def to_pandas(self) -> pandas.DataFrame:
        """The command's CSV."""
        return _read_csv(io.StringIO(self._outcome.text("csv")))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as .json, .csv or .txt, or its figure as .svg or .png."""
        self._outcome.save(path)

    def __repr__(self) -> str:
        return self._outcome.text("table").rstrip()

    def _repr_svg_(self) -> str | None:
        return self._outcome.svg()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (Rendered(self._outcome),), self._beyond_json()

    def _beyond_json(self) -> dict[str, Any]:
        return {}


def _read_csv(source: io.StringIO | Path) -> pandas.DataFrame:
    import pandas

    return pandas.read_csv(source)


class Stats(Result):
    """The result of `stats`. If it was asked for, `per_node` has a column for each node's own values."""

    per_node: dict[str, Any] | None = None

    def _beyond_json(self) -> dict[str, Any]:
        return {"per_node": self.per_node}


class Study(Result):
    """The result of `sweep` or `merge`. `points` is its summary, and `failures` names those that failed."""

    def __init__(self, outcome: Outcome | Rendered) -> None:
        super().__init__(outcome)
        # A relative folder would name another study's after a change of the working folder.
        self._working_folder = Path.cwd()

    def to_pandas(self) -> pandas.DataFrame:
        """The folder's results.csv: a row for each point and degree."""
        return _read_csv(Path(self._working_folder, self.folder, "results.csv"))

    def summary(self) -> pandas.DataFrame:
        """A row for each point."""
        return super().to_pandas()

    def _beyond_json(self) -> dict[str, Any]:
        return {"_working_folder": self._working_folder}


class Graph(Result):
    """The result of `grow`. Its `nodes` are numbered by birth, from 0."""

    nodes: int

    @cached_property
    def edges(self) -> NDArray[np.int32]:
        """Of shape (E, 2), in order of arrival, with the newer node first."""
        ends = None if isinstance(self._outcome, Rendered) else self._outcome.ends()
        assert ends is not None, "a pickle holds the edges"
        return ends.reshape(-1, 2)

    def __eq__(self, other: object) -> bool:
        return (
            super().__eq__(other)
            and isinstance(other, Graph)
            and np.array_equal(self.edges, other.edges)
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as .txt, .csv, .mtx, .graphml or .npy, with .gz to compress it."""
        if isinstance(self._outcome, Rendered):
            raise ValueError("a graph from a pickle has only its edges; save those with NumPy")  # noqa: TRY004
        super().save(path)

    def to_pandas(self) -> pandas.DataFrame:
        """The edges, as `source` and `target`."""
        import pandas

        return pandas.DataFrame(self.edges, columns=["source", "target"])

    def to_networkx(self) -> networkx.Graph[int]:
        """An undirected graph, with any isolated nodes."""
        import networkx

        graph: networkx.Graph[int] = networkx.empty_graph(self.nodes)
        graph.add_edges_from(zip(*self.edges.T.tolist(), strict=True))
        return graph

    def to_igraph(self) -> igraph.Graph:
        """An undirected graph, with any isolated nodes."""
        import igraph

        return igraph.Graph(n=self.nodes, edges=self.edges)

    def to_scipy(self) -> scipy.sparse.csr_array:
        """The symmetric adjacency matrix."""
        import scipy.sparse

        ones, shape = np.ones(len(self.edges), np.int64), (self.nodes, self.nodes)
        lower = scipy.sparse.csr_array((ones, tuple(self.edges.T)), shape=shape)
        return lower + lower.T

    def _beyond_json(self) -> dict[str, Any]:
        return {"edges": self.edges}
