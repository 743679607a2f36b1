"""An executor's workers give the caller's numbers wherever they run, or a clear error."""

import gzip
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import netgrow
import pytest
from netgrow import _executors, _native

FORK = multiprocessing.get_context("fork")
SIZE = {"nodes": 300, "replicas": 8, "seed": 7}
STUDY = {"command": "ensemble", "model": "ba", "m": 2, **SIZE}
COPY = "[[mechanism]]\nkind = 'copy'\nprobability = 1\np = {}\n"
# A model, its parameters, the option that names a file, that file, and two contents for it.
FILES = [
    ("ba", {"m": 1}, "start", "g.txt", "0 1\n1 2\n2 3\n", "0 1\n0 2\n0 3\n"),
    ("ba", {"m": 1}, "start", "g.metis", "3 2\n2\n1 3\n2\n", "3 1\n2\n1\n\n"),
    ("fitness", {"m": 2}, "fitness", "f.txt", "1\n2\n", "1\n9\n"),
    ("constrained", {"m": 2}, "capacity", "c.txt", "9\n20\n", "9\n50\n"),
    ("mspn", {}, "mechanisms", "m.toml", COPY.format(0.1), COPY.format(0.3)),
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


class Meddling(ThreadPoolExecutor):
    """Calls `meddle` before it takes each task."""

    def __init__(self, meddle: Callable[[], object]) -> None:
        super().__init__(1)
        self.meddle = meddle

    def submit(self, *call: Any, **keywords: Any) -> Future[Any]:
        self.meddle()
        return super().submit(*call, **keywords)


@pytest.mark.parametrize(("model", "parameters", "option", "name", "ours", "other"), FILES)
def test_workers_read_the_caller_s_files(
    model: str, parameters: dict[str, Any], option: str, name: str, ours: str, other: str
) -> None:
    job: dict[str, Any] = {**parameters, **SIZE, option: name}
    study = {"command": "ensemble", "model": model, **job}
    Path(name).write_text(ours)
    alone = netgrow.ensemble(model, **job)
    Path("elsewhere").mkdir()
    Path("elsewhere", name).write_text(other)
    with ProcessPoolExecutor(2, FORK, os.chdir, ("elsewhere",)) as pool:
        assert netgrow.ensemble(model, **job, executor=pool) == alone
    for turn, meddle in enumerate(
        [lambda: Path(name).write_text(other), lambda: Path(name).unlink(True)]
    ):
        with Meddling(meddle) as threads:
            Path(name).write_text(ours)
            assert netgrow.ensemble(model, **job, executor=threads) == alone
            Path(name).write_text(ours)
            table = netgrow.sweep(study, f"out{turn}", executor=threads).to_pandas()
            assert table["count"].tolist() == alone.count.tolist()


def test_a_file_that_changes_before_it_is_sent_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("g.txt").write_text("0 1\n1 2\n2 3\n")
    monkeypatch.setattr(_executors, "_content", lambda _: b"0 1\n0 2\n0 3\n")
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(RuntimeError, match="changed"):
            netgrow.ensemble("ba", m=2, nodes=50, start="g.txt", executor=pool)
        with pytest.raises(RuntimeError, match="changed"):
            netgrow.sweep({**STUDY, "start": "g.txt"}, "out", executor=pool)


def test_large_inputs_wait_their_turn(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_executors, "MOST_PENDING_BYTES", 0)
    monkeypatch.setattr(_executors, "LEAST_PENDING_TASKS", 1)
    job: dict[str, Any] = {"m": 2, **SIZE}
    with ThreadPoolExecutor(2) as pool:
        assert netgrow.ensemble("ba", **job, executor=pool) == netgrow.ensemble("ba", **job)


def test_a_worker_s_notes_reach_the_caller_once(caplog: pytest.LogCaptureFixture) -> None:
    Path("g.txt.gz").write_bytes(gzip.compress(b"0 1\n1 2\n"))
    job: dict[str, Any] = {"m": 1, "weight": "2.5-k", "start": "g.txt.gz", **SIZE}
    with ProcessPoolExecutor(2, FORK) as pool:
        netgrow.ensemble("custom", **job, executor=pool)
    assert [message[:13] for message in caplog.messages] == ["g.txt.gz: nod", "the weight at"]


def with_later_version() -> None:
    vars(_native)["VERSION"] = "99.0.0"


def with_first_release() -> None:
    vars(_executors)["_work"] = lambda task: task


@pytest.mark.parametrize(
    ("install", "cause"),
    [(with_later_version, "version 99.0.0 in place of"), (with_first_release, "earlier version")],
)
def test_a_worker_of_another_version_is_refused(install: Callable[[], None], cause: str) -> None:
    with ProcessPoolExecutor(1, FORK, install) as pool:
        with pytest.raises(RuntimeError, match=cause):
            netgrow.ensemble("ba", m=2, nodes=50, executor=pool)
        with pytest.raises(RuntimeError, match=cause):
            netgrow.sweep(STUDY, "out", executor=pool)
    assert not list(Path("out/parts").iterdir())


def test_one_forked_pool_serves_two_sweeps_into_one_folder() -> None:
    with ProcessPoolExecutor(2, FORK) as pool:
        netgrow.sweep(STUDY, "out", executor=pool)
        # Workers that had the lock open would keep it after the caller was killed.
        files = Path(f"/proc/{pool.submit(os.getpid).result()}/fd").iterdir()
        assert "lock" not in [file.readlink().name for file in files]
        again = netgrow.sweep({**STUDY, "replicas": 11}, "out", executor=pool)
    assert again.timing.replicas_grown == 3


def test_a_fork_during_a_sweep_does_not_keep_its_folder() -> None:
    with ProcessPoolExecutor(1, FORK) as forks, Meddling(lambda: forks.submit(int)) as pool:
        netgrow.sweep(STUDY, "out", executor=pool)
        assert netgrow.sweep(STUDY, "out").timing.replicas_grown == 0


def most_new_threads(task: Callable[..., object], *arguments: object) -> tuple[object, int]:
    """Runs a task, and counts the threads that this process has meanwhile and had not before."""
    counts, is_done = [], threading.Event()

    def count() -> None:
        while not is_done.wait(0.001):
            counts.append(len(os.listdir("/proc/self/task")))

    counter = threading.Thread(target=count)
    counter.start()
    before = len(os.listdir("/proc/self/task"))
    time.sleep(0.01)
    result = task(*arguments)
    is_done.set()
    counter.join()
    return result, max(counts) - before


def test_a_task_takes_one_thread(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("RAYON_NUM_THREADS", "6")
    counts = []

    def in_new_process(*call: Any) -> object:
        with ProcessPoolExecutor(1, FORK) as process:
            result, threads = process.submit(most_new_threads, *call).result()
        counts.append(threads)
        return result

    class Counting(ThreadPoolExecutor):
        def submit(self, *call: Any, **keywords: Any) -> Future[Any]:
            return super().submit(in_new_process, *call)

    with Counting(1) as pool:
        netgrow.ensemble("ba", m=2, nodes=1e6, replicas=2, threads=4, executor=pool)
        netgrow.sweep({**STUDY, "nodes": 1e6, "replicas": 2}, "out", executor=pool)
    assert max(counts) == 1


FORK_AFTER_GPU = """
import multiprocessing, netgrow, pytest
from concurrent.futures import ProcessPoolExecutor

job = dict(m=2, nodes=100, replicas=4, seed=1, backend="gpu")
with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as early:
    shared = netgrow.ensemble("ba", **job, executor=early)
    assert netgrow.ensemble("ba", **job) == shared == netgrow.ensemble("ba", **job, executor=early)
with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as late:
    with pytest.raises(RuntimeError, match="spawn"):
        netgrow.ensemble("ba", **job, executor=late)
    with pytest.raises(RuntimeError, match="spawn"):
        late.submit(netgrow.continuum, "ba", m=2, backend="gpu").result()
    assert late.submit(netgrow.devices).result().auto == "cpu"
with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as advised:
    assert netgrow.ensemble("ba", **job, executor=advised) == shared
"""


def test_a_device_is_a_number_or_a_name() -> None:
    adapters = netgrow.devices().adapters
    if not adapters and not os.environ.get("NETGROW_REQUIRE_GPU"):
        pytest.skip("there is no GPU adapter")
    for job in [netgrow.continuum, netgrow.ensemble, netgrow.validate]:
        assert job("ba", m=2, nodes=100, device=0).run.backend == "gpu"
        with pytest.raises(RuntimeError, match='^device "abacus" matches no adapter.* 0: '):
            job("ba", m=2, nodes=100, device="abacus")


def test_a_fork_of_a_process_that_used_the_gpu_refuses_it() -> None:
    if not netgrow.devices().adapters and not os.environ.get("NETGROW_REQUIRE_GPU"):
        pytest.skip("there is no GPU adapter")
    subprocess.run([sys.executable, "-c", FORK_AFTER_GPU], check=True)
