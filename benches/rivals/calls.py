"""Times Python calls, with a first look at their result, against the plain Rust library calls."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import netgrow

SECONDS, ROUNDS = 1.0, 3


def from_rust(name: str) -> float:
    options = ["--measurement-time", str(SECONDS), f"^calls/{name}$"]
    subprocess.run(["cargo", "bench", "--locked", "--", *options], check=True, capture_output=True)
    estimates = json.loads(Path("target/criterion/calls", name, "new/estimates.json").read_text())
    return float(estimates["mean"]["point_estimate"]) / 1e3


def from_python(call: Callable[[], object]) -> float:
    call()
    calls, start = 0, time.perf_counter()
    while time.perf_counter() < start + SECONDS:
        call()
        calls += 1
    return 1e6 * (time.perf_counter() - start) / calls


def show(name: str, call: Callable[[], object], rust_call: str | None = None) -> None:
    rounds = [(from_rust(rust_call or name), from_python(call)) for _ in range(ROUNDS)]
    library = statistics.median(rust for rust, _ in rounds)
    added, allowed = statistics.median(python - rust for rust, python in rounds), 0.1 * library + 50
    verdict = "met" if added <= allowed else "MISSED"
    print(f"{name:<16} {library:>10.0f} {added:>12.0f} {allowed:>8.0f}  {verdict}", flush=True)


def main() -> None:
    print(f"\n{'microseconds':<16} {'from Rust':>10} {'Python adds':>12} {'goal':>8}")
    show("ensemble-tiny", lambda: netgrow.ensemble("ba", m=2, nodes=10, replicas=1).pk)
    show("ensemble-small", lambda: netgrow.ensemble("ba", m=2, nodes=1000).pk)
    show("theory", lambda: netgrow.theory("constrained", m=3, capacity=41, method="rate").pk)
    show("continuum", lambda: netgrow.continuum("constrained", m=3, capacity=41, nodes=1e7).pk)
    show("grow", lambda: netgrow.grow("ba", m=5, nodes=1e6))
    # Python builds an array of pairs, which the plain library call does not.
    show("edges-tiny", lambda: netgrow.grow("ba", m=5, nodes=100).edges, "grow-tiny")
    show("edges-large", lambda: netgrow.grow("ba", m=5, nodes=1e6).edges, "grow")


if __name__ == "__main__":
    main()
