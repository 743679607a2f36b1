"""Measures how often the verdicts of `validate` fail a right answer, and catch a wrong one.

    python benches/verdicts.py target/release/netgrow

It prints the table of docs/gap.md, and takes about ten minutes on one core.
"""

import json
import shlex
import subprocess
import sys
from typing import Any

# The finite-N equation is exact for the first three, and near enough for the rest.
RATE_MODELS = [
    "ba --m 1",
    "entropic --m 2 --epsilon 0.05",
    "msp2 --beta 0 --alpha 0 --b 0",
    "ba --m 2",
    "constrained --m 3 --capacity 41",
]
# The nodes, the replicas and the seeds to try.
SIZES = [("1e4", 4, 1000), ("1e4", 32, 1000), ("1e5", 32, 200)]

# With one weight up to degree 10, the CCDF is geometric and ends at 11. Its ratio r has r + ... + r^10 = 1.
CAPPED = "custom --m 1 --weight min(1,11-k)"
CAPPED_CCDF = "0.5002454623^(k-1)*min(1,12-k)"
# The share of the nodes from each of these degrees on is 1.6%, 0.4% and 0.1%.
TAILS = [7, 9, 11]


def validate(job: str, seed: int) -> Any:
    words = [sys.argv[1], "validate", *shlex.split(job), "--seed", str(seed), "--threads", "1"]
    done = subprocess.run([*words, "--format", "json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def share_failed(job: str, size: tuple[str, int, int]) -> str:
    """The share of the seeds at which the job's formula, or else its rate equation, is said to differ."""
    nodes, replicas, seeds = size
    failed = 0
    for seed in range(seeds):
        result = validate(f"{job} --nodes {nodes} --replicas {replicas}", seed)
        agrees = (
            "exact" in result["claim"]["matches"] if "claim" in result else result["rate_agrees"]
        )
        failed += not agrees
    return f"{100 * failed / seeds:.1f}%"


def main() -> None:
    rows = [(f"`rate_agrees` of `{model}`", model) for model in RATE_MODELS]
    rows.append(("`claim.matches`, right", f"{CAPPED} --ccdf {CAPPED_CCDF}"))
    for degree in TAILS:
        wrong = f"{CAPPED_CCDF}*(1+0.05*min(1,max(0,k-{degree - 1})))"
        rows.append((f"`claim.matches`, 5% high from degree {degree}", f"{CAPPED} --ccdf {wrong}"))
    print(
        "| verdict |",
        " | ".join(f"N = {nodes}, {count} replicas" for nodes, count, _ in SIZES),
        "|",
    )
    for name, job in rows:
        print(f"| {name} |", " | ".join(share_failed(job, size) for size in SIZES), "|", flush=True)


if __name__ == "__main__":
    main()
