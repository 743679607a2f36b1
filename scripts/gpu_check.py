"""Runs the GPU tests and timings from prebuilt binaries, and prints one table."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

BINARIES = Path("target/gpu-check")
EQ_15 = "constrained --m 3 --capacity 41 --delta 4"
OTHERS = [
    "ba --m 3",
    "entropic --m 5 --epsilon 0.05",
    "msp2 --beta 0.15 --alpha 3.8 --b 0.05",
    "nonlinear --m 3 --power 0.5",
    "fitness --m 3",
]
# The goals are set for an H100 at this size.
GOAL_NODES = 1e12
GOAL_SPEED = 3e11
GOAL_OVER_JAX = 2.0
CPU_NODES = 1e10
ENSEMBLE = "constrained --m 3 --capacity 41"
OTHER_ENSEMBLES = ["ba --m 3", "nonlinear --m 3 --power 0.5", "entropic --m 3 --epsilon 0.05"]
GOAL_EDGES = 1e10
GOAL_OVER_CPU = 4.0
WORKGROUPS = ["32", "64", "128", "256"]
LAYOUTS = ["workgroup", "interleaved", "contiguous"]
DIFFERENT = "FAILED: the counts differ"

Row = tuple[str, str, str]


def build() -> None:
    BINARIES.mkdir(parents=True, exist_ok=True)
    for name, job in [
        ("netgrow", "build"),
        ("grid", "build --example grid"),
        ("tests", "test --lib --no-run"),
        ("suite", "test --test suite --no-run"),
    ]:
        command = ["cargo", *job.split(), "--release", "--locked", "--message-format=json"]
        messages = map(json.loads, subprocess.check_output(command).splitlines())
        built = [m["executable"] for m in messages if m.get("executable")]
        shutil.copy(built[-1], BINARIES / name)
        subprocess.run(["strip", BINARIES / name], check=True)
    print(f"Copy {BINARIES}/ and scripts/ to the GPU's machine, and run gpu-check.")


def netgrow(arguments: str, **settings: str) -> Any:
    command = [str(BINARIES / "netgrow"), *arguments.split(), "--format", "json"]
    variables = {f"NETGROW_GPU_{name.upper()}": value for name, value in settings.items()}
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"netgrow {arguments}: {done.stderr.strip()}")
    return json.loads(done.stdout)


def continuum(model: str, nodes: float, backend: str, **settings: str) -> tuple[float, Any]:
    """Nodes a second, with the opening of the device counted in, and the histogram."""
    result = netgrow(f"continuum {model} --nodes {nodes:.0f} --backend {backend}", **settings)
    speed = nodes / result["timing"]["continuum_seconds"]
    return speed, (result["degree"], result["count"])


def ensemble(model: str, size: tuple[int, int], backend: str, **settings: str) -> tuple[float, Any]:
    """Edges a second, with the opening of the device counted in, and the counts."""
    nodes, replicas = size
    job = f"ensemble {model} --nodes {nodes} --replicas {replicas} --seed 1 --backend {backend}"
    result = netgrow(job, **settings)
    return result["edges"]["mean"] * replicas / result["timing"]["growth_seconds"], result["count"]


def ensemble_rows(hardware: bool) -> list[Row]:
    nodes, replicas = (10**5, 10**6) if hardware else (10**3, 2000)
    speed = ensemble(ENSEMBLE, (nodes, replicas), "gpu")[0]
    cpu_speed = ensemble(ENSEMBLE, (nodes, replicas // 50), "cpu")[0]
    ratio = speed / cpu_speed
    rows = [
        (
            f"{replicas} of {ENSEMBLE}, N = {nodes}",
            f"{speed:.2e} edges/s",
            against_goal(speed, GOAL_EDGES, hardware),
        ),
        ("  on all CPU threads", f"{cpu_speed:.2e} edges/s", ""),
        (
            "  the adapter over the CPU",
            f"{ratio:.2g} times",
            against_goal(ratio, GOAL_OVER_CPU, hardware),
        ),
    ]
    size = (nodes // 10, replicas // 8)
    for model in OTHER_ENSEMBLES:
        speed = ensemble(model, size, "gpu")[0]
        rows.append((f"{size[1]} of {model}, N = {size[0]}", f"{speed:.2e} edges/s", ""))
    return rows + sweep_rows((nodes // 2, replicas // 4))


def sweep_rows(size: tuple[int, int]) -> list[Row]:
    """Every setting must give the default's counts. Workgroup memory holds only the smallest groups."""
    settings = [
        {"layout": layout, "workgroup": group} for layout in LAYOUTS for group in WORKGROUPS
    ]
    usual, truth = ensemble(ENSEMBLE, size, "gpu")
    rows = [(f"{size[1]} of {ENSEMBLE}, N = {size[0]}", f"{usual:.2e} edges/s", "")]
    for setting in [*settings, {"int64": "off"}]:
        speed, counts = ensemble(ENSEMBLE, size, "gpu", **setting)
        name = ", ".join(f"{key} {value}" for key, value in setting.items())
        verdict = f"{speed / usual:.2f} of the default" if counts == truth else DIFFERENT
        rows.append((f"  {name}", f"{speed:.2e} edges/s", verdict))
    return rows


def grid_rows(points: int) -> list[Row]:
    rows = []
    for backend in ["gpu", "cpu"]:
        output = subprocess.check_output([BINARIES / "grid", backend, str(points)], text=True)
        for kind, seconds in re.findall(r"^(\w+): (.*)$", output, re.MULTILINE):
            rows.append((f"{points} small {kind} in one call, on the {backend}", seconds, ""))
    return rows


def run_tests(binary: str) -> Row:
    done = subprocess.run(
        # The tests of the command look for it where it was built.
        [str(BINARIES / binary), "gpu::", "--skip=the_commands", "--test-threads=1"],
        env={**os.environ, "NETGROW_REQUIRE_GPU": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    counts = re.search(r"[1-9]\d* passed; \d+ failed", done.stdout)
    if done.returncode == 0 and counts:
        return f"GPU tests, of {binary}", counts[0], "ok"
    print(done.stdout, done.stderr, file=sys.stderr)
    return f"GPU tests, of {binary}", counts[0] if counts else "did not run", "FAILED"


def against_goal(value: float, goal: float, applies: bool) -> str:
    if not applies:
        return ""
    return f"goal {goal:g}: {'met' if value >= goal else 'MISSED'}"


def jax_rows(nodes: float, our_speed: float, goals_apply: bool) -> list[Row]:
    script = Path(__file__).with_name("jax_baseline.py")
    command = [sys.executable, str(script), f"{nodes:.0f}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        cause = (done.stderr.strip().splitlines() or ["it failed"])[-1]
        return [("JAX baseline", "not measured", cause)]
    result = json.loads(done.stdout)
    speeds = result["speeds"].items()
    rows = [
        (f"JAX on {result['platform']}, {name}", f"{speed:.2e} nodes/s", "")
        for name, speed in speeds
    ]
    ratio = our_speed / max(speed for _, speed in speeds)
    applies = goals_apply and result["platform"] == "gpu"
    verdict = against_goal(ratio, GOAL_OVER_JAX, applies)
    return [*rows, ("Eq 15 over the faster JAX", f"{ratio:.1f} times", verdict)]


def check(nodes: float | None) -> list[Row]:
    adapters = netgrow("devices")["adapters"]
    if not adapters:
        sys.exit("no GPU adapter was found")
    adapter = adapters[0]
    hardware = adapter["hardware"]
    nodes = nodes or (GOAL_NODES if hardware else 1e9)
    goals_apply = hardware and nodes >= GOAL_NODES
    kind = adapter["kind"] if hardware else "software: these are not a GPU's speeds"
    rows = [("adapter", adapter["name"], kind), run_tests("tests"), run_tests("suite")]

    speeds = {}
    for model in [EQ_15, *OTHERS]:
        speeds[model] = speed = continuum(model, nodes, "gpu")[0]
        verdict = against_goal(speed, GOAL_SPEED, goals_apply and model == EQ_15)
        rows.append((f"{model}, N = {nodes:.0e}", f"{speed:.2e} nodes/s", verdict))

    for group in WORKGROUPS[1:]:
        speed = continuum(EQ_15, nodes, "gpu", workgroup=group)[0]
        rows.append((f"  Eq 15, workgroup {group}", f"{speed:.2e} nodes/s", ""))

    compared = min(nodes, CPU_NODES)
    cpu_speed, on_cpu = continuum(EQ_15, compared, "cpu")
    same = on_cpu == continuum(EQ_15, compared, "gpu")[1]
    rows.append(
        (
            f"Eq 15 on the CPU, N = {compared:.0e}",
            f"{cpu_speed:.2e} nodes/s",
            "same counts" if same else DIFFERENT,
        )
    )
    rows += jax_rows(nodes, speeds[EQ_15], goals_apply)
    return rows + ensemble_rows(hardware) + grid_rows(10_000 if hardware else 300)


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    parser.add_argument("step", nargs="?", choices=["build"], help="make the binaries")
    parser.add_argument("--nodes", type=float, help="default: 1e12, or 1e9 in software")
    options = parser.parse_args()
    if options.step == "build":
        return build()
    if not (BINARIES / "tests").exists():
        sys.exit(f"{BINARIES} has no binaries; run scripts/gpu-check build first")
    rows = check(options.nodes)
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for name, value, verdict in rows:
        print(f"{name:<{widths[0]}}  {value:<{widths[1]}}  {verdict}".rstrip())
    sys.exit(any(verdict.startswith("FAILED") for _, _, verdict in rows))


if __name__ == "__main__":
    main()
