"""Times Eq 15 as a user would write it: the formula and `bincount` under `jax.jit`.

Takes N and the seconds for each type, and prints JSON. f32 is what JAX does by default, and it misplaces nodes; f64 is
the like of netgrow's result. Each is timed on chunks spread evenly over
the N nodes, after compiling, and only the nodes that it has binned count.
"""

import json
import sys
import time
from typing import Any

import jax
import jax.numpy as jnp

M, CAPACITY, CEILING = 3, 41, 45
GOLDEN_RATIO = (1 + 5**0.5) / 2


def speed(nodes: int, seconds: float, dtype: Any) -> float:
    chunk = min(nodes, 2**26)
    rho, power = M / (CEILING - M), CEILING / (CAPACITY - 2 * M) / 2

    def histogram(first: Any) -> Any:
        birth = first + jnp.arange(chunk, dtype=dtype)
        degree = CEILING * rho / (rho + (birth / float(nodes)) ** power)
        return jnp.bincount(degree.astype(jnp.int32), length=CEILING + 1)

    compiled = jax.jit(histogram)
    compiled(dtype(1)).block_until_ready()
    start, chunks, binned = time.perf_counter(), 0, 0
    while time.perf_counter() - start < seconds:
        first = 1 + (chunks * GOLDEN_RATIO % 1) * (nodes - chunk)
        binned += int(compiled(dtype(first)).sum())
        chunks += 1
    return binned / (time.perf_counter() - start)


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    nodes, seconds = int(sys.argv[1]), float(sys.argv[2])
    kinds = {"f32": jnp.float32, "f64": jnp.float64}
    speeds = {name: speed(nodes, seconds, dtype) for name, dtype in kinds.items()}
    print(json.dumps({"platform": jax.default_backend(), "speeds": speeds}))
