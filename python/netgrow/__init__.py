"""Simulates growing networks, and shows where their continuum approximation holds.

Each function is the command of its name, with the options as keyword arguments:

>>> import netgrow
>>> result = netgrow.ensemble("constrained", m=3, capacity=41, nodes=10**4, seed=7)
>>> int(result.count.sum())
320000

Bad input raises ValueError with the command's message. Notes go to the logger "netgrow".
"""

from ._commands import (
    NotSaved,
    continuum,
    devices,
    ensemble,
    fit,
    grow,
    merge,
    plot,
    reproduce,
    samplers,
    stats,
    sweep,
    theory,
    validate,
)
from ._native import VERSION as __version__
from ._results import Fields, Graph, Result, Stats, Study

__all__ = [
    "Fields",
    "Graph",
    "NotSaved",
    "Result",
    "Stats",
    "Study",
    "__version__",
    "continuum",
    "devices",
    "ensemble",
    "fit",
    "grow",
    "merge",
    "plot",
    "reproduce",
    "samplers",
    "stats",
    "sweep",
    "theory",
    "validate",
]
