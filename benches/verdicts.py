"""Measures how often the verdicts of `validate` fail a right answer, and catch a wrong one.

    python benches/verdicts.py target/release/netgrow

It prints the table of docs/gap.md, and takes about ten minutes on one core.
"""

import json
import shlex
import subprocess
import sys
from typing import Any

# The finite-N equation is exact for the first two, and near enough for the last.
RATE_MODELS = ["ba --m 1", "entropic --m 2 --epsilon 0.05", "constrained --m 3 --capacity 41"]
# The nodes, the replicas and the seeds to try.
SIZES = [("1e4", 4, 1000), ("1e4", 32, 1000), ("1e5", 32, 200)]
# A wrong formula is tried with so many seeds.
FEW_SEEDS = 100

# With one weight up to degree 10, the CCDF is geometric and ends at 11. Its ratio r has r + ... + r^10 = 1.
CAPPED = "custom --m 1 --weight min(1,11-k)"
CAPPED_CCDF = "0.5002454623^(k-1)*min(1,12-k)"
# The share of the nodes from each of these degrees on is 1.6%, 0.4% and 0.1%.
TAILS = [7, 9, 11]


def validate(job: str, seed: int) -> Any:
    words = [sys.argv[1], "validate", *shlex.split(job), "--seed", str(seed), "--threads", "1"]
    done = subprocess.run([*words, "--format", "json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def share_failed(job: str, nodes: str, replicas: int, seeds: int) -> str:
    """The share of the seeds at which the job's formula, or else its rate equation, is said to differ."""
    failed = 0
    for seed in range(seeds):
        result = validate(f"{job} --nodes {nodes} --replicas {replicas}", seed)
        agrees = (
            "exact" in result["claim"]["matches"] if "claim" in result else result["rate_agrees"]
        )
        failed += not agrees
    return f"{100 * failed / seeds:.1f}%"


def print_row(name: str, job: str, is_wrong: bool = False) -> None:
    shares = [
        share_failed(job, nodes, replicas, FEW_SEEDS if is_wrong else seeds)
        for nodes, replicas, seeds in SIZES
    ]
    print(f"| {name} | {' | '.join(shares)} |", flush=True)


def print_claims() -> None:
    print_row("the right formula", f"{CAPPED} --ccdf {CAPPED_CCDF}")
    for degree in TAILS:
        wrong = f"{CAPPED_CCDF}*(1+0.05*min(1,max(0,k-{degree - 1})))"
        print_row(f"5% high from degree {degree}", f"{CAPPED} --ccdf {wrong}", is_wrong=True)


def main() -> None:
    sizes = " | ".join(f"N = {nodes}, {replicas} replicas" for nodes, replicas, _ in SIZES)
    print(f"| tested against exact growth | {sizes} |")
    for model in RATE_MODELS:
        print_row(f"the rate equation of `{model}`", model)
    print_claims()


if __name__ == "__main__":
    main()
