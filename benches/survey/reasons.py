"""How far off a case may be, and the known reasons, which docs/performance.md explains."""

import re
from dataclasses import dataclass


@dataclass
class Gap:
    kind: str
    ratio: float
    name: str


# A cost against its group's best; the time for tenfold work against ten times the time; a tiny job
# against 50 ms; and Python against the command.
LIMITS = {"cost": 3, "scaling": 2, "tiny": 1, "python": 2}

# Each names the kind of gap, the cases, and the most that it accounts for.
REASONS = [
    ("tiny networks", "cost", r"^ensemble .*--nodes 50 ", 14),
    ("hubs", "cost", r"^(ensemble|grow|validate) .*(offset -3.5|power 2.5|ln\(1\+k\))", 7),
    ("coins", "cost", r"^(ensemble|validate) .*--epsilon", 11),
    ("dense start", "cost", r"^(ensemble|validate) .*--m 100 ", 5),
    ("dense start", "tiny", r"^(samplers|validate) .*--m 100 ", 5),
    ("one link", "cost", r"^(ensemble|grow|validate|samplers) aging --m 1 ", 12),
    ("memory", "cost", r"^(ensemble|grow|validate) .*(aging|msp|\.\.90|--fitness)", 9),
    ("memory", "scaling", r"^(ensemble|grow|validate) .*(aging|msp|\.\.90|--fitness)", 3),
    ("bins", "cost", r"--method finite|^validate (ba|entropic|nonlinear) --m 1 ", 35),
    ("bins", "scaling", r"--method finite", 7),
    ("rows", "cost", r"^(continuum|theory) .*--epsilon 0.7", 55),
    ("classes", "cost", r"^theory fitness", 7),
    ("classes", "tiny", r"^(theory|validate) fitness", 2),
    ("roots", "cost", r"^theory (msp2|attractive) ", 5),
    ("roots", "tiny", r"^(theory|continuum|validate) (nonlinear|custom) ", 2),
    ("births", "cost", r"^continuum msp2", 5),
    ("many trials", "cost", r"^fit ", 9),
    ("many trials", "tiny", r"^fit ", 16),
    ("iterations", "cost", r"^stats \S+npy( --per-node|$)", 8),
    ("text", "cost", r"^stats \S+(graphml|csv|graph)", 5),
    ("deflate", "cost", r"\.gz$", 5),
    ("font", "tiny", r"\.png$", 3),
]


def report(gaps: list[Gap]) -> bool:
    """Prints those past their limit, the worst first, and says whether each has a reason."""
    wide = [gap for gap in gaps if gap.ratio > LIMITS[gap.kind]]
    print(f"\n{len(wide)} of {len(gaps)} ratios pass their limits")
    unexplained = 0
    for gap in sorted(wide, key=lambda gap: -gap.ratio / LIMITS[gap.kind]):
        known = (
            reason
            for reason, kind, pattern, most in REASONS
            if kind == gap.kind and re.search(pattern, gap.name) and gap.ratio <= most
        )
        reason = next(known, None)
        unexplained += reason is None
        print(f"{gap.kind:<8}{gap.ratio:6.1f}  {reason or 'UNEXPLAINED':<16}{gap.name}")
    return unexplained == 0
