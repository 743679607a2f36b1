"""Each command of the catalogue gives its published result.

Means are compared within 7 standard errors of 32 replicas. The 130 or so such tests raise a false
alarm about once in 100,000 runs.
"""

import json
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import beta

ROOT = Path(__file__).parents[2]
ROWS = re.findall(
    r"^\| `netgrow (.*?)` \| (.*?) \|", (ROOT / "docs/catalogue.md").read_text(), re.MULTILINE
)


def is_near(mean, stderr, truth):
    return np.all(np.abs(np.subtract(mean, truth)) <= 7 * np.array(stderr))


def shares(law):
    def check(result):
        degrees = np.array(result["degree"][:12])
        return is_near(result["pk"][:12], result["pk_stderr"][:12], law(degrees))

    return check


def affine(m, attractiveness):
    return shares(
        lambda k: (
            beta(k - m + attractiveness, 2 + attractiveness / m)
            / beta(attractiveness, 1 + attractiveness / m)
        )
    )


def product_law(weight):
    """For one link a node. Mu is where the mean degree is 2."""
    degrees = np.arange(1.0, 3000)

    def law(mu):
        return mu / weight(degrees) * np.cumprod(1 / (1 + mu / weight(degrees)))

    mu = brentq(lambda mu: law(mu) @ degrees - 2, 1, 2)
    return shares(lambda k: law(mu)[k - 1])


def has_old_nodes_on_its_power(result):
    oldest = [one for one in result["trajectories"] if 10 <= one["birth"] <= 100]
    on_course = [
        is_near(one["mean"][-1], one["stderr"][-1], one["continuum"][-1]) for one in oldest
    ]
    return on_course and all(on_course) and round(result["exponent"], 2) == 4.29


def has_triads(result):
    clustering = result["measures"]["average_clustering"]
    return BA(result) and is_near(clustering["mean"], clustering["stderr"], 2 * math.pi**2 - 19)


def has_copied_edges(result):
    """The limit, less the term in N^(2p) by which a network of two nodes falls short of it."""
    nodes, p = 10**5, 0.2
    shortfall = (2 / (1 - 2 * p) - 1) * nodes ** (2 * p) / math.gamma(2 + 2 * p)
    return is_near(
        result["edges"]["mean"], result["edges"]["stderr"], nodes / (1 - 2 * p) - shortfall
    )


BA = shares(lambda k: 12 / (k * (k + 1) * (k + 2)))
CHECKS = {
    "Barabási and Albert": BA,
    "Uniform attachment": shares(lambda k: (2 / 3) ** (k - 2) / 3),
    "Price": affine(2, 1),
    "Initial attractiveness": affine(2, 5),
    "Sublinear": product_law(np.sqrt),
    "Superlinear": lambda result: result["max_degree"]["mean"] > 10**5 - 50,
    "Redirection": affine(1, 1 / 0.4 - 1),
    "Competition": product_law(lambda k: np.minimum(k, 8)),
    "Uniform fitness": lambda result: round(result["run"]["normaliser"], 3) == 1.255,
    "Aging": has_old_nodes_on_its_power,
    "Triad formation": has_triads,
    "Network geometry": lambda result: (
        affine(3, 3)(result) and result["measures"]["triangles"]["mean"] == 3 * 10**5 - 8
    ),
    "Undirected copying": has_copied_edges,
}


@pytest.mark.parametrize("name", CHECKS)
def test_a_model_has_its_published_result(name):
    [line] = [line for line, model in ROWS if model.startswith(name)]
    command = [sys.executable, "-m", "netgrow", *shlex.split(line), "--seed=1", "--format=json"]
    assert CHECKS[name](json.loads(subprocess.check_output(command, cwd=ROOT)))


def test_every_row_is_checked():
    assert len(ROWS) == len(CHECKS)
