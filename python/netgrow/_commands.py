"""One function for each command.

Beyond the keywords that it names, each takes the model's parameters and the command's other options,
with `_` for `-`: `threads`, `output`, `plot`, `largest_component` and so on. `progress` turns the
bar on or off.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _executors, _inputs, _native
from ._calls import LOG, PROGRAM, Watcher, as_text
from ._results import Graph, Result, Stats, Study

if TYPE_CHECKING:
    from ._native import _Input

Path: TypeAlias = str | os.PathLike[str]
Backend: TypeAlias = Literal["auto", "cpu", "gpu"]
# A whole number, which may be written 1e6.
Whole: TypeAlias = int | float
PATHS = (str, os.PathLike)
ON_MODELS = ("validate", "continuum", "ensemble", "theory", "grow", "samplers")


class NotSaved(OSError):
    """A job succeeded, but one of its files could not be written. `result` has its result."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


def _run(
    command: str,
    subjects: Sequence[Path],
    options: dict[str, Any],
    data: _Input = None,
    executor: Executor | None = None,
    per_node: bool = False,
) -> _native.Outcome:
    start = options.get("start")
    if command in ON_MODELS and start is not None and not isinstance(start, PATHS):
        data = _inputs.read(options.pop("start"), options, values_too=False)[1]
    with closing(Watcher(options.pop("progress", None))) as watcher:
        call = command, [os.fsdecode(subject) for subject in subjects], as_text(options), data
        if executor is None:
            outcome = _native.run(call, per_node, PROGRAM, watcher)
        else:
            outcome = _executors.run(call, executor, watcher)
    if outcome.unsaved:
        raise NotSaved(outcome.unsaved, (Graph if command == "grow" else Result)(outcome))
    if failure := outcome.failure():
        LOG.error("%s", failure)
    return outcome


def validate(
    model: str,
    *,
    nodes: Whole | None = None,
    replicas: Whole | None = None,
    seed: int | None = None,
    backend: Backend | None = None,
    exact_backend: Backend | None = None,
    device: int | str | None = None,
    **options: Any,
) -> Result:
    """Compares a model's continuum with its exact growth and its rate equation.

    The result has the gap `wasserstein` with its causes `trajectory_error` and `fluctuation_error`,
    `tail_gap`, `ks`, `rate_agrees` and `summary`, and the distributions `continuum`, `exact` and `rate`.
    `ccdf` is a formula of your own for P(K >= k), or `trajectory` one for k(t, t_i). Its distances then
    stand in `claim`, and `claim.matches` lists the descriptions that it agrees with.
    """
    options.update(nodes=nodes, replicas=replicas, seed=seed)
    options.update(backend=backend, exact_backend=exact_backend, device=device)
    return Result(_run("validate", [model], options))


def continuum(
    model: str,
    *,
    nodes: Whole | None = None,
    backend: Backend | None = None,
    device: int | str | None = None,
    **options: Any,
) -> Result:
    """Evaluates every node's trajectory into a degree distribution.

    `device` chooses a GPU, by its number in `devices()` or by part of its name.
    """
    options.update(nodes=nodes, backend=backend, device=device)
    return Result(_run("continuum", [model], options))


def ensemble(
    model: str,
    *,
    nodes: Whole | None = None,
    replicas: Whole | None = None,
    seed: int | None = None,
    backend: Backend | None = None,
    device: int | str | None = None,
    per_replica: Path | None = None,
    per_replica_counts: Path | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Result:
    """Grows many networks exactly, for a degree distribution with errors.

    An `executor` grows them on its workers, and changes no number. `start` may be a path or a graph.
    `per_replica` and `per_replica_counts` name CSV files for each network's values and histogram.
    """
    options.update(nodes=nodes, replicas=replicas, seed=seed, backend=backend, device=device)
    options.update(per_replica=per_replica, per_replica_counts=per_replica_counts)
    return Result(_run("ensemble", [model], options, executor=executor))


def theory(
    model: str,
    *,
    method: Literal["continuum", "rate", "finite"] | None = None,
    nodes: Whole | None = None,
    **options: Any,
) -> Result:
    """Gives a degree distribution with no per-node work."""
    options.update(method=method, nodes=nodes)
    return Result(_run("theory", [model], options))


def grow(
    model: str,
    *,
    nodes: Whole | None = None,
    seed: int | None = None,
    replica: Whole | None = None,
    **options: Any,
) -> Graph:
    """Grows one network. `start` may be a path or a graph.

    It is that `replica`, by default 0, of the ensemble with the same seed and sampler.
    """
    options.update(nodes=nodes, seed=seed, replica=replica)
    return Graph(_run("grow", [model], options))


def samplers(
    model: str,
    *,
    nodes: Whole | Sequence[Whole] | None = None,
    replicas: Whole | None = None,
    seed: int | None = None,
    **options: Any,
) -> Result:
    """Times every sampler on a model, and tests each one's distribution."""
    options.update(nodes=nodes, replicas=replicas, seed=seed)
    return Result(_run("samplers", [model], options))


def stats(
    graph: Any,
    *,
    measures: str | Sequence[str] | None = None,
    per_node: bool | Path = False,
    **options: Any,
) -> Stats:
    """Measures a network.

    It is a path, edges of shape (E, 2), a table with named columns, a SciPy sparse matrix, or a graph
    of netgrow, NetworkX or igraph. `per_node` keeps each node's own values, and if it is a path saves
    them too.
    """
    options.update(measures=measures, per_node=None if isinstance(per_node, bool) else per_node)
    is_file = isinstance(graph, PATHS)
    names, data = ((), None) if is_file else _inputs.read(graph, options, values_too=False)
    outcome = _run("stats", [graph] if is_file else [], options, data, per_node=bool(per_node))
    result = Stats(outcome)
    result.per_node = outcome.per_node()
    if result.per_node and names:
        result.per_node["node"] = [names[int(number)] for number in result.per_node["node"]]
    return result


def fit(
    data: Any,
    *,
    models: str | Sequence[str] | None = None,
    bootstrap: Whole | None = None,
    seed: int | None = None,
    **options: Any,
) -> Result:
    """Fits and ranks models. The data are what `stats` takes, whole numbers, or a histogram."""
    options.update(models=models, bootstrap=bootstrap, seed=seed)
    if isinstance(data, PATHS):
        return Result(_run("fit", [data], options))
    return Result(_run("fit", [], options, _inputs.read(data, options, values_too=True)[1]))


def reproduce(
    output: Path | None = None, *, data: Path | None = None, seed: int | None = None, **options: Any
) -> Result:
    """Makes the two papers' figures and tables again, as index.html in the folder `output`."""
    options.update(output=output, data=data, seed=seed)
    return Result(_run("reproduce", [], options))


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, (np.ndarray, np.generic, range)):
        return np.asarray(value).tolist()
    raise ValueError(f"a study takes numbers, text, lists and dicts, not {value!r}")


def sweep(
    study: Path | Mapping[str, Any],
    output: Path | None = None,
    *,
    shard: str | None = None,
    dry_run: bool = False,
    device: int | str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Study:
    """Runs a study, which is a TOML file or a dict with its keys, in the folder `output`.

    Running it again resumes. An `executor` does the work on its workers, and changes no byte.
    """
    options.update(output=output, shard=shard, dry_run=dry_run, device=device)
    if isinstance(study, Mapping):
        return Study(
            _run("sweep", [], options, [json.dumps(dict(study), default=_plain)], executor)
        )
    return Study(_run("sweep", [study], options, executor=executor))


def merge(shards: Path | Sequence[Path], output: Path, **options: Any) -> Study:
    """Joins the folders of a study's shards into the folder `output`."""
    options.update(output=output)
    return Study(_run("merge", [shards] if isinstance(shards, PATHS) else shards, options))


def plot(
    results: Sequence[Result | Path],
    output: Path | None = None,
    *,
    label: Sequence[str] | None = None,
    **options: Any,
) -> Result:
    """Draws results, or their JSON files, on one pair of axes."""
    options.update(output=output, label=label)
    results = [results] if isinstance(results, (Result, *PATHS)) else results
    if not all(isinstance(one, (Result, *PATHS)) for one in results):
        raise ValueError(
            "plot takes whole results or their paths; for a formula, see validate(ccdf=)"
        )
    paths = [one for one in results if not isinstance(one, Result)]
    if not paths:
        return Result(
            _run("plot", [], options, [one.to_json() for one in results if isinstance(one, Result)])
        )
    if len(paths) < len(results):
        raise ValueError("plot takes either results or paths, and not both")
    return Result(_run("plot", paths, options))


def devices(**options: Any) -> Result:
    """The adapters and SIMD level found, and what `auto` picks."""
    return Result(_run("devices", [], options))
