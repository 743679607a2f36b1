"""Times netgrow on this machine's GPU, checks its counts, and prints a Markdown table as it goes."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

BINARIES = Path("target/gpu-check")
EQ_15 = "constrained --m 3 --capacity 41 --delta 4"
ENSEMBLE = "constrained --m 3 --capacity 41"
# The sizes are for an H100. A slower adapter gets a share of the nodes, or of the replicas.
CLOSED_FORMS = [
    "ba --m 3",
    "entropic --m 5 --epsilon 0.05",
    "msp2 --beta 0.15 --alpha 3.8 --b 0.05",
]
OTHER_CONTINUA = {"nonlinear --m 3 --power 0.5": 1e12, "fitness --m 3 --seed 1": 1e11}
OTHER_ENSEMBLES = [
    (ENSEMBLE, 100, 1e8),
    ("ba --m 3", 10_000, 1e6),
    ("nonlinear --m 3 --power 0.5", 10_000, 1e6),
    ("entropic --m 3 --epsilon 0.05", 10_000, 1e5),
]
SETTINGS = [("WORKGROUP", "64"), ("WORKGROUP", "128"), ("LOCAL_WORDS", "0"), ("INT64", "off")]
# A headline job may take this share of the time, and the others a third of that.
HEADLINE_SHARE = 0.05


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


def short(number: float) -> str:
    return re.sub(r"(\.0)?e\+?0?", "e", f"{number:.1e}") if number >= 1000 else f"{number:.3g}"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


@dataclass
class Timed:
    """The work of a job, as nodes or edges, and what it returned."""

    work: float
    seconds: float
    result: Any

    @property
    def speed(self) -> float:
        return self.work / self.seconds

    @property
    def counts(self) -> Any:
        return self.result["degree"], self.result["count"]


class Check:
    def __init__(self, program: str, seconds: float, device: str | None) -> None:
        # A second is left to end a job that runs late.
        self.deadline = time.monotonic() + seconds - 1
        self.program, self.headline_seconds = program, HEADLINE_SHARE * seconds
        self.device = device
        self.failed = False
        # Until a headline job has been timed, the others are tiny.
        self.hardware, self.node_share, self.replica_share = False, 1e-5, 1e-6

    def run(self, command: list[Any], **variables: str) -> str:
        left = max(0.0, self.deadline - time.monotonic())
        done = subprocess.run(
            command,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=True,
            timeout=left,
        )
        return done.stdout

    def netgrow(self, arguments: str, backend: str, **variables: str) -> Any:
        command = [self.program, *arguments.split(), "--backend", backend, "--format", "json"]
        device = ["--device", self.device] if self.device and backend == "gpu" else []
        return json.loads(self.run(command + device, **variables))

    def continuum(self, model: str, nodes: float, backend: str = "gpu") -> Timed:
        result = self.netgrow(f"continuum {model} --nodes {nodes:.0f}", backend)
        return Timed(result["run"]["nodes"], result["timing"]["continuum_seconds"], result)

    def ensemble(
        self, model: str, nodes: int, replicas: float, backend: str = "gpu", **variables: str
    ) -> Timed:
        job = f"ensemble {model} --nodes {nodes} --replicas {max(32, replicas):.0f} --seed 1"
        result = self.netgrow(job, backend, **variables)
        edges = result["edges"]["mean"] * result["run"]["replicas"]
        return Timed(edges, result["timing"]["growth_seconds"], result)

    def largest(self, job: Callable[[float], Timed], share: float) -> tuple[Timed, float]:
        """Runs ever larger shares of a job, while the next is sure to fit its time."""
        while True:
            timed = job(share)
            factor = min(1000, self.headline_seconds / timed.seconds)
            if share >= 1 or factor < 2:
                return timed, share
            share = min(1, float(f"{share * factor:.0e}"))

    def goal(self, value: float, goal: float, applies: bool) -> str:
        verdict = "met" if value >= goal else "missed"
        return f"{short(goal)}: {verdict}" if applies and self.hardware else ""

    def same(self, ours: Timed, truth: Timed) -> str:
        self.failed |= ours.counts != truth.counts
        return "same counts" if ours.counts == truth.counts else "FAILED: the counts differ"

    def show_continuum(self, model: str, timed: Timed, goal: str = "") -> None:
        row(f"`continuum {model}`, N = {short(timed.work)}", f"{short(timed.speed)} nodes/s", goal)

    def show_host(self, timed: Timed, goal: float) -> None:
        speed = timed.work / timed.result["timing"]["host_seconds"]
        row(
            "the host's own work in that",
            f"{short(speed)} nodes/s",
            self.goal(speed, goal, timed.work >= 1e12),
        )

    def show_ensemble(self, model: str, timed: Timed, goal: str = "") -> None:
        run = timed.result["run"]
        size = f"{short(run['replicas'])} of N = {short(run['nodes'])}"
        row(f"`ensemble {model}`, {size}", f"{short(timed.speed)} edges/s", goal)

    def start(self) -> None:
        # The first job also fills the driver's cache of compiled shaders.
        self.continuum(EQ_15, 1000)
        tiny = self.continuum(EQ_15, 1000)
        adapter = tiny.result["run"]["device"]
        self.hardware = "software" not in adapter
        warning = "" if self.hardware else " These are not a GPU's speeds."
        threads = tiny.result["timing"]["threads"]
        print(f"{adapter}, with {threads} CPU threads.{warning} Times include start-up.\n")
        row("job", "measured", "goal on an H100, or check")
        print("|---|--:|---|")
        self.start_seconds = tiny.seconds

    def headline_continuum(self) -> None:
        first = 1e-3 if self.hardware else 1e-4
        timed, share = self.largest(lambda share: self.continuum(EQ_15, 1e12 * share), first)
        self.show_continuum(EQ_15, timed, self.goal(timed.speed, 3e11, share == 1))
        self.show_host(timed, 1e12)
        self.eq_15, self.node_share = timed, share if share == 1 else share / 3

    def headline_ensemble(self) -> None:
        nodes, first = (10**5, 1e-2) if self.hardware else (10**3, 1e-3)
        timed, share = self.largest(lambda it: self.ensemble(ENSEMBLE, nodes, 1e6 * it), first)
        is_full = share == 1 and self.hardware
        self.show_ensemble(ENSEMBLE, timed, self.goal(timed.speed, 1e10, is_full))
        self.replica_share = 1 if is_full else timed.work / 1e11
        cpu = self.ensemble(ENSEMBLE, nodes, 1e6 * share / (50 if self.hardware else 1), "cpu")
        ratio = timed.speed / cpu.speed
        work = f"that over all CPU threads, at {short(cpu.speed)} edges/s"
        row(work, f"{ratio:.3g} times", self.goal(ratio, 4, is_full))

    def jax(self) -> None:
        script, ours = Path(__file__).with_name("jax_baseline.py"), self.eq_15
        try:
            output = self.run(
                [sys.executable, script, str(ours.work), str(self.headline_seconds / 5)]
            )
        except subprocess.CalledProcessError as error:
            return row("Eq 15 under JAX", "not measured", error.stderr.strip().splitlines()[-1])
        result = json.loads(output)
        applies = ours.work >= 1e12 and result["platform"] == "gpu"
        for name, speed in result["speeds"].items():
            work = f"Eq 15 over JAX's {result['platform']} in {name}, at {short(speed)} nodes/s"
            ratio = ours.speed / speed
            row(work, f"{ratio:.3g} times", self.goal(ratio, 2, applies))

    def against_cpu(self) -> None:
        nodes = min(1e11, 1e12 * self.node_share)
        cpu, gpu = (self.continuum(EQ_15, nodes, backend) for backend in ["cpu", "gpu"])
        work = f"Eq 15 on all CPU threads, N = {short(nodes)}"
        row(work, f"{short(cpu.speed)} nodes/s", self.same(gpu, cpu))
        row("opening the adapter, with a tiny job", f"{self.start_seconds:.2f} s", "")

    def other_continuum(self, model: str, nodes: float) -> None:
        timed = self.continuum(model, nodes * self.node_share)
        self.show_continuum(model, timed)
        if model in CLOSED_FORMS:
            self.show_host(timed, 1e11)

    def other_ensemble(self, model: str, nodes: int, replicas: float) -> None:
        self.show_ensemble(model, self.ensemble(model, nodes, replicas * self.replica_share))

    def settings(self) -> None:
        job = partial(self.ensemble, ENSEMBLE, 10_000, 2e6 * self.replica_share)
        usual = job("gpu")
        self.show_ensemble(ENSEMBLE, usual)
        for name, value in SETTINGS:
            timed = job("gpu", **{f"NETGROW_GPU_{name}": value})
            work = f"with `NETGROW_GPU_{name}={value}`"
            row(work, f"{short(timed.speed)} edges/s", self.same(timed, usual))

    def tests(self, binary: str) -> None:
        # The tests of the command look for it where it was built.
        skipped = ["the_commands", "a_device_is_chosen", "a_study_takes_its_own_device"]
        command = [
            BINARIES / binary,
            "gpu::",
            "--test-threads=4",
            *(f"--skip={s}" for s in skipped),
        ]
        output = self.run(command, NETGROW_REQUIRE_GPU="1")
        [passed] = re.findall(r"[1-9]\d* passed", output)
        row(f"the GPU tests of `{binary}`", passed, "none failed")

    def grid(self, backend: str) -> None:
        points = 10_000 if self.hardware else 300
        output = self.run([BINARIES / "grid", backend, str(points)])
        for kind, seconds in re.findall(r"^(\w+): (.*)$", output, re.MULTILINE):
            row(f"{short(points)} small {kind} in one call, on the {backend.upper()}", seconds, "")

    def all(self) -> None:
        steps = [
            self.start,
            self.headline_continuum,
            self.headline_ensemble,
            self.jax,
            self.against_cpu,
        ]
        continua = dict.fromkeys(CLOSED_FORMS, 1e12) | OTHER_CONTINUA
        steps += [partial(self.other_continuum, *job) for job in continua.items()]
        steps += [partial(self.other_ensemble, *job) for job in OTHER_ENSEMBLES]
        steps.append(self.settings)
        # These programs take the best adapter.
        if (BINARIES / "suite").exists() and not self.device:
            steps += [partial(self.grid, backend) for backend in ["gpu", "cpu"]]
            steps += [partial(self.tests, binary) for binary in ["suite", "tests"]]
        for done, step in enumerate(steps):
            try:
                step()
            except subprocess.TimeoutExpired:
                return print(
                    f"\nTime ran out with {len(steps) - done} steps left; raise --seconds."
                )
            except subprocess.CalledProcessError as error:
                sys.exit(f"FAILED: {' '.join(map(str, error.cmd))}\n{error.stdout}{error.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    parser.add_argument("step", nargs="?", choices=["build"], help="make the binaries")
    parser.add_argument("--seconds", type=float, default=300, help="when to end (default: 300)")
    parser.add_argument("--device", help="a number or part of a name from netgrow devices")
    options = parser.parse_args()
    if options.step == "build":
        return build()
    folders = [str(BINARIES), "target/release", os.environ.get("PATH", "")]
    program = shutil.which("netgrow", path=os.pathsep.join(folders))
    if not program:
        sys.exit("netgrow was not found; install it, or run cargo build --release")
    check = Check(program, options.seconds, options.device)
    check.all()
    sys.exit(check.failed)


if __name__ == "__main__":
    main()
