"""Times every case through the command, the library and Python, and ranks the costs.

Usage: main.py NETGROW [PATTERN], where the pattern picks cases by their group and command line.
"""

import gzip
import json
import logging
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import inputs
import netgrow
from cases import CASES, Case
from reasons import Gap, report

# A quick run is repeated, and the fastest counts, since other work on the machine only adds time.
REPEAT_SECONDS, MOST_REPEATS = 0.3, 3
SMALL_JOB_SECONDS = 0.05


@dataclass
class Run:
    command: float
    library: float
    mebibytes: float
    units: float


def words_of(case: Case, size: float) -> list[str]:
    """Makes the inputs, and clears away a study's folder so that nothing is resumed."""
    words = case.line.replace("{}", str(int(size))).split()
    for word in words:
        inputs.make(word)
    shutil.rmtree("folder", ignore_errors=True)
    return words if words[0] == "plot" else [*words, "--threads", "1"]


def units_of(case: Case, words: list[str], result: Any) -> float:
    """The work really done. Bytes are counted before compression."""
    match case.unit:
        case "edge" if "observed" in result:
            return float(result["run"]["nodes"] * result["observed"]["mean_degree"] / 2)
        case "edge":
            edges = result.get("exact", result)["edges"]
            return float(
                edges["mean"] * result["run"]["replicas"] if isinstance(edges, dict) else edges
            )
        case "byte":
            path = Path(next(word for word in words if re.match(r"out\.|plain", word)))
            return (
                len(gzip.decompress(path.read_bytes()))
                if path.suffix == ".gz"
                else path.stat().st_size
            )
        case "node":
            return float(result["run"]["nodes"])
        case "row":
            return len(result["degree"])
    return 1


def is_enough(times: list[float]) -> bool:
    return len(times) >= MOST_REPEATS or sum(times) >= REPEAT_SECONDS


def by_command(program: str, case: Case, size: float) -> Run:
    runs: list[Run] = []
    while not is_enough([run.command for run in runs]):
        words = words_of(case, size)
        # A child of this process would inherit its peak memory, so GNU time stands between them.
        line = ["time", "-f", "%M", program, *words, "--format", "json"]
        start = time.perf_counter()
        done = subprocess.run(line, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{' '.join(words)}: {done.stderr.decode()}")
        result = json.loads(done.stdout)
        library = result.get("timing", {}).get("total_seconds", math.nan)
        peak = int(done.stderr.split()[-1]) / 1024
        runs.append(Run(seconds, library, peak, units_of(case, words, result)))
    return min(runs, key=lambda run: run.command)


def by_python(case: Case, size: float) -> float:
    times: list[float] = []
    while not is_enough(times):
        command, *words = words_of(case, size)
        first = next(index for index, word in enumerate(words) if word.startswith("-"))
        names = [
            "output" if word == "-o" else word[2:].replace("-", "_") for word in words[first::2]
        ]
        options = dict(zip(names, words[first + 1 :: 2], strict=True))
        start = time.perf_counter()
        getattr(netgrow, command)(words[:first] if command == "plot" else words[0], **options)
        times.append(time.perf_counter() - start)
    return min(times)


def survey(program: str, cases: list[Case]) -> Iterator[Gap]:
    """Prints one group, and gives each case's ratios."""
    runs = [
        [by_command(program, case, size) for size in (case.tiny, case.large / 10, case.large)]
        for case in cases
    ]
    best = min(large.command / large.units for *_, large in runs)
    scale, cost = (1e3, "ms") if cases[0].unit == "call" else (1e9, f"ns a {cases[0].unit}")
    ways = f"{'command':>9}{'library':>9}{'Python':>9}"
    print(
        f"\n{'':88}{'tiny, ms':>27}{'large, ' + cost:>27}\n{cases[0].group:<88}{ways}{ways}   off   MiB"
    )
    for case, (tiny, tenth, large) in zip(cases, runs, strict=True):
        python = [by_python(case, size) for size in (case.tiny, case.large)]
        off = large.command / (best * large.units + SMALL_JOB_SECONDS)
        name = case.line.replace(" --seed 1", "").replace("{}", f"{case.large:g}")
        small = [1e3 * seconds for seconds in (tiny.command, tiny.library, python[0])]
        costs = [
            scale * seconds / large.units for seconds in (large.command, large.library, python[1])
        ]
        figures = "".join(f"{figure:9.1f}" for figure in small + costs)
        print(f"{name:<88}{figures}{off:6.1f}{large.mebibytes:6.0f}", flush=True)
        work = 10 if case.unit == "call" else max(10, large.units / tenth.units)
        yield Gap("cost", off, name)
        yield Gap("scaling", large.command / tenth.command / work, name)
        yield Gap("tiny", tiny.command / SMALL_JOB_SECONDS, name)
        yield Gap("python", python[1] / (large.command + SMALL_JOB_SECONDS), name)


def main() -> None:
    program, pattern = str(Path(sys.argv[1]).resolve()), "".join(sys.argv[2:3])
    cases = [case for case in CASES if re.search(pattern, f"{case.group}: {case.line}")]
    logging.getLogger("netgrow").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).parents[2] / "examples/mechanisms.toml", folder)
        os.chdir(folder)
        groups = groupby(sorted(cases, key=lambda case: case.group), lambda case: case.group)
        gaps = [gap for _, group in groups for gap in survey(program, list(group))]
    sys.exit(0 if report(gaps) else f"some of the {len(cases)} cases are slow for no known reason")


if __name__ == "__main__":
    main()
