"""Exact growth beside its rate equation, at three capacities.

Usage: python figure.py capacities.svg
"""

import sys

import netgrow

results = []
for capacity in [10, 41, 200]:
    exact = netgrow.ensemble("constrained", m=3, capacity=capacity, seed=7)
    rate = netgrow.theory("constrained", m=3, capacity=capacity, method="rate")
    print(
        f"c = {capacity}: P(3) = {exact.pk[0]:.4f} ± {exact.pk_stderr[0]:.4f}, and {rate.pk[0]:.4f} in theory"
    )
    results += [exact, rate]
netgrow.plot(results, sys.argv[1] if len(sys.argv) > 1 else "capacities.svg")
