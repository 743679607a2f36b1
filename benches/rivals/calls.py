"""Times Python calls, with a first look at their result, against the library's own time for them."""

import statistics
import time
from collections.abc import Callable

import netgrow

SECONDS = 2.0


def show(name: str, call: Callable[[], netgrow.Result], key: str = "pk") -> None:
    whole: list[float] = []
    extra = []
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end or len(whole) < 5:
        start = time.perf_counter()
        result = call()
        getattr(result, key)
        whole.append(time.perf_counter() - start)
        extra.append(whole[-1] - result.timing.total_seconds)
        # Freeing it is no part of the next call.
        del result
    added = 1e6 * statistics.median(extra)
    library = 1e6 * statistics.median(whole) - added
    allowed = 0.1 * library + 50
    print(
        f"{name:<32} {library:>10.0f} {added:>8.0f} {allowed:>8.0f}  {'met' if added <= allowed else 'MISSED'}"
    )


def main() -> None:
    print(f"\n{'microseconds':<32} {'library':>10} {'added':>8} {'goal':>8}")
    show("ensemble, 1 of N = 10", lambda: netgrow.ensemble("ba", m=2, nodes=10, replicas=1))
    show("ensemble, 32 of N = 1e3", lambda: netgrow.ensemble("ba", m=2, nodes=1000))
    show("theory", lambda: netgrow.theory("constrained", m=3, capacity=41, method="rate"))
    show(
        "continuum, N = 1e7", lambda: netgrow.continuum("constrained", m=3, capacity=41, nodes=1e7)
    )
    show("grow, N = 100", lambda: netgrow.grow("ba", m=5, nodes=100), "edges")
    show("grow, N = 1e6", lambda: netgrow.grow("ba", m=5, nodes=1e6), "save")
    show("  with its array of edges", lambda: netgrow.grow("ba", m=5, nodes=1e6), "edges")


if __name__ == "__main__":
    main()
