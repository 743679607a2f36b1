"""The recorded ratios of every case. A run fails if one of them has grown."""

import csv
from dataclasses import dataclass
from pathlib import Path

BASELINE = Path(__file__).with_name("baseline.csv")

# The goals: a cost against its group's best; the time for tenfold work against ten times the time; a
# tiny job against 50 ms; and Python against the library call.
GOALS = {"cost": 3, "scaling": 2, "tiny": 1, "python": 2}
# Timings on a shared machine vary by about this factor. Ratios under 1 are counted as 1.
NOISE = 1.5
WORST_LISTED = 20


@dataclass(frozen=True)
class Ratio:
    kind: str
    case: str
    value: float


def read() -> dict[tuple[str, str], float]:
    with BASELINE.open(encoding="utf-8", newline="") as file:
        return {(row["kind"], row["case"]): float(row["ratio"]) for row in csv.DictReader(file)}


def write(ratios: list[Ratio]) -> None:
    with BASELINE.open("w", encoding="utf-8", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(["kind", "case", "ratio"])
        out.writerows([ratio.kind, ratio.case, f"{ratio.value:.2f}"] for ratio in ratios)


def regressions(ratios: list[Ratio]) -> list[Ratio]:
    """A case that has no recorded ratio must meet its goal."""
    recorded = read()

    def limit(ratio: Ratio) -> float:
        before = recorded.get((ratio.kind, ratio.case))
        return GOALS[ratio.kind] if before is None else NOISE * max(before, 1)

    return [ratio for ratio in ratios if ratio.value > limit(ratio)]


def print_gaps(ratios: list[Ratio]) -> None:
    """Lists the ratios that are furthest from their goals, whatever the baseline holds."""
    gaps = [ratio for ratio in ratios if ratio.value > GOALS[ratio.kind]]
    print(f"\n{len(gaps)} of {len(ratios)} ratios miss their goals. The worst gaps:")
    for gap in sorted(gaps, key=lambda gap: -gap.value / GOALS[gap.kind])[:WORST_LISTED]:
        print(f"{gap.kind:<8}{gap.value:6.1f}  goal {GOALS[gap.kind]}  {gap.case}")
